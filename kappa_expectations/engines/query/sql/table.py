"""The user's table or query, and the types of its columns."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from kappa_expectations.engines.query.algebra import Expr, Kind
from kappa_expectations.engines.query.sql.dialects import DIALECTS, Type
from kappa_expectations.engines.query.sql.functions import SqlFunctions, Template
from kappa_expectations.engines.query.sql.relation import NEVER, SqlRelation, null_like
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import listed, quoted


class SqlTable:
    def __init__(self, connection: sa.Connection, selectable: Any) -> None:
        name = connection.dialect.name
        if name not in DIALECTS:
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"it is not known how {quoted(name)} databases compare text, so labels could be "
                f"merged unnoticed; use one of {listed(list(DIALECTS), most=20)}, or pandas",
            )
        if isinstance(selectable, sa.TextClause):
            # The line break ends any comment that closes the user's query.
            selectable = sa.text(f"{selectable.text}\n").columns().subquery()
        self.relation = SqlRelation(connection, SqlFunctions(DIALECTS[name]), selectable)
        self._types: dict[str, Type] = {}

    @cached_property
    def _description(self) -> dict[str, Sequence[Any]]:
        """Asking for no rows gives a query's columns as well as a table's."""
        nothing = self.relation.everything().where(NEVER)
        with closing(self.relation.connection.execute(nothing)) as result:
            return {column[0]: column for column in result.cursor.description}

    @property
    def names(self) -> list[str]:
        return list(self._description)

    def kind(self, name: str) -> Kind:
        return self._type(name).kind

    def value(self, name: str) -> Expr:
        f = self.relation.functions
        # Learning the type would cost a scan, and no value of such a database needs converting.
        return Template("{}" if f.dialect.typeless else self._type(name).read, f.column(name))

    def _type(self, name: str) -> Type:
        if name not in self._types:
            dialect = self.relation.functions.dialect
            _, code, _, _, *details = self._description[name]
            found = dialect.type_of(code, *details) or dialect.type_of(self._ask_type(name))
            self._types[name] = found or Type(Kind.TEXT)
        return self._types[name]

    def _ask_type(self, name: str) -> str | None:
        rows, f = self.relation, self.relation.functions
        if f.dialect.type_name is None:
            return None
        if f.dialect.typeless:
            query = rows.select({"type": Template(f.dialect.type_name, f.column(name))}).query
            query = query.distinct()
        else:
            no_value = null_like(rows.select({"cell": f.column(name)}).query)
            query = sa.select(Template(f.dialect.type_name, no_value).label("type"))
        return ",".join(sorted(set(replace(rows, query=query).fetch(5)["type"]) - {"null"}))
