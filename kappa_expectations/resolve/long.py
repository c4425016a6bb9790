"""Ratings from a row per rating."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, combined_ids, sorted_with_order, sum_by
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Given, Presence, Rated, Segments
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.states import ItemTally
from kappa_expectations.model.wording import counted, listed, quoted
from kappa_expectations.resolve.columns import Cells, read_columns
from kappa_expectations.resolve.drawing import as_drawn, traits_of_items, weighs_something
from kappa_expectations.resolve.presence import with_others
from kappa_expectations.resolve.raters import for_raters, rater_ids
from kappa_expectations.resolve.repeats import (
    Settled,
    first_key,
    remedy,
    settle_repeats,
    sorted_by_pair,
    with_latest_traits,
)
from kappa_expectations.resolve.segments import segment_ids
from kappa_expectations.resolve.usable import Usable, keep_alike, keep_usable


def resolve_long(tally: ItemTally, layout: Long, policy: Policy, names: Sequence[str]) -> Rated:
    if layout.order is not None and layout.traits:
        tally = with_latest_traits(tally, rater_ids(tally, layout.rater, ())[0], layout.order)
    items = tally.items * weighs_something(traits_of_items(tally, layout), layout)
    tally, places = tally.standing_for(items), items.nonzero()[0]
    rater, raters = rater_ids(tally, layout.rater, names)

    def place(at: int) -> str:
        column = f"column {quoted(layout.label)}"
        return f"{column} (rater {quoted(raters[at])})" if at < len(raters) else column

    cells = read_columns([tally.label], rater, raters, place, for_raters(policy, raters))
    has_rater = rater < len(raters)
    pair, rows = sorted_by_pair(tally, rater)
    if not has_rater.all():
        pair, rows = pair[has_rater[rows]], rows[has_rater[rows]]
    settled = settle_repeats(tally, rows, pair, cells, layout.order)

    conflicted = np.zeros(len(tally.items), bool)
    conflicted[tally.unit[settled.unsettled]] = True
    candidates = Ratings(
        size=np.bincount(
            tally.unit if len(settled.kept) == len(rater) else tally.unit[settled.kept],
            minlength=len(tally.items),
        ),
        weight=np.where(conflicted | tally.null_key, 0.0, tally.items),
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
    sample = as_drawn(usable.ratings, traits_of_items(tally, layout), usable.units, layout)
    usable = usable._replace(ratings=sample)
    given = Given(candidates, places, raters, cells.scale)
    return Rated(
        raters=usable.raters,
        scale=usable.scale,
        sample=sample,
        source_units=places[usable.units],
        n_items=n_items,
        total_items=total_items,
        left_out=left_out,
        presence=with_others(_presence(tally, rater, raters, settled), given),
        given=given,
        segments=_segments(tally, layout.segments, settled.kept, candidates, usable),
        duplicates=settled.counts,
        problems=problems,
    )


def _presence(tally: ItemTally, rater: Ints, raters: Sequence[str], settled: Settled) -> Presence:
    items = np.where(tally.null_key, 0, tally.items)

    def by_rater(rows: Ints) -> Ints:
        some = slice(None) if len(rows) == len(rater) else rows
        weights = None if (items == 1).all() else items[tally.unit[some]]
        return np.bincount(rater[some], weights, len(raters)).astype(np.int64)

    listed = by_rater(settled.listed)
    rated = listed if len(settled.kept) == len(settled.listed) else by_rater(settled.kept)
    return Presence(raters, listed, rated)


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
    tally: ItemTally, names: Sequence[str], kept: Ints, candidates: Ratings, whole: Usable
) -> Segments | None:
    """A segment holds rows, so an item whose rows span segments counts in each of them."""
    if not names:
        return None
    segment, keys = segment_ids({name: tally.traits[name] for name in names})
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
    return Segments(keys, keep_alike(parts, tally.unit[examples], whole), totals)
