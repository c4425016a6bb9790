"""Count a row per rating by keeping the rows of one item for all the items that look alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from kappa_expectations.engines.files.merging import merged_as_they_come
from kappa_expectations.engines.files.tables import concatenated
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.io.reader import map_ahead
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import (
    Ints,
    combined_ids,
    count_keys,
    dense_ids,
)
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.states import Coded, Column, ItemTally
from kappa_expectations.model.values import plain

# Raters' names multiply the patterns, so past this many rows they are kept only if needed.
_MOST_NAMED_ROWS = 500_000
_ALIKE = "\0alike"


class Condenser:
    def __init__(self, layout: Long) -> None:
        self.layout, self.keeps_names = layout, True
        self.raters: set[str | None] = {None}

    def count(self, parts: Iterable[pa.Table]) -> ItemTally:
        """All the rows of an item must be in one part."""
        weighed = (part.append_column(_ALIKE, [np.ones(len(part), np.int64)]) for part in parts)
        rows = merged_as_they_come(map_ahead(self._condensed, weighed), self._merged, len)
        tally = self._tally(rows)
        return tally if self.keeps_names else replace(tally, crowd_size=len(self.raters) - 1)

    def _merged(self, parts: Sequence[pa.Table]) -> pa.Table:
        rows = self._condensed(concatenated(parts))
        if self.keeps_names and len(rows) > _MOST_NAMED_ROWS and not self.layout.needs_rater_names:
            self.keeps_names = False
            rows = self._condensed(rows)
        limits.PATTERNS.enforce(len(rows))
        return rows

    def _tally(self, rows: pa.Table) -> ItemTally:
        tally = MemorySource(rows).count(self.layout)
        assert isinstance(tally, ItemTally)
        items = np.zeros(len(tally.items), np.int64)
        items[tally.unit] = rows[_ALIKE].to_numpy()
        return replace(tally, items=items)

    def _condensed(self, rows: pa.Table) -> pa.Table:
        if not len(rows):
            return rows
        tally = self._tally(rows)
        pattern, examples = self._patterns(tally)
        alike = np.zeros(len(tally.items), np.int64)
        alike[examples] = np.bincount(pattern, tally.items)
        kept = alike[tally.unit].nonzero()[0]
        rows = rows.drop_columns(_ALIKE).take(kept)
        return rows.append_column(_ALIKE, [alike[tally.unit[kept]]])

    def _patterns(self, tally: ItemTally) -> tuple[Ints, Ints]:
        """Each item's pattern, and an item of each pattern."""
        unit, n_units = tally.unit.astype(np.int64), len(tally.items)
        rater, n_raters = self._rater_ids(tally.rater)
        who = (rater, n_raters) if self.keeps_names else (rater == 0, 2)
        cells = [tally.label, *tally.traits.values()]
        rating, _ = combined_ids([*(part for cell in cells for part in _codes(cell)), who])
        signature = _same_ratings(unit, rating, n_units)
        # Which of a rater's repeats stands depends on more than the labels, so those stay apart.
        pairs, copies = count_keys((unit * n_raters + rater)[rater > 0])
        repeated = pairs[copies > 1] // n_raters
        signature[repeated] = n_units + repeated
        return combined_ids([(signature, 2 * n_units), (tally.null_key, 2)])

    def _rater_ids(self, column: Coded) -> tuple[Ints, int]:
        """Spellings of one name share an id, and 0 is no name."""
        codes, used = dense_ids(column.codes)
        values = (plain(column.values[at]) for at in used.tolist())
        known: dict[str | None, int] = {None: 0}
        ids = [known.setdefault(None if each is None else str(each), len(known)) for each in values]
        self.raters.update(known)
        limits.RATERS.enforce(len(self.raters) - 1)
        return np.array(ids)[codes], len(known)


def _codes(column: Column) -> list[tuple[Ints, int]]:
    if isinstance(column, Coded):
        return [(column.codes, len(column.values))]
    codes, numbers = pd.factorize(column.numbers, use_na_sentinel=False)
    return [(codes, len(numbers)), *(_codes(column.words) if column.words else [])]


def _same_ratings(unit: Ints, rating: Ints, n_units: int) -> Ints:
    """For each item, one of the items that have just the same ratings."""
    n_ratings = int(rating.max()) + 1
    ordered = np.sort(unit * n_ratings + rating) % n_ratings
    size = np.bincount(unit, minlength=n_units)
    start = size.cumsum() - size
    example = np.zeros(n_units, np.int64)
    for length in np.unique(size).tolist():
        units = (size == length).nonzero()[0]
        ids, rows = combined_ids([(ordered[start[units] + at], n_ratings) for at in range(length)])
        example[units] = units[rows[ids]]
    return example
