"""What differs between databases. A new one needs a row in `DIALECTS`.

Each template is SQL in which {} stands for an expression.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from kappa_expectations.engines.query.algebra import Kind


@dataclass(frozen=True)
class Dialect:
    """`kinds` matches the driver's type codes. Any other type is read as its text."""

    kinds: Mapping[Kind, str]
    exact: str
    concat_sorted: str
    text: str = "CAST({} AS VARCHAR)"
    integer: str = "CAST({} AS BIGINT)"
    double: str = "CAST({} AS DOUBLE)"
    time: str = "CAST({} AS TIMESTAMP)"
    spelled: str | None = None
    without_nan: str = "{}"
    without_leading_zeros: str = "LTRIM({}, '0')"
    concat: str = "({} || {})"
    partition: str = "{}"
    length: str = "length"
    count: str = "count"
    writes_floats_exactly: bool = True
    # Values have types and columns do not.
    typeless: bool = False
    # `exact` gives bytes, which are decoded once fetched.
    binary_text: bool = False
    # `concat_sorted` cannot share a SELECT with COUNT(DISTINCT).
    concat_stands_alone: bool = False

    def kind(self, type_code: object) -> Kind:
        code = getattr(type_code, "__name__", None) or str(type_code)
        fits = (kind for kind, pattern in self.kinds.items() if re.fullmatch(pattern, code, re.I))
        return next(fits, Kind.TEXT)


_POSTGRESQL = Dialect(
    kinds={
        Kind.INTEGER: "20|21|23",
        Kind.DECIMAL: "1700",
        Kind.FLOAT: "701",
        Kind.SINGLE_FLOAT: "700",
        Kind.BOOLEAN: "16",
        Kind.TIME: "1082|1083|1114|1184",
        Kind.NESTED: "114|199|2249|3802|3807|100[0-9]|101[4-6]|102[12]|1115|118[25]|1231|2951|4000",
    },
    exact='(CAST({} AS TEXT) COLLATE "C")',
    concat_sorted="STRING_AGG({0}, '' ORDER BY {0})",
    text="CAST({} AS TEXT)",
    spelled='(CAST({} AS TEXT) COLLATE "C")',
    double="CAST({} AS DOUBLE PRECISION)",
    time="CAST({} AS TIMESTAMPTZ)",
    without_nan="NULLIF({}, CAST('NaN' AS DOUBLE PRECISION))",
)

_MARIADB_TEXT = "CAST({} AS CHAR CHARACTER SET utf8mb4)"
_MARIADB = Dialect(
    kinds={
        Kind.INTEGER: "1|2|3|8|9|13",
        Kind.DECIMAL: "0|246",
        Kind.FLOAT: "5",
        Kind.SINGLE_FLOAT: "4",
        Kind.TIME: "7|10|11|12",
        Kind.BOOLEAN: "16",
        Kind.NESTED: "245|255",
    },
    # Even utf8mb4_bin ignores trailing spaces, so only bytes will do.
    exact=f"CAST({_MARIADB_TEXT} AS BINARY)",
    concat_sorted="LEFT(GROUP_CONCAT({0} ORDER BY {0} SEPARATOR ''), 1000)",
    text=_MARIADB_TEXT,
    spelled="CAST({} AS BINARY)",
    integer="CAST({} AS SIGNED)",
    time="CAST({} AS DATETIME(6))",
    without_leading_zeros="TRIM(LEADING '0' FROM {})",
    concat="CONCAT({}, {})",
    binary_text=True,
)

# A plain cast would drop a DATETIME's seconds, and all but six digits of a FLOAT.
_MSSQL_TEXT = "CONVERT(NVARCHAR(MAX), {}, 126)"

DIALECTS = {
    "sqlite": Dialect(
        kinds={},
        exact="({} COLLATE BINARY)",
        concat_sorted="GROUP_CONCAT({}, '')",
        text="CAST({} AS TEXT)",
        time="JULIANDAY({})",
        spelled="QUOTE({})",
        typeless=True,
    ),
    "postgresql": _POSTGRESQL,
    "mariadb": _MARIADB,
    "mysql": _MARIADB,
    "duckdb": Dialect(
        kinds={
            Kind.NESTED: r".*\]|(STRUCT|MAP|UNION)\(.*|JSON|list|dict",
            Kind.INTEGER: "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER",
            Kind.DECIMAL: r"DECIMAL.*|NUMBER",
            Kind.FLOAT: "DOUBLE",
            Kind.SINGLE_FLOAT: "FLOAT",
            Kind.BOOLEAN: "BOOL(EAN)?",
            Kind.TIME: "DATE(TIME)?|TIME|TIMESTAMP(_.S|_S)?",
        },
        exact='(CAST({} AS VARCHAR) COLLATE "binary")',
        concat_sorted="ARRAY_TO_STRING(LIST_SORT(LIST({})), '')",
        time="CAST({} AS TIMESTAMPTZ)",
        without_nan="NULLIF({}, CAST('NaN' AS DOUBLE))",
    ),
    "snowflake": Dialect(
        kinds={
            Kind.DECIMAL: "0",
            Kind.FLOAT: "1",
            Kind.TIME: "3|4|6|7|8|12",
            Kind.NESTED: "5|9|10|14|15|16|17|18",
            Kind.BOOLEAN: "13",
        },
        exact="COLLATE(CAST({} AS VARCHAR), '')",
        concat_sorted="LISTAGG({0}, '') WITHIN GROUP (ORDER BY {0})",
        # Some text functions refuse a column that has a collation.
        text="COLLATE(CAST({} AS VARCHAR), '')",
        time="CAST({} AS TIMESTAMP_TZ)",
        without_nan="NULLIF({}, CAST('NaN' AS DOUBLE))",
        writes_floats_exactly=False,
    ),
    "bigquery": Dialect(
        kinds={
            Kind.INTEGER: "INTEGER|INT64",
            Kind.DECIMAL: "(BIG)?NUMERIC",
            Kind.FLOAT: "FLOAT(64)?",
            Kind.BOOLEAN: "BOOL(EAN)?",
            Kind.TIME: "DATE|DATETIME|TIME|TIMESTAMP",
            Kind.NESTED: "RECORD|STRUCT|JSON|GEOGRAPHY",
        },
        exact="COLLATE(CAST({} AS STRING), '')",
        concat_sorted="STRING_AGG({0}, '' ORDER BY {0})",
        text="CAST({} AS STRING)",
        double="CAST({} AS FLOAT64)",
        without_nan="IF(IS_NAN({0}), NULL, {0})",
        # A window cannot be partitioned by a FLOAT64.
        partition="TO_JSON_STRING({})",
        writes_floats_exactly=False,
    ),
    "databricks": Dialect(
        kinds={
            Kind.INTEGER: "(tiny|small|big)?int",
            Kind.DECIMAL: "decimal",
            Kind.FLOAT: "double",
            Kind.SINGLE_FLOAT: "float",
            Kind.BOOLEAN: "boolean",
            Kind.TIME: "date|timestamp.*",
            Kind.NESTED: "array|map|struct|variant",
        },
        # Named, since a session may have any default collation.
        exact="(CAST({} AS STRING) COLLATE UTF8_BINARY)",
        concat_sorted="ARRAY_JOIN(SORT_ARRAY(COLLECT_LIST({})), '')",
        text="CAST({} AS STRING)",
        without_nan="NANVL({}, NULL)",
        without_leading_zeros="TRIM(LEADING '0' FROM {})",
    ),
    "redshift": replace(
        _POSTGRESQL,
        exact="COLLATE(CAST({} AS VARCHAR(65535)), 'case_sensitive')",
        concat_sorted="LISTAGG({0}, '') WITHIN GROUP (ORDER BY {0})",
        text="CAST({} AS VARCHAR(65535))",
        spelled=None,
        concat_stands_alone=True,
        writes_floats_exactly=False,
    ),
    "mssql": Dialect(
        kinds={
            Kind.INTEGER: "int",
            Kind.DECIMAL: "Decimal",
            Kind.FLOAT: "float",
            Kind.BOOLEAN: "bool",
            Kind.TIME: "date|datetime|time",
        },
        exact="(CAST({} AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2)",
        concat_sorted="STRING_AGG({0}, '') WITHIN GROUP (ORDER BY {0})",
        text=_MSSQL_TEXT,
        spelled=f"({_MSSQL_TEXT} COLLATE Latin1_General_100_BIN2)",
        double="CAST({} AS FLOAT)",
        time="CAST({} AS DATETIMEOFFSET)",
        without_leading_zeros="SUBSTRING({0}, PATINDEX('%[^0]%', {0} + '.'), 4000)",
        concat="({} + {})",
        length="datalength",
        count="count_big",
        writes_floats_exactly=False,
    ),
}
