"""A table on an engine, as a source that can be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa_expectations.engines.query.algebra import Table
from kappa_expectations.engines.query.fetching import n_rows, size_of
from kappa_expectations.engines.query.join import JoinPlan
from kappa_expectations.engines.query.long import LongPlan
from kappa_expectations.engines.query.pivoting import sum_join, sum_long, sum_wide
from kappa_expectations.engines.query.reader import Reader, numbered
from kappa_expectations.engines.query.wide import WidePlan
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Join, Layout, Long
from kappa_expectations.model.names import candidates
from kappa_expectations.model.states import State


@dataclass(frozen=True, eq=False)
class QuerySource:
    """For a join, `others` are the other feeds and `unfiltered` is the batch with all its rows."""

    table: Table
    others: tuple[Table, ...] = ()
    unfiltered: Table | None = None

    def count(self, layout: Layout) -> State:
        if isinstance(layout, Long):
            ratings = LongPlan(self.table, layout)
            return sum_long(ratings) or ratings.count()
        if isinstance(layout, Join):
            feeds = self._join(layout)
            return sum_join(feeds) or feeds.count()
        rows = WidePlan(self.table, layout)
        return sum_wide(rows) or rows.count()

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if isinstance(layout, Long):
            return LongPlan(self.table, layout).itemise(most)
        if isinstance(layout, Join):
            return self._join(layout).itemise(most)
        return WidePlan(self.table, layout, ids).itemise(most)

    def _join(self, layout: Join) -> JoinPlan:
        return JoinPlan([self.table, *self.others], self.unfiltered, layout)


def download(
    table: Table, required: Sequence[str], optional: Sequence[str], where: str
) -> dict[str, Any]:
    """Only these columns, for a join with a feed that is somewhere else."""
    wanted = list(dict.fromkeys([*required, *(n for n in optional if candidates(n, table.names))]))
    reader, names = Reader(table, wanted, where), numbered("c", wanted)
    rows = reader.relation.select({own: reader.cell(name) for own, name in names.items()})
    limit = limits.CROSS_SOURCE_ROWS
    limit.enforce(size_of(rows), where)
    # The data may have grown since it was sized.
    fetched = rows.fetch(limit.most + 1)
    limit.enforce(n_rows(fetched), where)
    return {name: np.fromiter(fetched.pop(own), object) for own, name in names.items()}
