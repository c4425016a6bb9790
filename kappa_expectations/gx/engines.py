"""How to reach the data of each GX engine. Optional ones are imported only when they are used."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, TypeAlias

from great_expectations.execution_engine import (
    PandasExecutionEngine,
    SparkDFExecutionEngine,
    SqlAlchemyExecutionEngine,
)

from kappa_expectations.engines.query.algebra import Table

AsTable: TypeAlias = Callable[[Any], Table]


class Engine(NamedTuple):
    """`connect` gives a way to make tables of a batch's records, or None for those in memory.

    Batches with an equal `place` can be joined where they are.
    """

    connect: Callable[[Any], AbstractContextManager[AsTable | None]]
    place: Callable[[Any], object]


@contextmanager
def _in_memory(engine: PandasExecutionEngine) -> Iterator[None]:
    yield None


@contextmanager
def _in_database(engine: SqlAlchemyExecutionEngine) -> Iterator[AsTable]:
    from kappa_expectations.engines.query.sql import SqlTable

    # GX's own execute_query lets go of the connection before DuckDB's rows are fetched.
    with engine.get_connection() as connection:
        yield lambda records: SqlTable(connection, records)


@contextmanager
def _on_spark(engine: SparkDFExecutionEngine) -> Iterator[AsTable]:
    from kappa_expectations.engines.query.spark import SparkTable

    yield SparkTable


def _database(batch: Any) -> object:
    """One URL is one database, unless it is in memory or other settings differ."""
    engine = batch.data.execution_engine.engine
    if ":memory:" in (engine.url.database or ":memory:"):
        return engine
    return engine.url, batch.datasource.dict(include={"kwargs"})


ENGINES: dict[type, Engine] = {
    PandasExecutionEngine: Engine(_in_memory, lambda batch: "memory"),
    SqlAlchemyExecutionEngine: Engine(_in_database, _database),
    SparkDFExecutionEngine: Engine(_on_spark, lambda batch: batch.data.dataframe.sparkSession),
}


def engine_of(execution_engine: object) -> Engine:
    return next(engine for kind, engine in ENGINES.items() if isinstance(execution_engine, kind))
