"""Ratings from a row per rating."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Ints, combined_ids, sorted_with_order, sum_by
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Presence, Rated, Segments
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.states import ItemTally
from kappa_expectations.model.wording import counted, listed, quoted
from kappa_expectations.resolve.columns import Cells, read_columns
from kappa_expectations.resolve.repeats import Settled, first_key, remedy, settle_repeats
from kappa_expectations.resolve.segments import distinct_values, segment_ids
from kappa_expectations.resolve.usable import Usable, keep_alike, keep_usable


def resolve_long(tally: ItemTally, layout: Long, policy: Policy) -> Rated:
    rater, raters = _rater_ids(tally, layout)
    cells = _read_labels(tally, layout, rater, raters, policy)
    has_rater = rater < len(raters)
    rows = (cells.present & has_rater).nonzero()[0]
    pair = tally.unit.astype(np.int64) * max(len(raters), 1) + rater
    pair, order = sorted_with_order(pair if len(rows) == len(pair) else pair[rows])
    rows = order if len(rows) == len(rater) else rows[order]
    settled = settle_repeats(tally, rows, pair, cells.label, layout.order)

    conflicted = np.zeros(len(tally.items), bool)
    conflicted[tally.unit[settled.unsettled]] = True
    candidates = Ratings(
        size=np.bincount(
            tally.unit if len(settled.kept) == len(rater) else tally.unit[settled.kept],
            minlength=len(tally.items),
        ),
        weight=np.where(conflicted, 0.0, tally.items),
        group=np.zeros(len(tally.items), np.int64),
        rater=rater[settled.kept],
        label=cells.label[settled.kept],
        n_groups=1,
        n_raters=len(raters),
        n_labels=None if policy.reading is Reading.SCORE else len(cells.scale.labels),
    )
    usable = keep_usable(candidates, raters, cells.scale, policy.design)
    problems = cells.problems + usable.problems
    if conflicted.any() and policy.on_duplicates != "drop":
        problems.append(_conflicts(tally, settled.unsettled, rater, raters, cells, policy))

    n_items, total_items = int(usable.ratings.weight.sum()), int(tally.items.sum())
    left_out = {
        "no_item_id": int(tally.items[tally.null_key].sum()),
        "duplicates": int(tally.items[conflicted].sum()),
    }
    left_out["missing_label"] = total_items - n_items - sum(left_out.values())
    left_out["no_rater_id"] = _count_rows(tally, ~has_rater)
    segments = (
        _segments(tally, layout, settled.kept, candidates, usable) if layout.segments else None
    )
    n_raters = tally.crowd_size or len(usable.raters)
    return Rated(
        raters=() if tally.crowd_size else usable.raters,
        n_raters=n_raters,
        scale=usable.scale,
        sample=replace(usable.ratings, n_raters=max(n_raters, usable.ratings.n_raters)),
        source_units=usable.units,
        n_items=n_items,
        total_items=total_items,
        left_out=left_out,
        presence=_presence(tally, rater, raters, settled),
        segments=segments,
        duplicates=settled.counts,
        problems=problems,
    )


def _rater_ids(tally: ItemTally, layout: Long) -> tuple[Ints, list[str]]:
    """Each row's index into the rater names. A row with no rater gets the index after the last."""
    codes, values = distinct_values(layout.rater, tally.rater)
    limits.RATERS.enforce(len(values))
    return codes, [str(value) for value in values if value is not None]


def _read_labels(
    tally: ItemTally, layout: Long, rater: Ints, raters: Sequence[str], policy: Policy
) -> Cells:
    column = f"column {quoted(layout.label)}"
    if tally.crowd_size:
        return read_columns([tally.label], np.zeros_like(rater), [""], lambda _: column, policy)

    def place(at: int) -> str:
        return f"{column} (rater {quoted(raters[at])})" if at < len(raters) else column

    return read_columns([tally.label], rater, raters, place, policy)


def _presence(tally: ItemTally, rater: Ints, raters: Sequence[str], settled: Settled) -> Presence:
    if tally.crowd_size:
        return Presence((), np.zeros(0, np.int64), np.zeros(0, np.int64))
    size, items = len(raters) + 1, np.where(tally.null_key, 0, tally.items)

    def by_rater(rows: Ints) -> Ints:
        return sum_by(rater[rows], items[tally.unit[rows]], size)[:-1].astype(np.int64)

    rated = by_rater(
        np.setdiff1d(settled.kept, settled.unsettled) if len(settled.unsettled) else settled.kept
    )
    if len(settled.kept) == len(rater):
        return Presence(raters, rated, rated)
    return Presence(
        raters, by_rater(combined_ids([(tally.unit, len(items)), (rater, size)])[1]), rated
    )


def _count_rows(tally: ItemTally, where: Bools) -> int:
    rows = where.nonzero()[0]
    rows = rows[~tally.null_key[tally.unit[rows]]]
    copies = 1 if tally.copies is None else tally.copies[rows]
    return int((tally.items[tally.unit[rows]] * copies).sum())


def _conflicts(
    tally: ItemTally, rows: Ints, rater: Ints, raters: Sequence[str], cells: Cells, policy: Policy
) -> Problem:
    units = np.unique(tally.unit[rows])
    unit, key = first_key(tally.ids, units)
    rows = rows[tally.unit[rows] == unit]
    who = rater[rows].min()
    given = np.unique(cells.label[rows[rater[rows] == who]]).tolist()
    if policy.reading is not Reading.SCORE:
        given = [cells.scale.labels[index] for index in given]
    return Problem(
        Reason.DUPLICATE_RATINGS,
        f"a rater gave conflicting labels to {counted(tally.items[units].sum(), 'item')}, such as "
        f"{key}, to which {quoted(raters[who])} gave {listed(given)}; {remedy(policy)}",
    )


def _segments(
    tally: ItemTally, layout: Long, kept: Ints, candidates: Ratings, whole: Usable
) -> Segments:
    """A segment holds rows, so an item whose rows span segments counts in each of them."""
    segment, keys = segment_ids({name: tally.traits[name] for name in layout.segments})
    part, examples = combined_ids([(tally.unit, len(tally.items)), (segment, len(keys))])
    _, order = sorted_with_order(part[kept])
    parts = replace(
        candidates,
        size=np.bincount(part[kept], minlength=len(examples)),
        weight=candidates.weight[tally.unit[examples]],
        group=segment[examples],
        rater=candidates.rater[order],
        label=candidates.label[order],
        n_groups=len(keys),
    )
    totals = sum_by(parts.group, tally.items[tally.unit[examples]], len(keys))
    sample = keep_alike(parts, whole)
    return Segments(keys, replace(sample, n_raters=tally.crowd_size or sample.n_raters), totals)
