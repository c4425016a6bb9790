"""Count each layout in memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.adding import add_up
from kappa_expectations.engines.memory.cells import as_arrow, cells_of, is_pandas
from kappa_expectations.engines.memory.condensing import condensed
from kappa_expectations.engines.memory.frame import Frame, column_names
from kappa_expectations.engines.memory.joining import join
from kappa_expectations.engines.memory.numbering import number_keys
from kappa_expectations.engines.memory.tallying import tally
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model.keys import stacked_keys
from kappa_expectations.model.layouts import Join, Layout, Long, Wide
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import ItemTally, JoinTally, State, Tally


@dataclass(frozen=True, eq=False)
class MemorySource:
    """For a join, `others` are the other feeds and `unfiltered` is the batch with all its rows."""

    data: Any
    others: tuple[Any, ...] = ()
    unfiltered: Any = None

    def count(self, layout: Layout) -> State:
        if isinstance(layout, Long):
            # Finding the items that look alike takes longer than measuring them all.
            return self._items(layout)
        return add_up(lambda: [self.patterns(layout)], layout)

    def patterns(self, layout: Layout) -> State:
        """The state of this part of some larger data, for `add_up`."""
        if not isinstance(layout, Wide):
            return condensed(self._keyed(layout))
        frame = Frame(self.data, layout.columns, layout)
        if not layout.scores:
            return tally(frame.encoded(layout.columns))
        if all(map(frame.has_few_values, layout.raters)):
            # Scores on a short scale are counted as labels are, unless those rows have misled.
            with suppress(DataError):
                counted: Any = tally(frame.encoded(layout.columns))
                scores = {n: frame.as_scores(n, counted.columns[n]) for n in layout.raters}
                return Tally(counted.columns | scores, counted.rows)
        return condensed(_rows(frame, layout, ()))

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if isinstance(layout, Wide):
            rows = self.rows(layout, ids)
            yield rows if ids else replace(rows, ids=self._index(rows.size))
        else:
            yield self._keyed(layout)

    def rows(self, layout: Wide, ids: Sequence[str] = ()) -> Tally:
        """Each row as a pattern of its own."""
        return _rows(Frame(self.data, [*layout.columns, *ids], layout), layout, ids)

    def _keyed(self, layout: Long | Join) -> State:
        return self._items(layout) if isinstance(layout, Long) else self._keys(layout)

    def _items(self, layout: Long) -> ItemTally:
        frame = Frame(self.data, layout.columns, layout).as_of(layout.order, layout.as_of)
        reads: list[Callable[[], Any]] = [
            lambda: number_keys({name: stacked_keys([frame.key(name)]) for name in layout.items}),
            lambda: frame.coded([layout.rater])[layout.rater],
            lambda: frame.ratings(layout.label),
        ]
        keyed, rater, label = map_in_threads(lambda read: read(), reads, frame.n_rows)
        return ItemTally(
            unit=keyed.unit,
            rater=rater,
            label=label,
            traits=frame.coded(layout.traits),
            order=None if layout.order is None else frame.arrow(layout.order),
            copies=None,
            items=np.ones(len(keyed.null_key), np.int64),
            null_key=keyed.null_key,
            ids=keyed.ids,
        )

    def _keys(self, layout: Join) -> JoinTally:
        frames = [
            Frame(data, layout.read_from(at, column_names(data)), layout, layout.place(at))
            for at, data in enumerate([self.data, *self.others])
        ]
        if self.unfiltered is not None:
            frames.append(Frame(self.unfiltered, layout.unfiltered_columns, layout))
        return join(frames, layout)

    def _index(self, n_rows: int) -> pa.Table:
        index = self.data.index if is_pandas(self.data, "DataFrame") else np.arange(n_rows)
        if getattr(index, "nlevels", 1) > 1:
            index = np.array([str(each) for each in index], object)
        return pa.table({"index": as_arrow("index", cells_of(index))})


def _rows(frame: Frame, layout: Wide, ids: Sequence[str]) -> Tally:
    ratings = map_in_threads(frame.ratings, layout.raters, frame.n_rows)
    columns = dict(zip(layout.raters, ratings, strict=True))
    columns |= frame.coded([name for name in layout.columns if name not in columns])
    named = pa.table({name: frame.arrow(name) for name in ids}) if ids else None
    return Tally(columns, np.broadcast_to(1, frame.n_rows), named)
