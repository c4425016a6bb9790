"""Make a database table of an Arrow table, with the database's nearest types."""

import datetime as dt
import json
from decimal import Decimal

import pyarrow as pa
import sqlalchemy as sa

_STANDARD = {
    "bool": "BOOLEAN",
    "int": "BIGINT",
    "float": "REAL",
    "double": "DOUBLE PRECISION",
    "decimal": "DECIMAL({0.precision}, {0.scale})",
    "date": "DATE",
    "timestamp": "TIMESTAMP(6)",
    "instant": "TIMESTAMP WITH TIME ZONE",
    "string": "TEXT",
    "binary": "BLOB",
    "list": "{item}[]",
}
_MYSQL = {"float": "FLOAT", "timestamp": "DATETIME(6)", "instant": "TIMESTAMP(6)", "list": "JSON"}
_OWN = {
    "sqlite": {"instant": "TEXT", "list": "TEXT"},
    "postgresql": {"binary": "BYTEA"},
    "mariadb": _MYSQL,
    "mysql": _MYSQL,
    "fakesnow": {"instant": "TIMESTAMP_TZ", "binary": "BINARY", "list": "ARRAY"},
    "trino": {
        "instant": "TIMESTAMP(6) WITH TIME ZONE",
        "string": "VARCHAR",
        "binary": "VARBINARY",
        "list": "ARRAY({item})",
    },
}


def _sql_type(database, held):
    family = "instant" if getattr(held, "tz", None) else str(held).lstrip("u")
    types = _STANDARD | _OWN.get(database, {})
    item = _sql_type(database, held.value_type) if pa.types.is_list(held) else None
    return next(types[name] for name in types if family.startswith(name)).format(held, item=item)


def load(connection, database, name, rows):
    if database in ("sqlite", "fakesnow"):
        rows = pa.table(list(map(_widened, rows.columns)), rows.column_names)
    types = [_sql_type(database, field.type) for field in rows.schema]
    quote = connection.dialect.identifier_preparer.quote_identifier
    columns = (f"{quote(own)} {kind}" for own, kind in zip(rows.column_names, types, strict=True))
    connection.exec_driver_sql(f"CREATE TABLE {name} ({', '.join(columns)})", ())
    if database == "duckdb":
        connection.connection.from_arrow(rows).insert_into(name)
    elif database == "fakesnow":
        connection.connection._duck_conn.from_arrow(rows).insert_into(name)
    elif database == "trino":
        _insert_as_json(connection, name, rows, types)
    elif len(rows):
        if database in ("mariadb", "mysql"):
            connection.exec_driver_sql("SET time_zone = '+00:00'")
        keys = [f"c{at}" for at in range(len(types))]
        records = rows.rename_columns(keys).to_pylist()
        if database != "postgresql":
            records = [{key: _simple(cell) for key, cell in each.items()} for each in records]
        marks = ", ".join(f":{key}" for key in keys)
        connection.execute(sa.text(f"INSERT INTO {name} VALUES ({marks})"), records)


def _widened(column):
    """For databases whose floats all have 64 bits."""
    return column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column


def _simple(cell):
    if isinstance(cell, dt.datetime) and cell.tzinfo:
        cell = cell.astimezone(dt.timezone.utc).replace(tzinfo=None)
    if isinstance(cell, list):
        return json.dumps(cell)
    return str(cell) if isinstance(cell, dt.date | Decimal) else cell


def _insert_as_json(connection, name, rows, types):
    """Trino takes seconds to plan a long VALUES."""
    cells = zip(*(column.to_pylist() for column in rows.columns), strict=True)
    text = json.dumps(list(cells), default=lambda cell: getattr(cell, "hex", cell.__str__)())

    def read(at, kind):
        cell = f"cells[{at + 1}]"
        if kind == "VARBINARY":
            return f"FROM_HEX(CAST({cell} AS VARCHAR))"
        if kind.startswith(("DATE", "TIMESTAMP", "DECIMAL")):
            cell = f"CAST({cell} AS VARCHAR)"
        return f"CAST({cell} AS {kind})"

    for special in ("NaN", "-Infinity", "Infinity"):
        text = text.replace(f" {special}", f' "{special}"').replace(f"[{special}", f'["{special}"')
    every = "CAST(JSON_PARSE('{}') AS ARRAY(ARRAY(JSON)))".format(text.replace("'", "''"))
    columns = ", ".join(read(at, kind) for at, kind in enumerate(types))
    connection.exec_driver_sql(f"INSERT INTO {name} SELECT {columns} FROM UNNEST({every}) t(cells)")
