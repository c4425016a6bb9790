import os
from contextlib import ExitStack

import pytest

from tests.engines import servers
from tests.engines.hosts import Database, Files

EMBEDDED = ["sqlite", "duckdb"]
DATABASES = [*EMBEDDED, "postgresql", "mariadb", "mysql", "trino"]
SPARKS = ["spark", "spark_connect"]
QUERIED = [*DATABASES, *SPARKS]


def _marked(names):
    def marks(name):
        if name not in ("pandas", *EMBEDDED):
            yield pytest.mark.xdist_group(name)
            yield pytest.mark.server
        if name == "spark_connect":
            yield pytest.mark.connect

    return [pytest.param(name, marks=list(marks(name))) for name in names]


def pytest_generate_tests(metafunc):
    """`host` is every engine, or those that the test's `engines` mark names."""
    if "host" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("engines")
        names = only.args if only else ["pandas", *QUERIED]
        metafunc.parametrize("host", _marked(names), indirect=True)


@pytest.fixture(scope="session")
def running():
    """Each server's address or session, started when it is first asked for."""
    starters = {
        "postgresql": servers.postgresql,
        "mariadb": servers.mariadb,
        "mysql": servers.mysql,
        "trino": servers.trino,
        "spark": servers.spark,
        "spark_connect": lambda: servers.spark(connect=True),
    }
    started = {}
    with ExitStack() as stack:

        def start(name):
            if name not in started:
                try:
                    started[name] = stack.enter_context(starters[name]())
                except (servers.NotInstalledError, ModuleNotFoundError) as error:
                    if os.environ.get("KX_REQUIRE_ALL"):
                        raise
                    pytest.skip(f"{error} is not installed")
            return started[name]

        yield start


@pytest.fixture
def host(request, running, tmp_path):
    name = request.param
    if name in DATABASES:
        url = f"{name}:///{tmp_path}/data.db" if name in EMBEDDED else running(name)
        database = Database(name, url)
        yield database
        database.engine.dispose()
        database.source.get_engine().dispose()
        database.source.get_execution_engine().close()
    else:
        yield Files(name, tmp_path, session=running(name) if name in SPARKS else None)


@pytest.fixture
def on_pandas(host, tmp_path_factory):
    return Files("pandas", tmp_path_factory.mktemp("pandas"), host.context)
