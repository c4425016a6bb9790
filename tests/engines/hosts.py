"""Put a frame on an engine, and reach it again through GX."""

import itertools
from contextlib import contextmanager

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa

from kappa_expectations.engines.query.sql import SqlTable
from tests.engines import loading
from tests.support import quiet_context

_numbers = itertools.count()


def new_name():
    return f"t{next(_numbers)}"


def _typed(data):
    """Whole numbers with gaps stay whole, as they would in a table."""
    if isinstance(data, pa.Table):
        return data
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, dtype=object)
    table = pa.Table.from_pandas(frame, preserve_index=False)
    fields = [
        field.with_type(pa.string()) if field.type in (pa.null(), pa.large_string()) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


class Host:
    def batch(self, data):
        return self.asset(data).batch_definitions[0].get_batch()


class Files(Host):
    """Parquet files, read by pandas or by Spark."""

    def __init__(self, name, folder, context=None, session=None):
        self.name, self.folder, self.session = name, folder, session
        self.context = context or quiet_context()
        sources = self.context.data_sources
        add = sources.add_spark_filesystem if session else sources.add_pandas_filesystem
        options = {"persist": False} if session else {}
        self.source = add(new_name(), base_directory=folder, **options)

    def asset(self, data):
        name = new_name()
        pq.write_table(_typed(data), self.folder / f"{name}.parquet")
        asset = self.source.add_parquet_asset(name)
        asset.add_batch_definition_path("whole", path=f"{name}.parquet")
        return asset

    @contextmanager
    def table(self, data):
        """As the plans see it."""
        from kappa_expectations.engines.query.spark import SparkTable

        yield SparkTable(self.batch(data).data.dataframe)


class Database(Host):
    def __init__(self, name, url, context=None, **options):
        self.name, self.url = name, url
        self.engine = sa.create_engine(url)
        self.context = context or quiet_context()
        add = (
            self.context.data_sources.add_sqlite
            if name == "sqlite"
            else self.context.data_sources.add_sql
        )
        self.source = add(new_name(), connection_string=url, **options)

    def execute(self, *statements):
        with self.engine.begin() as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)

    def store(self, data):
        name = new_name()
        with self.engine.begin() as connection:
            loading.load(connection, self.name, name, _typed(data))
        return name

    def asset(self, data):
        return self.table_asset(self.store(data))

    @contextmanager
    def table(self, data):
        """Data, or the table of this name, as the plans see it."""
        name = data if isinstance(data, str) else self.store(data)
        with self.source.get_engine().connect() as connection:
            yield SqlTable(connection, sa.table(name))

    def table_asset(self, table):
        asset = self.source.add_table_asset(new_name(), table_name=table)
        asset.add_batch_definition_whole_table("whole")
        return asset

    def table_batch(self, columns, values):
        """A table from its SQL definition."""
        name = new_name()
        self.execute(f"CREATE TABLE {name} ({columns})", f"INSERT INTO {name} VALUES {values}")
        return self.table_asset(name).batch_definitions[0].get_batch()


class Databricks(Database):
    def __init__(self, url, folder):
        super().__init__("databricks", url)
        self.folder = folder

    def store(self, data):
        name = new_name()
        pq.write_table(_typed(data), path := self.folder / f"{name}.parquet")
        self.execute(f"CREATE TEMPORARY VIEW {name} USING parquet OPTIONS (path '{path}')")
        return name
