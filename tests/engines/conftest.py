import os
from contextlib import ExitStack

import pytest

from tests.engines import servers
from tests.engines.hosts import Database, Databricks, Files
from tests.engines.warehouses import emulators

EMBEDDED = ["sqlite", "duckdb"]
DATABASES = [*EMBEDDED, "postgresql", "mariadb", "mysql", "trino"]
SPARKS = ["spark", "spark_connect"]
EMULATED = ["databricks", "fakesnow"]
QUERIED = [*DATABASES, *SPARKS, *EMULATED]

# What a host itself cannot do, by the test that needs it.
_CANNOT = {
    ("fakesnow", "test_column_names_stay_names"): "it mishandles quotes and % in names",
    ("fakesnow", "test_a_cutoff_in_the_row_condition_cuts_off_every_feed"): "AT is DuckDB's word",
}


def _marked(names, test):
    def marks(name):
        if (name, test) in _CANNOT:
            yield pytest.mark.skip(reason=f"{name}: {_CANNOT[name, test]}")
        if name not in ("pandas", *EMBEDDED):
            yield pytest.mark.xdist_group(name)
            yield pytest.mark.warehouse if name in EMULATED else pytest.mark.server
        if name == "spark_connect":
            yield pytest.mark.connect

    return [pytest.param(name, marks=list(marks(name))) for name in names]


def pytest_generate_tests(metafunc):
    """`host` is every engine, or those that the test's `engines` mark names."""
    if "host" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("engines")
        names = only.args if only else ["pandas", *QUERIED]
        metafunc.parametrize("host", _marked(names, metafunc.definition.name), indirect=True)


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
        "databricks": lambda: emulators.databricks(lambda: start("spark")),
        "fakesnow": emulators.snowflake,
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
    if name in (*DATABASES, *EMULATED):
        url = f"{name}:///{tmp_path}/data.db" if name in EMBEDDED else running(name)
        database = Databricks(url, tmp_path) if name == "databricks" else Database(name, url)
        yield database
        database.engine.dispose()
        database.source.get_engine().dispose()
        database.source.get_execution_engine().close()
    else:
        yield Files(name, tmp_path, session=running(name) if name in SPARKS else None)


@pytest.fixture
def on_pandas(host, tmp_path_factory):
    return Files("pandas", tmp_path_factory.mktemp("pandas"), host.context)
