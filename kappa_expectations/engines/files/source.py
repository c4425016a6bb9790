"""Files are only read and split. The memory engine counts each part, and the parts are added up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.files.spilling import keyed_parts
from kappa_expectations.engines.files.tables import regrouped
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.adding import add_up, sum_states
from kappa_expectations.io.datafile import DataFile
from kappa_expectations.io.filters import RowFilter
from kappa_expectations.io.reader import map_ahead
from kappa_expectations.model.layouts import Join, Layout, Long, Wide
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import State

CELLS_LISTED_AT_A_TIME = 2_000_000

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class FileSource:
    """`keep` selects rows of the first file."""

    file: DataFile
    others: tuple[DataFile, ...]
    keep: RowFilter

    @property
    def files(self) -> list[DataFile]:
        return [self.file, *self.others]

    def count(self, layout: Layout) -> State:
        return add_up(lambda: self._each_part([layout], lambda p: p.patterns(layout)), layout)

    def count_each(self, layouts: Sequence[Layout]) -> list[State | DataError]:
        """Layouts that differ only in their labels, from one reading and one split by key."""
        if len(layouts) == 1:
            return [_attempted(self.count, layouts[0])]
        found = {layout: _attempted(self._columns, layout) for layout in layouts}
        sound = [layout for layout in layouts if not isinstance(found[layout], DataError)]

        def count(part: MemorySource) -> list[State | DataError]:
            return [_attempted(part.patterns, layout) for layout in sound]

        def total(layout: Layout) -> State:
            if isinstance(error := found[layout], DataError):
                raise error
            states = [part[sound.index(layout)] for part in parts]
            if errors := [each for each in states if isinstance(each, DataError)]:
                raise errors[0]
            return sum_states((s for s in states if not isinstance(s, DataError)), layout)

        try:
            parts = list(self._each_part(sound, count)) if sound else []
        except DataError as error:
            return [error] * len(layouts)
        return [_attempted(total, layout) for layout in layouts]

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if not isinstance(layout, Wide):
            for states in self._each_part([layout], lambda p: [*p.itemise(layout, ids, most)]):
                yield from states
            return
        tables = self.file.tables([*self._columns(layout)[0], *ids], _repetitive(layout))
        if not ids:
            ids = ["row" if "row" not in self.file.names else "row of the file"]
            tables = _numbered(tables, ids[0])
        for table in regrouped(
            map(self.keep, tables), CELLS_LISTED_AT_A_TIME // len(layout.raters)
        ):
            yield from MemorySource(table).itemise(layout, ids, most)

    def _each_part(
        self, layouts: Sequence[Layout], work: Callable[[MemorySource], T]
    ) -> Iterator[T]:
        """Works side by side on parts that have no key or item in common."""
        layout, repetitive = layouts[0], set().union(*map(_repetitive, layouts))
        feeds = [
            file.tables([name for names in columns for name in names], repetitive)
            for file, *columns in zip(self.files, *map(self._columns, layouts), strict=True)
        ]
        if isinstance(layout, Wide):
            return map_ahead(lambda table: work(MemorySource(self.keep(table))), feeds[0])
        if isinstance(layout, Long):
            feeds = [map(self.keep, feeds[0])]
            return keyed_parts(feeds, [layout.items], lambda part: work(MemorySource(part[0])))
        keys = [feed.keys for feed in layout.feeds]
        return keyed_parts(feeds, keys, lambda tables: work(self._joinable(layout, tables)))

    def _joinable(self, layout: Join, tables: Sequence[pa.Table]) -> MemorySource:
        """Where the batch is kept only up to some moment, so is every feed."""
        (ours, *theirs), order = tables, layout.feeds[0].order
        others = (
            self.keep.cutoff(order, str(feed.order))(table)
            if feed.order in table.column_names
            else table
            for feed, table in zip(layout.feeds[1:], theirs, strict=True)
        )
        return MemorySource(self.keep(ours), (*others,), ours if self.keep.conditions else None)

    def _columns(self, layout: Layout) -> list[Sequence[str]]:
        """Those to read from each file. Raises DataError if one is not there."""
        columns: list[Sequence[str]] = [[*layout.columns, *self.keep.columns]]
        if isinstance(layout, Join):
            columns += [layout.read_from(at, file.names) for at, file in enumerate(self.others, 1)]
        for file, names in zip(self.files, columns, strict=True):
            file.require(names)
        return columns


def _attempted(work: Callable[[Layout], T], layout: Layout) -> T | DataError:
    try:
        return work(layout)
    except DataError as error:
        return error


def _repetitive(layout: Layout) -> set[str]:
    rater = [layout.rater] if isinstance(layout, Long) else []
    return {*layout.segments, *rater, *(() if layout.scores else layout.label_columns)}


def _numbered(tables: Iterator[pa.Table], name: str) -> Iterator[pa.Table]:
    first = 1
    for table in tables:
        yield table.append_column(name, pa.array(np.arange(first, first + len(table))))
        first += len(table)
