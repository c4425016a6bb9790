"""The plan's relations as SQLAlchemy statements."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from kappa_expectations.engines.query.algebra import Expr, Kind, Relation
from kappa_expectations.engines.query.sql.dialects import DIALECTS
from kappa_expectations.engines.query.sql.functions import SqlFunctions
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import listed, quoted

_ROWS_AT_A_TIME = 50_000


@dataclass(frozen=True, eq=False)
class SqlRelation:
    connection: sa.Connection
    functions: SqlFunctions
    query: Any

    def select(self, columns: Mapping[str, Expr]) -> "SqlRelation":
        return replace(self, query=sa.select(*_labelled(columns)).select_from(self._source()))

    def where(self, condition: Expr) -> "SqlRelation":
        return replace(self, query=self.everything().where(condition))

    def group(
        self, keys: Sequence[str], aggregates: Mapping[str, Expr], *, sort_hint: str | None = None
    ) -> "SqlRelation":
        if sort_hint and self.functions.dialect.concat_stands_alone and len(aggregates) > 1:
            return self._group_apart(keys, aggregates)
        columns = [self.functions.column(name) for name in keys]
        rows = self
        if sort_hint is not None and self.functions.dialect.typeless:
            # SQLite joins up text in the order that it arrives.
            order = [*columns, self.functions.column(sort_hint)]
            rows = replace(self, query=self.everything().order_by(*order))
        query = sa.select(*columns, *_labelled(aggregates)).select_from(rows._source())
        return replace(self, query=query.group_by(*columns))

    def _group_apart(self, keys: Sequence[str], aggregates: Mapping[str, Expr]) -> "SqlRelation":
        """A SELECT for each aggregate. They are joined, so the keys must not be null."""
        first, *others = (
            self.group(keys, {name: aggregates[name]})._source() for name in aggregates
        )
        joined, columns = first, list(first.c)
        for other in others:
            joined = joined.join(other, sa.and_(*(first.c[key] == other.c[key] for key in keys)))
            columns.append(list(other.c)[-1])
        return replace(self, query=sa.select(*columns).select_from(joined))

    def union(self, others: Sequence[Relation]) -> "SqlRelation":
        return replace(self, query=sa.union_all(self.query, *(_own(each).query for each in others)))

    def fetch(self, most: int) -> dict[str, list[Any]]:
        with closing(self.connection.execute(self.query.limit(most))) as result:
            columns: dict[str, list[Any]] = {name.lower(): [] for name in result.keys()}  # noqa: SIM118
            for rows in result.partitions(_ROWS_AT_A_TIME):
                for values, more in zip(columns.values(), zip(*rows, strict=True), strict=True):
                    values += map(_decoded, more) if self.functions.dialect.binary_text else more
        return columns

    def everything(self) -> sa.Select[Any]:
        return sa.select(sa.text("*")).select_from(self._source())

    def _source(self) -> Any:
        return self.query.subquery() if isinstance(self.query, sa.SelectBase) else self.query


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
        self._scanned_kinds: dict[str, Kind] = {}

    @cached_property
    def _description(self) -> list[tuple[str, object]]:
        """Asking for no rows gives a query's columns as well as a table's."""
        nothing = self.relation.everything().where(sa.text("1 = 0"))
        with closing(self.relation.connection.execute(nothing)) as result:
            return [(column[0], column[1]) for column in result.cursor.description]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._description]

    def kind(self, name: str) -> Kind:
        f = self.relation.functions
        if not f.dialect.typeless:
            return f.dialect.kind(dict(self._description)[name])
        if name not in self._scanned_kinds:
            types = self.relation.select({"type": f.call("typeof", f.column(name))})
            held = set(replace(types, query=types.query.distinct()).fetch(5)["type"]) - {"null"}
            numeric = Kind.INTEGER if held == {"integer"} else Kind.FLOAT
            self._scanned_kinds[name] = numeric if held <= {"integer", "real"} else Kind.TEXT
        return self._scanned_kinds[name]


def _labelled(columns: Mapping[str, Expr]) -> list[Expr]:
    return [value.label(sa.quoted_name(name, quote=True)) for name, value in columns.items()]


def _own(relation: Relation) -> SqlRelation:
    assert isinstance(relation, SqlRelation)
    return relation


def _decoded(value: object) -> object:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value
