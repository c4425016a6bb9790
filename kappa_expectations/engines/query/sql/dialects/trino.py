"""Trino. It has no collations."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type, shortest_double

_JSON = "JSON_FORMAT(CAST({0} AS JSON))"

TRINO = Dialect(
    types={
        "(tiny|small|big)int|integer": Type(Kind.INTEGER),
        "decimal.*": Type(Kind.DECIMAL),
        "double": Type(Kind.FLOAT),
        "real": Type(
            Kind.FLOAT, shortest_double("CAST({} AS DOUBLE)", "CAST({} AS REAL)", "INTEGER")
        ),
        "boolean": Type(Kind.BOOLEAN),
        "timestamp.* with time zone": Type(
            Kind.TIME, "CAST({} AT TIME ZONE 'UTC' AS TIMESTAMP(9))"
        ),
        "date|timestamp.*": Type(Kind.TIME),
        "array.*": Type(Kind.JSON, _JSON),
        "json": Type(
            Kind.JSON, f"COALESCE(JSON_EXTRACT_SCALAR({{0}}, '$'), NULLIF({_JSON}, 'null'))"
        ),
        "(map|row).*": Type(Kind.NESTED),
        "varbinary": Type(Kind.BYTES),
    },
    exact="CAST({} AS VARCHAR)",
    concat_sorted="ARRAY_JOIN(ARRAY_SORT(ARRAY_AGG({})), '')",
    time="CAST({} AS TIMESTAMP(9))",
    time_text="CAST(CAST({} AS TIMESTAMP(9)) AS VARCHAR)",
    plus_minutes="DATE_ADD('minute', {1}, {0})",
    float_text=_JSON,
    hex="LOWER(TO_HEX({}))",
    without_nan="IF(IS_NAN({0}), NULL, {0})",
)
