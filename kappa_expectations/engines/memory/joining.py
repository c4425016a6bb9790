"""The full outer join of feeds in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.numbering import Keyed, number_keys
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model.arrays import Ints, Reals, max_by, narrowest
from kappa_expectations.model.keys import loosened, stacked_keys
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.ordering import comparable, may_be_latest
from kappa_expectations.model.states import Coded, Column, JoinTally
from kappa_expectations.model.wording import quoted


def join(frames: Sequence[Frame], layout: Join) -> JoinTally:
    """A pattern for each key.

    After the feeds may come the batch with all its rows, whose other keys were filtered out on
    purpose and so do not count.
    """
    n_feeds, feeds = len(layout.feeds), [*layout.feeds, layout.feeds[0]]
    frames = [frame.as_of(feeds[at].order, layout.as_of) for at, frame in enumerate(frames)]
    columns = {
        name: stacked_keys([frame.key(feeds[at].keys[place]) for at, frame in enumerate(frames)])
        for place, name in enumerate(feeds[0].keys)
    }
    keyed = number_keys(columns)
    units = np.split(keyed.unit, np.cumsum([frame.n_rows for frame in frames[:n_feeds]]))

    def read_feed(at: int) -> tuple[Column, Ints, dict[str, Coded] | None]:
        frame, label, order = frames[at], frames[at].ratings(feeds[at].label), feeds[at].order
        recency = None
        if order in frame.cells:
            recency = comparable(frame.arrow(order), f"order_column {quoted(order)}")
        n_rows, chosen = _choose_rows(units[at], len(keyed.null_key), label, recency)
        if not all(name in frame.cells for name in layout.traits):
            return label.take(chosen), n_rows, None
        traits = frame.coded(layout.traits)
        return label.take(chosen), n_rows, {name: traits[name].take(chosen) for name in traits}

    read = map_in_threads(read_feed, range(n_feeds), frames[0].n_rows)
    labels, feed_rows, traits = zip(*read, strict=True)
    counted = np.ones(len(keyed.null_key), np.int8)
    counted[units[-1]] = 0
    counted[units[0]] = 1
    tally = join_tally(labels, feed_rows, traits, keyed, counted)
    if any(column.type != pa.int64() for column in columns.values()) and tally.few_keys_match:
        return replace(tally, loose_matches=_loose_matches(keyed, tally))
    return tally


def join_tally(
    labels: Sequence[Column],
    feed_rows: Sequence[Ints],
    traits: Sequence[Mapping[str, Coded] | None],
    keyed: Keyed,
    keys: Ints,
) -> JoinTally:
    """From each feed's own cells. `traits` is None for a feed that does not have those columns."""
    chosen: dict[str, Coded] = {}
    for n_rows, own in reversed(list(zip(feed_rows, traits, strict=True))):
        for name, column in (own or {}).items():
            chosen[name] = _either(n_rows, column, chosen[name]) if name in chosen else column
    has_traits = tuple(own is not None for own in traits)
    return JoinTally((*labels,), chosen, (*feed_rows,), keyed.null_key, keys, keyed.ids, has_traits)


def _choose_rows(
    unit: Ints, n_units: int, label: Column, order: pa.ChunkedArray | None
) -> tuple[Ints, Ints]:
    """How many rows each key has (0, 1, or 2 for more), and the one that stands for it, or -1."""
    chosen: Ints = np.full(n_units, -1, narrowest(len(unit)))
    rows = np.arange(len(unit), dtype=chosen.dtype)
    chosen[unit] = rows
    n_rows = (chosen >= 0).astype(np.int8)
    if int(n_rows.sum()) == len(unit):
        return n_rows, chosen
    n_rows[unit[chosen[unit] != rows]] = 2
    if order is not None:
        rows = rows[n_rows[unit] > 1]
        rows = rows[may_be_latest(order.take(rows), unit[rows])]
        chosen[unit[rows]] = rows
        cell = _as_numbers(label.take(rows))
        n_rows[unit[rows]] = 1
        n_rows[unit[rows][cell != max_by(unit[rows], cell, n_units)[unit[rows]]]] = 2
    return n_rows, chosen


def _as_numbers(label: Column) -> Reals:
    """Equal numbers for equal cells, which may have come with different codes."""
    if not isinstance(label, Coded):
        return np.where(np.isnan(label.numbers), -np.inf, label.numbers)
    _, same = np.unique([repr(value) for value in label.values], return_inverse=True)
    return same[label.codes]


def _either(n_rows: Ints, first: Coded, second: Coded) -> Coded:
    codes = np.where(n_rows > 0, first.codes, second.codes.astype(np.int64) + len(first.values))
    return Coded(codes, [*first.values, *second.values])


def _loose_matches(keyed: Keyed, tally: JoinTally) -> int:
    loose = number_keys({name: loosened(keyed.ids[name]) for name in keyed.ids.column_names})
    held = [
        np.bincount(loose.unit, (rows > 0) * tally.keys, len(loose.null_key))
        for rows in tally.feed_rows
    ]
    return int(np.logical_and.reduce(held).sum())
