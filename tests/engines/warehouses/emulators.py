"""Warehouses' real SQLAlchemy dialects, connected to something in this process that runs them."""

from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace
from unittest import mock

# The names that Databricks' driver gives to Spark's types, where they are not Spark's own.
_DRIVER_TYPES = {"timestamp_ntz": "timestamp"}


@contextmanager
def snowflake():
    """fakesnow, which translates Snowflake's SQL for DuckDB."""
    import fakesnow

    with fakesnow.patch():
        yield "snowflake://owner:secret@emulator/test/public"


@contextmanager
def databricks(spark):
    """Spark SQL, on which Databricks SQL is built. `spark` gives its session."""
    connection = SimpleNamespace(cursor=lambda: _SparkCursor(spark()), commit=_pass, close=_pass)
    with mock.patch("databricks.sql.connect", return_value=connection):
        yield "databricks://token:secret@emulator"


def _pass():
    pass


class _SparkCursor:
    rowcount, description, close = -1, None, staticmethod(_pass)

    def __init__(self, session):
        self.session = session

    def execute(self, statement, parameters=None):
        frame = self.session.sql(statement, args=parameters or None)
        types = (each.dataType.simpleString().split("(")[0].split("<")[0] for each in frame.schema)
        self.description = [
            (name, _DRIVER_TYPES.get(held, held), *[None] * 5)
            for name, held in zip(frame.columns, types, strict=True)
        ] or None
        self.rows = map(tuple, frame.collect())

    def fetchone(self):
        return next(self.rows, None)

    def fetchmany(self, size):
        return list(islice(self.rows, size))

    def fetchall(self):
        return list(self.rows)
