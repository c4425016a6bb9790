"""Files are only read and split. The memory engine counts each part, and the parts are added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.files.spilling import keyed_parts
from kappa_expectations.engines.files.tables import regrouped, whole_if_small
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.adding import add_up
from kappa_expectations.io.datafile import DataFile
from kappa_expectations.io.filters import RowFilter
from kappa_expectations.io.reader import map_ahead
from kappa_expectations.model.layouts import Join, Layout, Long, Wide
from kappa_expectations.model.states import State

# Up to this many rows of each file are simply held, as an expectation holds them.
MOST_ROWS_HELD = 500_000
CELLS_LISTED_AT_A_TIME = 2_000_000


@dataclass(frozen=True, eq=False)
class FileSource:
    file: DataFile
    others: tuple[DataFile, ...]
    keep: RowFilter
    is_missing: Any = None  # Until callers have moved.

    def __post_init__(self) -> None:  # Until callers have moved.
        if not isinstance(self.others, tuple):
            self.__dict__["others"] = (self.others,) if self.others else ()

    @property
    def other(self) -> DataFile | None:  # Until callers have moved.
        return self.others[0] if self.others else None

    @property
    def files(self) -> list[DataFile]:
        return [self.file, *self.others]

    def count(self, layout: Layout) -> State:
        return add_up(lambda: map_ahead(lambda p: p.patterns(layout), self._parts(layout)), layout)

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if isinstance(layout, Wide):
            tables = self._unfiltered(layout, ids)
            if not ids:
                ids = ["row" if "row" not in self.file.names else "row of the file"]
                tables = _numbered(tables, ids[0])
            tables = regrouped(map(self.keep, tables), CELLS_LISTED_AT_A_TIME // len(layout.raters))
            parts = (MemorySource(table) for table in tables)
        for part in parts if isinstance(layout, Wide) else self._parts(layout):
            yield from part.itemise(layout, ids, most)

    def _parts(self, layout: Layout) -> Iterator[MemorySource]:
        """Parts that have no key or item in common."""
        tables = self._unfiltered(layout)
        if isinstance(layout, Wide):
            yield from (MemorySource(self.keep(table)) for table in tables)
        elif isinstance(layout, Long):
            yield from (
                MemorySource(t) for [t] in _by_key([map(self.keep, tables)], [layout.items])
            )
        else:
            feeds = [tables, *(self._feed(layout, at) for at in range(1, len(self.files)))]
            for ours, *theirs in _by_key(feeds, [feed.keys for feed in layout.feeds]):
                unfiltered = ours if self.keep.conditions else None
                yield MemorySource(self.keep(ours), tuple(theirs), unfiltered)

    def _unfiltered(self, layout: Layout, ids: Sequence[str] = ()) -> Iterator[pa.Table]:
        columns = [*layout.columns, *self.keep.columns, *ids]
        return self.file.tables(columns, _repetitive(layout))

    def _feed(self, layout: Join, at: int) -> Iterator[pa.Table]:
        file = self.files[at]
        columns = layout.read_from(at, file.names)
        file.require(columns)
        return file.tables(columns, _repetitive(layout))


def _by_key(
    feeds: Sequence[Iterator[pa.Table]], keys: Sequence[Sequence[str]]
) -> Iterator[Sequence[pa.Table]]:
    wholes, streams = zip(*(whole_if_small(feed, MOST_ROWS_HELD) for feed in feeds), strict=True)
    return keyed_parts(streams, keys) if any(each is None for each in wholes) else iter([wholes])


def _repetitive(layout: Layout) -> set[str]:
    rater = [layout.rater] if isinstance(layout, Long) else []
    return {*layout.segments, *rater, *(() if layout.scores else layout.label_columns)}


def _numbered(tables: Iterator[pa.Table], name: str) -> Iterator[pa.Table]:
    first = 1
    for table in tables:
        yield table.append_column(name, pa.array(np.arange(first, first + len(table))))
        first += len(table)
