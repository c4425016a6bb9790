"""SQLite. Its times and JSON are text, and a column's type is that of the values it holds."""

from sqlite3 import sqlite_version_info

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type

SQLITE = Dialect(
    types={
        "integer": Type(Kind.INTEGER),
        "(integer,)?real": Type(Kind.FLOAT),
        "blob": Type(Kind.BYTES),
    },
    type_name="TYPEOF({})",
    exact="({} COLLATE BINARY)",
    concat_sorted="GROUP_CONCAT({}, '')",
    time="{}",
    time_text="({} || '.000000000')",
    plus_minutes="DATETIME({}, ({}) || ' minutes')",
    text="CAST({} AS TEXT)",
    hex="NULLIF(LOWER(HEX({})), '')",
    spelled="QUOTE({})",
    function_names={"substring": "substr"},
    # Its parser overflows on deep nesting. From 3.35 it would copy a subquery that is used twice.
    common_table_hint="NOT MATERIALIZED" if sqlite_version_info >= (3, 35) else "",
    typeless=True,
)
