"""Count each layout in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kappa_expectations.engines.memory.cells import as_series, cells_of
from kappa_expectations.engines.memory.frame import Frame, column_names
from kappa_expectations.engines.memory.joining import join, merge_alike_keys
from kappa_expectations.engines.memory.keys import arrow_column, number_keys
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.engines.memory.wide import count_wide, wide_columns
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Join, Layout, Long
from kappa_expectations.model.states import ItemTally, JoinTally, State, Tally


@dataclass(frozen=True, eq=False)
class MemorySource:
    """For a join, `others` are the other feeds and `unfiltered` is the batch with all its rows."""

    data: Any
    others: tuple[Any, ...] = ()
    unfiltered: Any = None

    def __post_init__(self) -> None:  # Until callers have moved.
        self.__dict__["others"] = self.others if isinstance(self.others, tuple) else (self.others,)

    def count(self, layout: Layout) -> State:
        if isinstance(layout, Long):
            return self._long(layout)
        if isinstance(layout, Join):
            return merge_alike_keys(self._join(layout))
        return count_wide(Frame(self.data, layout.columns), layout)

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if isinstance(layout, Long):
            yield self._long(layout)
        elif isinstance(layout, Join):
            yield self._join(layout)
        else:
            frame = Frame(self.data, [*layout.columns, *ids])
            named = {name: frame.cells[name] for name in ids} or {"index": self._index(frame)}
            table = pa.table({name: arrow_column(name, cells) for name, cells in named.items()})
            yield Tally(wide_columns(frame, layout), np.ones(frame.n_rows, np.int64), table)

    def _index(self, frame: Frame) -> Any:
        if not isinstance(self.data, pd.DataFrame):
            return np.arange(frame.n_rows)
        index = self.data.index
        return cells_of(index.to_flat_index().map(str) if index.nlevels > 1 else index)

    def _long(self, layout: Long) -> ItemTally:
        frame = Frame(self.data, layout.columns)
        reads: list[Callable[[], Any]] = [
            lambda: number_keys(dict(zip(layout.items, frame.keys(layout.items), strict=True))),
            lambda: frame.coded([layout.rater], limits.RATERS)[layout.rater],
            lambda: frame.ratings(layout.label, layout.scores),
        ]
        keyed, rater, label = map_in_threads(lambda read: read(), reads, frame.n_rows)
        return ItemTally(
            unit=keyed.unit,
            rater=rater,
            label=label,
            traits=frame.traits(layout),
            order=None if layout.order is None else as_series(frame.cells[layout.order]),
            copies=None,
            items=np.ones(len(keyed.null_key), np.int64),
            null_key=keyed.null_key,
            ids=keyed.ids,
        )

    def _join(self, layout: Join) -> JoinTally:
        frames = [
            Frame(data, layout.read_from(at, column_names(data)), layout.place(at))
            for at, data in enumerate([self.data, *self.others])
        ]
        keys = layout.feeds[0].keys
        return join(
            frames, None if self.unfiltered is None else Frame(self.unfiltered, keys), layout
        )
