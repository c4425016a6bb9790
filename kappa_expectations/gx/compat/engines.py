"""How to reach a batch's data on each engine. Optional engines are imported only when used."""

from collections.abc import Callable, Iterator, Mapping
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


def connect(batch: Any) -> AbstractContextManager[AsTable | None]:
    return _engine_of(batch).connect(batch.data.execution_engine)


def place_of(batch: Any) -> object:
    return _engine_of(batch).place(batch)


def _engine_of(batch: Any) -> Engine:
    runs_on = batch.data.execution_engine
    return next(engine for kind, engine in ENGINES.items() if isinstance(runs_on, kind))


def active_batch(engine: Any) -> Any:
    return engine.batch_manager.active_batch


def records_of(batch: Any, domain: Mapping[str, Any]) -> Any:
    """The batch's rows that meet the domain's row condition, if it has one."""
    # Loaded into its engine, the batch would become the one that the rest of the suite checks.
    engine, name = batch.data.execution_engine, f"agreement-{id(batch)}"
    engine.batch_manager.batch_data_cache[name] = _without_temporary_table(batch)
    try:
        return engine.get_domain_records({**domain, "batch_id": name})
    finally:
        del engine.batch_manager.batch_data_cache[name]


def _without_temporary_table(batch: Any) -> Any:
    """Only the connection that made such a table sees it, and MySQL only once in a query."""
    if not getattr(batch.datasource, "create_temp_table", False):
        return batch.data
    spec = type(batch.batch_spec)(batch.batch_spec, create_temp_table=False)
    return batch.data.execution_engine.get_batch_data_and_markers(spec)[0]
