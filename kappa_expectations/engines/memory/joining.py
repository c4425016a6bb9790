"""The full outer join of two feeds in memory."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.cells import as_series
from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.keys import Keyed, loosened, number_keys, stacked
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Ints, Reals, combined_ids, first_in_order, max_by
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.recency import may_be_latest
from kappa_expectations.model.states import Coded, Column, JoinTally, few_keys_match


def join(batch: Frame, other: Frame, unfiltered: Frame | None, layout: Join) -> JoinTally:
    """A pattern for each key. Keys that only `unfiltered` has were filtered out on purpose."""
    sides = [(batch, layout.batch), (other, layout.other)]
    every = [*sides, (unfiltered, layout.batch)] if unfiltered else sides
    keys = [frame.keys(feed.keys) for frame, feed in every]
    columns = dict(zip(layout.batch.keys, map(stacked, zip(*keys, strict=True)), strict=True))
    keyed = number_keys(columns)
    units = np.split(keyed.unit, [batch.n_rows, batch.n_rows + other.n_rows])

    def read_side(at: int) -> tuple[Column, Ints, Ints]:
        frame, feed = sides[at]
        label = frame.ratings(feed.label, layout.scores)
        rows, chosen = _choose_rows(frame, units[at], label, len(keyed.null_key), layout.order)
        return label.take(chosen), rows, chosen

    (first, first_rows, first_chosen), (second, second_rows, second_chosen) = map_in_threads(
        read_side, [0, 1], batch.n_rows
    )
    other_has_segments = all(name in other.cells for name in layout.segments)
    segments = {}
    for name, own in batch.coded(layout.segments, limits.SEGMENTS).items():
        segments[name] = own.take(first_chosen)
        if other_has_segments:
            theirs = other.coded([name], limits.SEGMENTS)[name].take(second_chosen)
            segments[name] = _either(first_rows > 0, segments[name], theirs)
    counted = np.ones(len(first_rows), np.int8)
    counted[units[2]] = 0
    counted[units[0]] = 1
    tally = JoinTally(
        labels=(first, second),
        segments=segments,
        side_rows=(first_rows, second_rows),
        null_key=keyed.null_key,
        keys=counted,
        ids=keyed.ids,
        other_has_segments=other_has_segments,
    )
    if few_keys_match(tally) and any(column.type != pa.int64() for column in columns.values()):
        return replace(tally, loose_matches=_loose_matches(keyed, tally))
    return tally


def _choose_rows(
    frame: Frame, unit: Ints, label: Column, n_units: int, order: str | None
) -> tuple[Ints, Ints]:
    """How many rows each key has (0, 1, or 2 for more), and the one that stands for it, or -1."""
    chosen: Ints = np.full(n_units, -1, np.int32 if len(unit) < 1 << 31 else np.int64)
    rows = np.arange(len(unit), dtype=chosen.dtype)
    chosen[unit] = rows
    n_rows = (chosen >= 0).astype(np.int8)
    if int(n_rows.sum()) == len(unit):
        return n_rows, chosen
    n_rows[unit[chosen[unit] != rows]] = 2
    if order is not None and order in frame.cells:
        rows = rows[n_rows[unit] > 1]
        rows = rows[may_be_latest(as_series(frame.cells[order]).iloc[rows], unit[rows], order)]
        chosen[unit[rows]] = rows
        cell = _comparable(label.take(rows))
        n_rows[unit[rows]] = 1
        n_rows[unit[rows][cell != max_by(unit[rows], cell, n_units)[unit[rows]]]] = 2
    return n_rows, chosen


def _comparable(label: Column) -> Reals:
    """Equal numbers for equal cells, which may have come with different codes."""
    if not isinstance(label, Coded):
        return np.where(np.isnan(label.numbers), -np.inf, label.numbers)
    _, same = np.unique([repr(value) for value in label.values], return_inverse=True)
    return same[label.codes]


def _either(use_first: Bools, first: Coded, second: Coded) -> Coded:
    codes = np.where(use_first, first.codes, second.codes.astype(np.int64) + len(first.values))
    return Coded(codes, [*first.values, *second.values])


def _loose_matches(keyed: Keyed, tally: JoinTally) -> int:
    loose = number_keys({name: loosened(keyed.ids[name]) for name in keyed.ids.column_names})
    first, second = (
        np.bincount(loose.unit, (rows > 0) * tally.keys, len(loose.null_key)) > 0
        for rows in tally.side_rows
    )
    return int((first & second).sum())


def merge_alike_keys(tally: JoinTally) -> JoinTally:
    """One pattern for all the keys that look alike, unless they have scores."""
    first, second = tally.labels
    if not isinstance(first, Coded) or not isinstance(second, Coded):
        return tally
    status = (tally.side_rows[0] * 3 + tally.side_rows[1]) * 4 + tally.null_key * 2 + tally.keys
    coded = [first, second, *tally.segments.values()]
    parts = [(status, 36), *((column.codes, len(column.values)) for column in coded)]
    pattern, rows = combined_ids(parts)
    for side_rows in tally.side_rows:
        if len(repeated := ((side_rows > 1) & (tally.keys > 0)).nonzero()[0]):
            # A message names the first key that repeats, so that one stands for its pattern.
            example = first_in_order(tally.ids, repeated)
            rows[pattern[example]] = example
    return replace(
        tally,
        labels=(first.take(rows), second.take(rows)),
        segments={name: column.take(rows) for name, column in tally.segments.items()},
        side_rows=(tally.side_rows[0][rows], tally.side_rows[1][rows]),
        null_key=tally.null_key[rows],
        keys=np.bincount(pattern, minlength=len(rows)) * tally.keys[rows],
        ids=tally.ids.take(rows),
    )
