"""The engine for SQL databases. It only reads, and users' text is only ever quoted or bound."""

from kappa_expectations.engines.query.sql.table import SqlTable

__all__ = ["SqlTable"]
