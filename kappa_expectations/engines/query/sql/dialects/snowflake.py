"""Snowflake. The codes are those of its connector's `FIELD_TYPES`."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type

# Some text functions refuse a column that has a collation.
_TEXT = "COLLATE(CAST({} AS VARCHAR), '')"

SNOWFLAKE = Dialect(
    types={
        r"0/\d+/0": Type(Kind.INTEGER),
        "0": Type(Kind.DECIMAL),
        "1": Type(Kind.FLOAT),
        "13": Type(Kind.BOOLEAN),
        "3|4|8": Type(Kind.TIME),
        "6|7": Type(Kind.TIME, "CAST(CONVERT_TIMEZONE('UTC', {}) AS TIMESTAMP_NTZ)"),
        "5": Type(Kind.JSON, "CAST(STRIP_NULL_VALUE({}) AS VARCHAR)"),
        "10": Type(Kind.JSON, "TO_JSON(CAST({} AS VARIANT))"),
        "9|14|15|16|17|18": Type(Kind.NESTED),
        "11": Type(Kind.BYTES),
    },
    exact=_TEXT,
    concat_sorted="LISTAGG({0}, '') WITHIN GROUP (ORDER BY {0})",
    time="CAST({} AS TIMESTAMP_NTZ)",
    time_text="TO_CHAR(CAST({} AS TIMESTAMP_NTZ), 'YYYY-MM-DD HH24:MI:SS.FF9')",
    plus_minutes="DATEADD(minute, {1}, {0})",
    text=_TEXT,
    hex="LOWER(HEX_ENCODE({}))",
    without_nan="NULLIF({}, CAST('NaN' AS DOUBLE))",
    without_leading_zeros="REGEXP_REPLACE({}, '^0+', '')",
    without_trailing_zeros="REGEXP_REPLACE({}, '0+$', '')",
    writes_floats_exactly=False,
)
