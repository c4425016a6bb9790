"""Throwaway database servers, on Unix sockets or 127.0.0.1, and a local Spark.

Their time zones are not UTC, so that no result can depend on one unnoticed.
"""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

# With many small queries, Java's optimising compiler costs more than it saves.
_QUICK_JAVA = "-XX:TieredStopAtLevel=1"
_FOR_SMALL_QUERIES = {
    "spark.driver.extraJavaOptions": f"{_QUICK_JAVA} -XX:ReservedCodeCacheSize=256m",
    "spark.sql.codegen.cache.maxEntries": "5000",
}


class NotInstalledError(Exception):
    pass


def _program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    if found := shutil.which(name, path=path):
        return found
    raise NotInstalledError(name)


def _from_conda_forge(path):
    """KX_SERVERS is the prefix that has mysql-server and trino-server installed."""
    if "KX_SERVERS" in os.environ and (found := Path(os.environ["KX_SERVERS"], path)).exists():
        return found
    raise NotInstalledError(f"$KX_SERVERS/{path}")


@contextmanager
def _serving(command, url, first=(), ready="SELECT 1", **options):
    """The server is ready once it has run the `first` statements and answered `ready`."""
    server = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool)
        for attempts_left in reversed(range(1200)):
            try:
                with engine.begin() as connection:
                    for statement in first:
                        connection.exec_driver_sql(statement)
                    connection.exec_driver_sql(ready).fetchall()
                break
            except sa.exc.DBAPIError:
                if not attempts_left or server.poll() is not None:
                    raise
                time.sleep(0.25)
        yield
    finally:
        # PostgreSQL waits for its clients unless it is interrupted.
        server.send_signal(2 if url.startswith("postgresql") else 15)
        server.wait()


@contextmanager
def postgresql():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, postgres = _program("initdb", *folders), _program("postgres", *folders)
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        data, options = f"{folder}/data", {"user": user, "cwd": folder}
        create = [initdb, "-D", data, "-U", "owner", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **options)
        url = f"postgresql+psycopg2://owner@localhost/postgres?host={folder}"
        command = [postgres, "-D", data, "-k", folder, "-h", "", "-F"]
        with _serving([*command, "-c", "timezone=America/New_York"], url, **options):
            yield url


@contextmanager
def _like_mysql(install, serve):
    with tempfile.TemporaryDirectory() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        subprocess.run([install[0], *common, *install[1:]], check=True, capture_output=True)
        url = f"mysql+pymysql://root@localhost/{{}}?unix_socket={folder}/socket&charset=utf8mb4"
        settings = ["--skip-networking", "--character-set-server=utf8mb4", "--skip-log-bin"]
        settings += ["--innodb-flush-log-at-trx-commit=0", f"--socket={folder}/socket"]
        command = [serve[0], *common, *settings, "--default-time-zone=+05:30", *serve[1:]]
        with _serving(command, url.format(""), ["CREATE DATABASE ratings"]):
            yield url.format("ratings")


def mariadb():
    install = [_program("mariadb-install-db"), "--auth-root-authentication-method=normal"]
    return _like_mysql(install, [_program("mariadbd", "/usr/sbin")])


def mysql():
    mysqld = _from_conda_forge("bin/mysqld")
    return _like_mysql([mysqld, "--initialize-insecure"], [mysqld, "--mysqlx=OFF"])


@contextmanager
def trino():
    """One node, with only the connector that keeps tables in memory."""
    home = _from_conda_forge("opt/trino-server")
    with tempfile.TemporaryDirectory() as name, socket.socket() as free:
        folder = Path(name)
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        (folder / "etc/catalog").mkdir(parents=True)
        (folder / "etc/catalog/memory.properties").write_text("connector.name=memory")
        shutil.copytree(home / "plugin/memory", folder / "plugin/memory")
        settings = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.http.port": port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://127.0.0.1:{port}",
            # On a busy machine it would take its only node for dead.
            "failure-detector.enabled": "false",
            "query.max-length": 10**8,
        }
        command = [_program("java"), "-Xmx2g", _QUICK_JAVA, "-cp", f"{home}/lib/*"]
        command += [f"-D{key}={value}" for key, value in settings.items()]
        url = f"trino://owner@127.0.0.1:{port}/memory/default"
        # Trino takes writes some seconds before it has a node to read them from.
        first = ["DROP TABLE IF EXISTS ready", "CREATE TABLE ready AS SELECT 1 AS one"]
        command.append("io.trino.server.TrinoServer")
        with _serving(command, url, first, "SELECT one FROM ready", cwd=folder):
            yield url


@contextmanager
def spark(*, connect=False, settings=_FOR_SMALL_QUERIES):
    _program("java")
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory() as folder:
        builder = SparkSession.builder
        builder = builder.remote("local[2]") if connect else builder.master("local[2]")
        common = {
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.session.timeZone": "America/New_York",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": folder,
            "spark.connect.grpc.binding.address": "127.0.0.1",
        }
        session = builder.config(map=common | settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
