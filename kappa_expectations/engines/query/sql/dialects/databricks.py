"""Databricks SQL, which is Spark's."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type

# Named, since a session may have any default collation.
_TEXT = "(CAST({} AS STRING) COLLATE UTF8_BINARY)"
# The driver has one code for timestamps with and without a zone.
_IN_UTC = (
    "IF(TYPEOF({0}) = 'timestamp', TIMESTAMP_NTZ '1970-01-01 00:00:00' + INTERVAL '0.000001' "
    "SECOND * UNIX_MICROS(CAST({0} AS TIMESTAMP)), CAST({0} AS TIMESTAMP_NTZ))"
)

DATABRICKS = Dialect(
    types={
        "(tiny|small|big)?int": Type(Kind.INTEGER),
        "decimal": Type(Kind.DECIMAL),
        "double": Type(Kind.FLOAT),
        "float": Type(Kind.FLOAT, "CAST(CAST({} AS STRING) AS DOUBLE)"),
        "boolean": Type(Kind.BOOLEAN),
        "date": Type(Kind.TIME),
        "timestamp.*": Type(Kind.TIME, _IN_UTC),
        "array": Type(Kind.JSON, "TO_JSON({})"),
        "variant": Type(Kind.JSON, "CAST({} AS STRING)"),
        "map|struct|geometry|geography": Type(Kind.NESTED),
        "binary": Type(Kind.BYTES),
    },
    exact=_TEXT,
    concat_sorted="ARRAY_JOIN(SORT_ARRAY(COLLECT_LIST({})), '')",
    time="CAST(LEFT({}, 26) AS TIMESTAMP_NTZ)",
    time_text="DATE_FORMAT(CAST({} AS TIMESTAMP_NTZ), 'yyyy-MM-dd HH:mm:ss.SSSSSSSSS')",
    plus_minutes="({} + {} * INTERVAL '1' MINUTE)",
    text=_TEXT,
    without_nan="NANVL({}, NULL)",
    without_leading_zeros="TRIM(LEADING '0' FROM {})",
    without_trailing_zeros="TRIM(TRAILING '0' FROM {})",
    names_branches_apart=True,
)
