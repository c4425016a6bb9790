"""BigQuery."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type

BIGQUERY = Dialect(
    types={
        # The driver gives an array its element's code, and says that it cannot be null.
        ".*/False": None,
        "ARRAY<.*": Type(Kind.JSON, "TO_JSON_STRING({})"),
        "STRING": Type(Kind.TEXT),
        "INTEGER|INT64": Type(Kind.INTEGER),
        "(BIG)?NUMERIC": Type(Kind.DECIMAL),
        "FLOAT(64)?": Type(Kind.FLOAT),
        "BOOL(EAN)?": Type(Kind.BOOLEAN),
        "DATE|DATETIME": Type(Kind.TIME),
        "TIMESTAMP": Type(Kind.TIME, "DATETIME({}, 'UTC')"),
        "JSON": Type(Kind.JSON, "COALESCE(JSON_VALUE({0}), NULLIF(TO_JSON_STRING({0}), 'null'))"),
        "RECORD|STRUCT.*|GEOGRAPHY": Type(Kind.NESTED),
        "BYTES": Type(Kind.BYTES),
    },
    type_name="TYPEOF({})",
    exact="COLLATE(CAST({} AS STRING), '')",
    concat_sorted="STRING_AGG({0}, '' ORDER BY {0})",
    time="CAST(LEFT({}, 26) AS DATETIME)",
    time_text="FORMAT_DATETIME('%Y-%m-%d %H:%M:%E6S000', CAST({} AS DATETIME))",
    plus_minutes="DATETIME_ADD({}, INTERVAL {} MINUTE)",
    text="CAST({} AS STRING)",
    double="CAST({} AS FLOAT64)",
    hex="TO_HEX({})",
    without_nan="IF(IS_NAN({0}), NULL, {0})",
    # A window cannot be partitioned by a FLOAT64.
    partition="TO_JSON_STRING({})",
    writes_floats_exactly=False,
)
