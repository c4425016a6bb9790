"""The plan's relations as SQLAlchemy statements."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

import sqlalchemy as sa

from kappa_expectations.engines.query import algebra
from kappa_expectations.engines.query.algebra import Expr, Relation
from kappa_expectations.engines.query.sql.functions import SqlFunctions

NEVER = sa.text("1 = 0")
_steps = count()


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
        # An aggregate of text makes the database group by sorting.
        by = columns if sort_hint is None else self.functions.sort_keys(columns)
        return replace(self, query=query.group_by(*by))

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
        rest = [_own(each).query for each in others]
        columns = zip(*(each.selected_columns for each in (self.query, *rest)), strict=True)
        first = self.query.with_only_columns(*(_typed(rest, *each) for each in columns))
        if not self.functions.dialect.names_branches_apart:
            return replace(self, query=sa.union_all(first, *rest))
        names = list(first.selected_columns.keys())
        branches = (_suffixed(each, f"_of_{at}") for at, each in enumerate([first, *rest]))
        stacked = replace(self, query=sa.union_all(*branches))
        return stacked.select({name: self.functions.column(f"{name}_of_0") for name in names})

    def fetch(self, most: int) -> dict[str, list[Any]]:
        batches = self._run(self.query.limit(most), stream=False)
        columns = next(batches)
        for more in batches:
            for name, values in more.items():
                columns[name] += values
        return columns

    def batches(self, order: Sequence[str] = ()) -> Iterator[dict[str, list[Any]]]:
        keys = self.functions.sort_keys([self.functions.column(name) for name in order])
        return self._run(self.everything().order_by(*keys), stream=True)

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
        if hint is None:
            return self.query.subquery()
        # SQLAlchemy's own names come from object addresses, which can recur within a statement.
        return self.query.cte(f"agreement_step_{next(_steps)}").prefix_with(hint)


def null_like(query: Any) -> Expr:
    """A null of the type of this query's one column."""
    return query.where(NEVER).correlate(None).scalar_subquery()


def _typed(rest: Sequence[Any], first: Expr, *others: Expr) -> Expr:
    """A union's first column. PostgreSQL makes it text if the first two are bare nulls."""
    given = [not isinstance(column.element, sa.Null) for column in (first, *others)]
    if any(given[:2]) or not any(given):
        return first
    at = given.index(True) - 1
    return null_like(rest[at].with_only_columns(others[at])).label(first.name)


def _suffixed(query: Any, suffix: str) -> Any:
    columns = {f"{each.name}{suffix}": each.element for each in query.selected_columns}
    return query.with_only_columns(*_labelled(columns))


def _labelled(columns: Mapping[str, Expr]) -> list[Expr]:
    return [value.label(sa.quoted_name(name, quote=True)) for name, value in columns.items()]


def _own(relation: Relation) -> SqlRelation:
    assert isinstance(relation, SqlRelation)
    return relation


def _decoded(value: object) -> object:
    return (
        value.decode(errors="backslashreplace") if isinstance(value, bytes | bytearray) else value
    )
