"""Keep one of each kind of row, key or item, with the number that look like it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import (
    Ints,
    combined_ids,
    count_keys,
    dense_ids,
    first_in_order,
    sum_by,
)
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.states import (
    Coded,
    Column,
    ItemTally,
    JoinTally,
    Scores,
    ScoreTally,
    State,
    Tally,
)
from kappa_expectations.model.values import plain

_SAMPLE = 2000
# Items with more ratings than this are hardly ever alike.
_MOST_RATINGS_COMPARED = 64

S = TypeVar("S", bound=State)


def condensed(state: S) -> S:
    """Continuous scores are never alike, so they stay as they are."""
    ways: dict[type, Any] = {Tally: _rows, ScoreTally: _sums, JoinTally: _keys, ItemTally: _items}
    alike: S = ways[type(state)](state) if state.size else state
    return alike


def _rows(tally: Tally) -> Tally:
    if _are_continuous(tally.columns.values()):
        return tally
    pattern, rows = combined_ids(codes_of(tally.columns.values()))
    columns = {name: column.take(rows) for name, column in tally.columns.items()}
    return Tally(columns, _added(pattern, tally.rows, len(rows)))


def _sums(tally: ScoreTally) -> ScoreTally:
    group, rows = combined_ids([(tally.items * 0, 1), *codes_of(tally.traits.values())])
    return replace(
        tally,
        traits={name: column.take(rows) for name, column in tally.traits.items()},
        sums=tally.sums.merged(group, len(rows)),
        items=_added(group, tally.items, len(rows)),
    )


def _keys(tally: JoinTally) -> JoinTally:
    if _are_continuous(tally.labels):
        return tally
    status = [(tally.null_key, 2), (tally.keys > 0, 2), *((n, 3) for n in tally.feed_rows)]
    pattern, rows = combined_ids([*status, *codes_of([*tally.labels, *tally.traits.values()])])
    for n_rows in tally.feed_rows:
        if len(repeated := ((n_rows > 1) & (tally.keys > 0)).nonzero()[0]):
            # A message names the first key that repeats, so that one stands for its pattern.
            example = first_in_order(tally.ids, repeated)
            rows[pattern[example]] = example
    return replace(
        tally,
        labels=tuple(label.take(rows) for label in tally.labels),
        traits={name: column.take(rows) for name, column in tally.traits.items()},
        feed_rows=tuple(n_rows[rows] for n_rows in tally.feed_rows),
        null_key=tally.null_key[rows],
        keys=_added(pattern, tally.keys, len(rows)),
        ids=tally.ids.take(rows),
    )


def _items(tally: ItemTally) -> ItemTally:
    if _are_continuous([tally.label]):
        return tally
    unit, n_units = tally.unit.astype(np.int64), len(tally.items)
    cells = codes_of([tally.rater, tally.label, *tally.traits.values()])
    copies = [] if tally.copies is None else [(tally.copies, int(tally.copies.max()) + 1)]
    signature = _same_ratings(unit, combined_ids([*cells, *copies])[0], n_units)
    # Which of a rater's repeats stands depends on more than the labels, so those stay apart.
    rater, n_raters = _rater_ids(tally.rater)
    pairs, times = count_keys((unit * n_raters + rater)[rater > 0])
    repeated = pairs[times > 1] // n_raters
    signature[repeated] = n_units + repeated
    pattern, examples = combined_ids([(signature, 2 * n_units), (tally.null_key, 2)])
    alike = np.zeros(n_units, np.int64)
    alike[examples] = _added(pattern, tally.items, len(examples))
    return tally.standing_for(alike)


def codes_of(columns: Iterable[Column]) -> list[tuple[Ints, int]]:
    """For `combined_ids`."""
    codes = []
    for column in columns:
        if isinstance(column, Coded):
            codes.append((column.codes, len(column.values)))
        else:
            numbers = pa.array(column.numbers).dictionary_encode()
            codes.append((numbers.indices.to_numpy(), len(numbers.dictionary)))
            codes += codes_of([column.words] if column.words else [])
    return codes


def _are_continuous(columns: Iterable[Column]) -> bool:
    numbers = (column.numbers for column in columns if isinstance(column, Scores))
    samples = (own[:: len(own) // _SAMPLE + 1] for own in numbers)
    return any(2 * len(np.unique(own)) > np.count_nonzero(own == own) + 2 for own in samples)


def _added(pattern: Ints, counts: Ints, size: int) -> Ints:
    return sum_by(pattern, counts, size).astype(np.int64)


def _rater_ids(column: Coded) -> tuple[Ints, int]:
    """Spellings of one name share an id, and 0 is no name."""
    codes, used = dense_ids(column.codes)
    names = (plain(column.values[at]) for at in used.tolist())
    known: dict[str, int] = {}
    ids = [0 if n is None else known.setdefault(rater_identity(n), len(known) + 1) for n in names]
    return np.array(ids)[codes], len(known) + 1


def _same_ratings(unit: Ints, rating: Ints, n_units: int) -> Ints:
    """For each item, one of the items that have just the same ratings."""
    n_ratings = int(rating.max()) + 1
    ordered = np.sort(unit * n_ratings + rating) % n_ratings
    size = np.bincount(unit, minlength=n_units)
    start, example = size.cumsum() - size, np.arange(n_units)
    for length in np.unique(size[size <= _MOST_RATINGS_COMPARED]).tolist():
        units = (size == length).nonzero()[0]
        ids, rows = combined_ids([(ordered[start[units] + at], n_ratings) for at in range(length)])
        example[units] = units[rows[ids]]
    return example
