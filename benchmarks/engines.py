"""The expectation on 10M rows in PostgreSQL and Spark, beside a hand-written GROUP BY."""

import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.expectation import gate, validation
from benchmarks.timing import beside
from tests.engines import servers
from tests.engines.hosts import Database, Files

N_ROWS = 10**7


def in_postgresql():
    with servers.postgresql() as url:
        host = Database("postgresql", url)
        word = "(ARRAY['bearish', 'neutral', 'bullish', 'mixed', 'unclear'])[1 + mod({}, 5)]"
        second = word.format("i + (mod(i, 7) = 0)::int")
        rows = f"SELECT {word.format('i')} AS a, {second} AS b FROM generate_series(1, {N_ROWS}) i"
        host.execute(f"CREATE TABLE labels AS {rows}", "ANALYZE labels")
        batch = host.table_asset("labels").batch_definitions[0].get_batch()

        def group_by():
            with batch.data.execution_engine.get_connection() as connection:
                query = "SELECT a, b, count(*) FROM labels GROUP BY a, b"
                return connection.exec_driver_sql(query).all()

        ours = validation(batch, gate())
        return beside(
            "PostgreSQL, 10M rows", ours, {"GROUP BY": group_by}, "0.83x", same_value=False
        )


def on_spark():
    with (
        servers.spark(settings={"spark.driver.memory": "4g"}) as session,
        tempfile.TemporaryDirectory() as folder,
    ):
        path = str(Path(folder) / "labels.parquet")
        inputs.words(N_ROWS).to_parquet(path)
        host = Files("spark", Path(folder), session=session)
        asset = host.source.add_parquet_asset("labels")
        batch = asset.add_batch_definition_path("whole", path="labels.parquet").get_batch()

        def group_by():
            # GX opens the file again for each validation.
            return session.read.parquet(path).groupBy("a", "b").count().collect()

        ours = validation(batch, gate())
        for warm_up in [ours, group_by] * 5:
            warm_up()
        return beside("Spark, 10M rows", ours, {"groupBy": group_by}, "0.83x", same_value=False)


def rows():
    yield in_postgresql()
    yield on_spark()
