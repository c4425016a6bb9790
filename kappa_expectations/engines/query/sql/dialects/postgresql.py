"""PostgreSQL, and Redshift, which began as a copy of it. The codes are their types' OIDs."""

from dataclasses import replace

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type, shortest_double

_DOUBLE = "CAST({} AS DOUBLE PRECISION)"
_SHARED_TYPES = {
    "20|21|23": Type(Kind.INTEGER),
    "1700": Type(Kind.DECIMAL),
    "701": Type(Kind.FLOAT),
    "16": Type(Kind.BOOLEAN),
    "1082|1114": Type(Kind.TIME),
    "1184": Type(Kind.TIME, "({} AT TIME ZONE 'UTC')"),
    "25|1042|1043": Type(Kind.TEXT),
}

POSTGRESQL = Dialect(
    types={
        **_SHARED_TYPES,
        "700": Type(Kind.FLOAT, _DOUBLE.format("CAST({} AS TEXT)")),
        "114|3802": Type(Kind.JSON, "({} #>> '{{}}')"),
        r".*\[\]": Type(Kind.JSON, "CAST(TO_JSON({}) AS TEXT)"),
        "2249": Type(Kind.NESTED),
        "17": Type(Kind.BYTES),
    },
    # An array of a user's own type, such as an enum, has an OID of its own.
    type_name="CAST(PG_TYPEOF({}) AS TEXT)",
    exact='(CAST({} AS TEXT) COLLATE "C")',
    concat_sorted="STRING_AGG({0}, '' ORDER BY {0})",
    time="CAST(LEFT({}, 26) AS TIMESTAMP)",
    time_text="(TO_CHAR(CAST({} AS TIMESTAMP), 'YYYY-MM-DD HH24:MI:SS.US') || '000')",
    plus_minutes="({} + {} * INTERVAL '1 minute')",
    text="CAST({} AS TEXT)",
    double=_DOUBLE,
    hex="ENCODE({}, 'hex')",
    without_nan="NULLIF({}, CAST('NaN' AS DOUBLE PRECISION))",
    function_names={"substring": "substr"},
)

REDSHIFT = replace(
    POSTGRESQL,
    types={
        **_SHARED_TYPES,
        "700": Type(Kind.FLOAT, shortest_double(_DOUBLE, "CAST({} AS REAL)", "INTEGER", "DLOG10")),
        # SUPER. Only a scalar can be cast to text.
        "4000": Type(
            Kind.JSON,
            "(CASE WHEN IS_VARCHAR({0}) THEN CAST({0} AS VARCHAR(65535)) "
            "ELSE NULLIF(JSON_SERIALIZE({0}), 'null') END)",
        ),
        "3000|3001|3999": Type(Kind.NESTED),
        "6551": Type(Kind.BYTES),
    },
    type_name=None,
    exact="COLLATE(CAST({} AS VARCHAR(65535)), 'case_sensitive')",
    concat_sorted="LISTAGG({0}, '') WITHIN GROUP (ORDER BY {0})",
    plus_minutes="DATEADD(minute, {1}, {0})",
    text="CAST({} AS VARCHAR(65535))",
    hex="TO_HEX({})",
    function_names={},
    concat_stands_alone=True,
    writes_floats_exactly=False,
)
