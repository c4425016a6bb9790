"""Count each layout from files, in memory that does not grow with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.files.condensing import Condenser
from kappa_expectations.engines.files.merging import merge_joins, merge_tallies
from kappa_expectations.engines.files.spilling import keyed_parts
from kappa_expectations.engines.files.summing import Summer
from kappa_expectations.engines.files.tables import regrouped, whole_if_small
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.wide import wide_limits
from kappa_expectations.io.datafile import DataFile
from kappa_expectations.io.filters import RowFilter
from kappa_expectations.io.reader import map_ahead
from kappa_expectations.model.layouts import Join, Layout, Long, ScoreRequest, Wide
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.states import JoinTally, State, Tally
from kappa_expectations.model.values import Label

# Up to these sizes the needed columns are simply held, as an expectation holds them.
MOST_CELLS_HELD = 2_000_000
MOST_KEYS_HELD = 500_000
MOST_RATINGS_HELD = 1_000_000


@dataclass(frozen=True, eq=False)
class FileSource:
    """`is_missing` judges the words among summed scores, which the label rules never see."""

    file: DataFile
    others: tuple[DataFile, ...]
    keep: RowFilter
    is_missing: Callable[[Label], bool]

    @property
    def files(self) -> list[DataFile]:
        return [self.file, *self.others]

    def __post_init__(self) -> None:  # Until callers have moved.
        if not isinstance(self.others, tuple):
            self.__dict__["others"] = (self.others,) if self.others else ()

    @property
    def other(self) -> DataFile | None:  # Until callers have moved.
        return self.others[0] if self.others else None

    def count(self, layout: Layout) -> State:
        if isinstance(layout, Long):
            return self._long(layout)
        if isinstance(layout, Join):
            parts = map_ahead(lambda part: part.count(layout), self._joinable(layout))
            return merge_joins((p for p in parts if isinstance(p, JoinTally)), layout)
        return self._scores(layout, layout.scores) if layout.scores else self._labels(layout)

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        if not isinstance(layout, Wide):
            for part in (
                self._whole_items(layout) if isinstance(layout, Long) else self._joinable(layout)
            ):
                yield from part.itemise(layout, ids, most)
        else:
            tables = self._unfiltered(layout, ids)
            if not ids:
                ids = ["row" if "row" not in self.file.names else "row of the file"]
                tables = _numbered(tables, ids[0])
            for table in regrouped(map(self.keep, tables), MOST_CELLS_HELD // len(layout.raters)):
                yield from MemorySource(table).itemise(layout, ids, most)

    def _unfiltered(self, layout: Layout, ids: Sequence[str] = ()) -> Iterator[pa.Table]:
        columns = [*layout.columns, *self.keep.columns, *ids]
        return self.file.tables(columns, _repetitive(layout))

    def _tables(self, layout: Layout) -> Iterator[pa.Table]:
        return map(self.keep, self._unfiltered(layout))

    def _labels(self, layout: Wide) -> Tally:
        parts = (MemorySource(table).count(layout) for table in self._tables(layout))
        return merge_tallies((p for p in parts if isinstance(p, Tally)), wide_limits(layout))

    def _scores(self, layout: Wide, request: ScoreRequest) -> State:
        whole, tables = whole_if_small(self._tables(layout), MOST_CELLS_HELD // len(layout.raters))
        if whole is not None:
            return MemorySource(whole).count(layout)
        if request.may_sum and layout.count_column is None:
            summer = Summer(layout, request, self.is_missing)
            sums = summer.sum(tables)
            if summer.columns.found_an_item:
                return sums
        try:
            return self._labels(replace(layout, scores=None))
        except DataError as error:
            if error.reason != Reason.LIMIT_EXCEEDED:
                raise
            raise data_error(
                Reason.LIMIT_EXCEEDED,
                f"the file has more than {MOST_CELLS_HELD:,} continuous scores, which are summed "
                "as they are read; that rules out for_each, count_column and an ICC with no item "
                "that every rater scored, so round the scores or check smaller files",
            ) from error

    def _long(self, layout: Long) -> State:
        whole, tables = whole_if_small(self._tables(layout), MOST_RATINGS_HELD)
        if whole is not None:
            return MemorySource(whole).count(layout)
        return Condenser(layout).count(part for [part] in keyed_parts([tables], [layout.items]))

    def _whole_items(self, layout: Long) -> Iterator[MemorySource]:
        whole, tables = whole_if_small(self._tables(layout), MOST_RATINGS_HELD)
        for [part] in keyed_parts([tables], [layout.items]) if whole is None else [[whole]]:
            yield MemorySource(part)

    def _joinable(self, layout: Join) -> Iterator[MemorySource]:
        """Parts of the feeds that have no key in common with each other."""
        streams = [self._unfiltered(layout)]
        for at, file in enumerate(self.others, 1):
            columns = layout.read_from(at, file.names)
            file.require(columns)
            streams.append(file.tables(columns, _repetitive(layout)))
        wholes, feeds = zip(
            *(whole_if_small(each, MOST_KEYS_HELD) for each in streams), strict=True
        )
        parts = iter([list(wholes)])
        if any(whole is None for whole in wholes):
            parts = keyed_parts(feeds, [feed.keys for feed in layout.feeds])
        for ours, *theirs in parts:
            yield MemorySource(self.keep(ours), (*theirs,), ours if self.keep.conditions else None)


def _repetitive(layout: Layout) -> set[str]:
    if isinstance(layout, Wide):
        return {*layout.segments, *(() if layout.scores else layout.raters)}
    if isinstance(layout, Long):
        return {*layout.segments, layout.rater, *(() if layout.scores else [layout.label])}
    return {*layout.segments, *(feed.label for feed in layout.feeds if not layout.scores)}


def _numbered(tables: Iterator[pa.Table], name: str) -> Iterator[pa.Table]:
    first = 1
    for table in tables:
        yield table.append_column(name, pa.array(np.arange(first, first + len(table))))
        first += len(table)
