"""SQL Server. pyodbc's codes are Python's types."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type, shortest_double

_DOUBLE = "CAST({} AS FLOAT)"
# A plain cast would drop a DATETIME's seconds, and all but six digits of a FLOAT.
_TEXT = "CONVERT(NVARCHAR(MAX), {}, 126)"

MSSQL = Dialect(
    types={
        "int": Type(Kind.INTEGER),
        "Decimal": Type(Kind.DECIMAL),
        "float/24": Type(Kind.FLOAT, shortest_double(_DOUBLE, "CAST({} AS REAL)", "INT")),
        "float": Type(Kind.FLOAT),
        "bool": Type(Kind.BOOLEAN),
        "date|datetime": Type(Kind.TIME),
        "bytes|bytearray": Type(Kind.BYTES),
    },
    exact="(CAST({} AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2)",
    concat_sorted="STRING_AGG({0}, '') WITHIN GROUP (ORDER BY {0})",
    time="CAST(LEFT({}, 27) AS DATETIME2)",
    time_text="(CONVERT(NVARCHAR(27), CAST({} AS DATETIME2), 121) + '00')",
    plus_minutes="DATEADD(minute, {1}, {0})",
    text=_TEXT,
    double=_DOUBLE,
    float_text="FORMAT({}, 'R', 'en-US')",
    hex="LOWER(CONVERT(VARCHAR(MAX), {}, 2))",
    spelled=f"({_TEXT} COLLATE Latin1_General_100_BIN2)",
    without_leading_zeros="SUBSTRING({0}, PATINDEX('%[^0]%', {0} + '.'), 4000)",
    without_trailing_zeros=(
        "LEFT({0}, DATALENGTH({0}) / 2 + 1 - PATINDEX('%[^0]%', REVERSE({0}) + '.'))"
    ),
    concat=("({})", " + "),
    function_names={"length": "datalength", "count": "count_big"},
    writes_floats_exactly=False,
)
