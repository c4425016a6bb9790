"""DuckDB."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type

DUCKDB = Dialect(
    types={
        r".*\]": Type(Kind.JSON, "CAST(TO_JSON({}) AS VARCHAR)"),
        "JSON": Type(Kind.JSON, "JSON_EXTRACT_STRING({}, '$')"),
        "VARIANT": Type(Kind.JSON, "JSON_EXTRACT_STRING(CAST({} AS JSON), '$')"),
        r"(STRUCT|MAP|UNION)\(.*": Type(Kind.NESTED),
        "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER": Type(Kind.INTEGER),
        "DECIMAL.*": Type(Kind.DECIMAL),
        "DOUBLE": Type(Kind.FLOAT),
        "FLOAT": Type(Kind.FLOAT, "CAST(CAST({} AS VARCHAR) AS DOUBLE)"),
        "BOOLEAN": Type(Kind.BOOLEAN),
        "DATE|TIMESTAMP(_.?S)?": Type(Kind.TIME),
        "TIMESTAMP WITH TIME ZONE": Type(Kind.TIME, "MAKE_TIMESTAMP(EPOCH_US({}))"),
        "BLOB": Type(Kind.BYTES),
    },
    exact='(CAST({} AS VARCHAR) COLLATE "binary")',
    concat_sorted="ARRAY_TO_STRING(LIST_SORT(LIST({})), '')",
    time="CAST(LEFT({}, 26) AS TIMESTAMP)",
    time_text="STRFTIME({}, '%Y-%m-%d %H:%M:%S.%n')",
    plus_minutes="({} + TO_MINUTES({}))",
    without_nan="NULLIF({}, CAST('NaN' AS DOUBLE))",
)
