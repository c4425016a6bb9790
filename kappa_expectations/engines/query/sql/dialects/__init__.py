"""What differs between databases. A new one needs a file here, and a row in `DIALECTS`."""

from kappa_expectations.engines.query.sql.dialects.bigquery import BIGQUERY
from kappa_expectations.engines.query.sql.dialects.databricks import DATABRICKS
from kappa_expectations.engines.query.sql.dialects.dialect import Dialect, Type
from kappa_expectations.engines.query.sql.dialects.duckdb import DUCKDB
from kappa_expectations.engines.query.sql.dialects.mssql import MSSQL
from kappa_expectations.engines.query.sql.dialects.mysql import MYSQL
from kappa_expectations.engines.query.sql.dialects.postgresql import POSTGRESQL, REDSHIFT
from kappa_expectations.engines.query.sql.dialects.snowflake import SNOWFLAKE
from kappa_expectations.engines.query.sql.dialects.sqlite import SQLITE
from kappa_expectations.engines.query.sql.dialects.trino import TRINO

__all__ = ["DIALECTS", "Dialect", "Type"]

DIALECTS = {
    "sqlite": SQLITE,
    "duckdb": DUCKDB,
    "postgresql": POSTGRESQL,
    "mariadb": MYSQL,
    "mysql": MYSQL,
    "trino": TRINO,
    "snowflake": SNOWFLAKE,
    "bigquery": BIGQUERY,
    "databricks": DATABRICKS,
    "redshift": REDSHIFT,
    "mssql": MSSQL,
}
