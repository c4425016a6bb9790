"""A table on an engine, as a source that can be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa_expectations.engines.query.algebra import Table
from kappa_expectations.engines.query.fetching import count, fetch_within
from kappa_expectations.engines.query.join import JoinPlan
from kappa_expectations.engines.query.long import LongPlan
from kappa_expectations.engines.query.pivoting import sum_join, sum_long
from kappa_expectations.engines.query.reader import Reader, known_names, numbered
from kappa_expectations.engines.query.wide import count_wide, itemise_wide
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Join, Layout, Long
from kappa_expectations.model.states import State


@dataclass(frozen=True, eq=False)
class QuerySource:
    """For a join, `others` are the other feeds and `unfiltered` is the batch with all its rows."""

    table: Table
    others: Any = ()
    unfiltered: Table | None = None

    def __post_init__(self) -> None:  # Until callers have moved.
        self.__dict__["others"] = self.others if isinstance(self.others, tuple) else (self.others,)

    def count(self, layout: Layout) -> State:
        if isinstance(layout, Long):
            ratings = LongPlan(self.table, layout)
            return sum_long(ratings) or ratings.count()
        if isinstance(layout, Join):
            feeds = self._join(layout)
            return sum_join(feeds) or feeds.count()
        return count_wide(self.table, layout)

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if isinstance(layout, Long):
            yield LongPlan(self.table, layout).itemise(most)
        elif isinstance(layout, Join):
            yield self._join(layout).itemise(most)
        else:
            yield itemise_wide(self.table, layout, ids, most)

    def _join(self, layout: Join) -> JoinPlan:
        return JoinPlan([self.table, *self.others], self.unfiltered, layout)


def download(
    table: Table, required: Sequence[str], optional: Sequence[str], where: str
) -> dict[str, Any]:
    """Only these columns, for a join with a feed that is somewhere else."""
    wanted = list(dict.fromkeys([*required, *known_names(table, optional)]))
    reader, names = Reader(table, wanted, where), numbered("c", wanted)
    rows = reader.relation.select({own: reader.cell(name) for own, name in names.items()})
    [size] = rows.group([], {"n": count(rows)}).fetch(1)["n"]
    fetched = fetch_within(rows, limits.CROSS_SOURCE_ROWS, size, where)
    return {name: np.fromiter(fetched.pop(own), object) for own, name in names.items()}
