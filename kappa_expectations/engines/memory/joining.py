"""The full outer join of feeds in memory."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.cells import as_series
from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.keys import Keyed, loosened, number_keys, stacked
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model.arrays import Bools, Ints, Reals, combined_ids, first_in_order, max_by
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.recency import may_be_latest
from kappa_expectations.model.states import Coded, Column, JoinTally


def join(frames: Sequence[Frame], unfiltered: Frame | None, layout: Join) -> JoinTally:
    """A pattern for each key. Keys that only `unfiltered` has were filtered out on purpose."""
    feeds = layout.feeds
    every = [*zip(frames, feeds, strict=True), *([(unfiltered, feeds[0])] if unfiltered else [])]
    keys = [frame.keys(feed.keys) for frame, feed in every]
    columns = dict(zip(feeds[0].keys, map(stacked, zip(*keys, strict=True)), strict=True))
    keyed = number_keys(columns)
    units = np.split(keyed.unit, np.cumsum([frame.n_rows for frame in frames]))

    def read_feed(at: int) -> tuple[Column, Ints, Ints]:
        label = frames[at].ratings(feeds[at].label, layout.scores)
        rows, chosen = _choose_rows(
            frames[at], units[at], label, len(keyed.null_key), feeds[at].order
        )
        return label.take(chosen), rows, chosen

    read = map_in_threads(read_feed, range(len(feeds)), frames[0].n_rows)
    labels, feed_rows, chosen = zip(*read, strict=True)
    has_traits = tuple(all(name in frame.cells for name in layout.traits) for frame in frames)
    traits: dict[str, Coded] = {}
    for at in reversed(np.flatnonzero(has_traits)):
        for name, column in frames[at].traits(layout).items():
            own = column.take(chosen[at])
            traits[name] = _either(feed_rows[at] > 0, own, traits[name]) if name in traits else own
    counted = np.ones(len(keyed.null_key), np.int8)
    counted[units[-1]] = 0
    counted[units[0]] = 1
    tally = JoinTally(labels, traits, feed_rows, keyed.null_key, counted, keyed.ids, has_traits)
    if any(column.type != pa.int64() for column in columns.values()) and tally.few_keys_match:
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
    held = [
        np.bincount(loose.unit, (rows > 0) * tally.keys, len(loose.null_key))
        for rows in tally.feed_rows
    ]
    return int(np.logical_and.reduce(held).sum())


def merge_alike_keys(tally: JoinTally) -> JoinTally:
    """One pattern for all the keys that look alike, unless they have scores."""
    labels = [label for label in tally.labels if isinstance(label, Coded)]
    if len(labels) < len(tally.labels):
        return tally
    parts = [(tally.null_key * np.int8(2) + tally.keys, 4), *((n, 3) for n in tally.feed_rows)]
    parts += [(column.codes, len(column.values)) for column in (*labels, *tally.traits.values())]
    pattern, rows = combined_ids(parts)
    for n_rows in tally.feed_rows:
        if len(repeated := ((n_rows > 1) & (tally.keys > 0)).nonzero()[0]):
            # A message names the first key that repeats, so that one stands for its pattern.
            example = first_in_order(tally.ids, repeated)
            rows[pattern[example]] = example
    return replace(
        tally,
        labels=tuple(label.take(rows) for label in labels),
        traits={name: column.take(rows) for name, column in tally.traits.items()},
        feed_rows=tuple(n_rows[rows] for n_rows in tally.feed_rows),
        null_key=tally.null_key[rows],
        keys=np.bincount(pattern, minlength=len(rows)) * tally.keys[rows],
        ids=tally.ids.take(rows),
    )
