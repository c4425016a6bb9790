"""The engine for SQL databases. It only reads, and users' text is only ever quoted or bound."""

from typing import Any

from sqlalchemy import Connection

from kappa_expectations.engines.query import QuerySource
from kappa_expectations.engines.query.sql.table import SqlTable

__all__ = ["SqlSource", "SqlTable"]


class SqlSource(QuerySource):
    """Tables or queries that one connection can read."""

    def __init__(
        self, connection: Connection, selectable: Any, other: Any = None, unfiltered: Any = None
    ) -> None:
        joined = (
            None if each is None else SqlTable(connection, each) for each in (other, unfiltered)
        )
        super().__init__(SqlTable(connection, selectable), *joined)
