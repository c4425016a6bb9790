"""The plan's relations as SQLAlchemy statements."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import sqlalchemy as sa

from kappa_expectations.engines.query import algebra
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation
from kappa_expectations.engines.query.sql.dialects import DIALECTS, Type
from kappa_expectations.engines.query.sql.functions import SqlFunctions, Template
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import listed, quoted

_NEVER = sa.text("1 = 0")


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
        batches = self._run(self.query.limit(most), stream=False)
        columns = next(batches)
        for more in batches:
            for name, values in more.items():
                columns[name] += values
        return columns

    def batches(self, order: Sequence[str] = ()) -> Iterator[dict[str, list[Any]]]:
        return self._run(
            self.everything().order_by(*map(self.functions.column, order)), stream=True
        )

    def _run(self, query: Any, *, stream: bool) -> Iterator[dict[str, list[Any]]]:
        result = self.connection.execute(query.execution_options(stream_results=stream))
        with closing(result):
            names = [name.lower() for name in result.keys()]  # noqa: SIM118
            parts = result.partitions(algebra.ROWS_IN_A_BATCH)
            for rows in chain([next(parts, [])], parts):
                columns = zip(*rows, strict=True) if rows else [()] * len(names)
                yield dict(zip(names, map(self._listed, columns), strict=True))

    def _listed(self, values: Sequence[Any]) -> list[Any]:
        return list(map(_decoded, values) if self.functions.dialect.binary_text else values)

    def everything(self) -> sa.Select[Any]:
        return sa.select(sa.text("*")).select_from(self._source())

    def _source(self) -> Any:
        if not isinstance(self.query, sa.SelectBase):
            return self.query
        hint = self.functions.dialect.common_table_hint
        return self.query.subquery() if hint is None else self.query.cte().prefix_with(hint)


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
        nothing = self.relation.everything().where(_NEVER)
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
            no_value = rows.select({"cell": f.column(name)}).query.where(_NEVER).scalar_subquery()
            query = sa.select(Template(f.dialect.type_name, no_value).label("type"))
        return ",".join(sorted(set(replace(rows, query=query).fetch(5)["type"]) - {"null"}))


def _labelled(columns: Mapping[str, Expr]) -> list[Expr]:
    return [value.label(sa.quoted_name(name, quote=True)) for name, value in columns.items()]


def _own(relation: Relation) -> SqlRelation:
    assert isinstance(relation, SqlRelation)
    return relation


def _decoded(value: object) -> object:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value
