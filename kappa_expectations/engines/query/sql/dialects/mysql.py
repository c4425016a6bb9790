"""MySQL and MariaDB. The codes are the field types of their protocol."""

from kappa_expectations.engines.query.algebra import Kind
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type, shortest_double

_TEXT = "CAST({} AS CHAR CHARACTER SET utf8mb4)"
_EPOCH = "CAST('1970-01-01' AS DATETIME(6))"

MYSQL = Dialect(
    types={
        # Adding nothing drops the zeros of ZEROFILL, and makes a number of BIT(n).
        "1|2|3|8|9|13|16": Type(Kind.INTEGER, "({} + 0)"),
        "0|246": Type(Kind.DECIMAL, "({} + 0)"),
        "5": Type(Kind.FLOAT),
        "4": Type(Kind.FLOAT, shortest_double("CAST({} AS DOUBLE)", "CAST({} AS FLOAT)", "SIGNED")),
        "10|12": Type(Kind.TIME),
        # A TIMESTAMP is an instant, which would be shown in the session's zone.
        "7": Type(
            Kind.TIME, f"TIMESTAMPADD(MICROSECOND, UNIX_TIMESTAMP({{}}) * 1000000, {_EPOCH})"
        ),
        "11": Type(Kind.TEXT),
        "245": Type(Kind.JSON, "IF(JSON_TYPE({0}) = 'NULL', NULL, JSON_UNQUOTE({0}))"),
        "255": Type(Kind.NESTED),
        "binary": Type(Kind.BYTES),
        "utf8.*": Type(Kind.TEXT),
        "[a-z].*": Type(Kind.TEXT, _TEXT),
    },
    # Bytes and text in every character set share their codes.
    type_name="CHARSET({})",
    # Even utf8mb4_bin ignores trailing spaces, so only bytes will do.
    exact="CAST({} AS BINARY)",
    concat_sorted="LEFT(GROUP_CONCAT({0} ORDER BY {0} SEPARATOR ''), 1000)",
    time="CAST(LEFT({}, 26) AS DATETIME(6))",
    time_text="DATE_FORMAT({}, '%Y-%m-%d %H:%i:%s.%f000')",
    plus_minutes="({} + INTERVAL {} MINUTE)",
    text=_TEXT,
    integer="CAST({} AS SIGNED)",
    without_leading_zeros="TRIM(LEADING '0' FROM {})",
    without_trailing_zeros="TRIM(TRAILING '0' FROM {})",
    concat=("CONCAT({})", ", "),
    # A sort reads max_sort_length bytes, which are 1,024 by default.
    tie_break="IF(LENGTH({0}) > 1000, UNHEX(SHA2({0}, 256)), NULL)",
    binary_text=True,
)
