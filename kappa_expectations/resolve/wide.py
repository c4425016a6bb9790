"""Ratings from a column per rater."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Reals, sum_by
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Rated, Segments
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded, Column, Tally
from kappa_expectations.model.values import Label, meaning
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.resolve.columns import read_columns
from kappa_expectations.resolve.presence import presence_in_grid
from kappa_expectations.resolve.segments import distinct_values, segment_ids
from kappa_expectations.resolve.usable import keep_usable


def resolve_wide(tally: Tally, layout: Wide, policy: Policy) -> Rated:
    coded = {name: column for name, column in tally.columns.items() if isinstance(column, Coded)}
    items = tally.rows.astype(float)
    if layout.count_column is not None:
        items *= _item_counts(layout.count_column, coded[layout.count_column])
        limits.ITEMS.enforce(items.sum())
    return rate_rows(
        {name: tally.columns[name] for name in layout.raters},
        items,
        {name: coded[name] for name in layout.segments},
        policy,
    )


def rate_rows(
    columns: Mapping[str, Column],
    items: Reals,
    segments: Mapping[str, Coded],
    policy: Policy,
    *,
    withheld: Bools | None = None,
    keyless: Bools | None = None,
    in_segments: Bools | None = None,
) -> Rated:
    """Each row stands for `items` items. `withheld` rows count only towards the total.

    Only usable rows, and others that are `in_segments`, belong to a segment.
    """
    rows = np.arange(len(items))
    if not items.all():
        # A row that stands for no items is not there, and nor are its labels.
        rows = items.nonzero()[0]
        columns = {name: column.take(rows) for name, column in columns.items()}
        segments = {name: column.take(rows) for name, column in segments.items()}
        items = items[rows]
        withheld = None if withheld is None else withheld[rows]
        keyless = None if keyless is None else keyless[rows]
        in_segments = None if in_segments is None else in_segments[rows]
    raters = list(columns)
    rater = np.tile(np.arange(len(raters), dtype=np.int32), len(items))
    scale, label, present, problems = read_columns(
        list(columns.values()), rater, raters, lambda at: f"column {quoted(raters[at])}", policy
    )
    size = np.full(len(items), len(raters))
    weight = items if withheld is None else np.where(withheld, 0, items)
    gaps, grid = {}, present.reshape(len(items), len(raters))
    if not present.all():
        gaps = {name: int(weight[~grid[:, at]].sum()) for at, name in enumerate(raters)}
        size, rater, label = grid.sum(axis=1), rater[present], label[present]
    candidates = Ratings(
        size=size,
        weight=weight,
        group=np.zeros(len(items), np.int64),
        rater=rater,
        label=label,
        n_groups=1,
        n_raters=len(raters),
        n_labels=None if policy.reading is Reading.SCORE else len(scale.labels),
    )
    usable = keep_usable(candidates, raters, scale, policy.design)
    n_items = int(usable.ratings.weight.sum())
    keyed = items if keyless is None else np.where(keyless, 0, items)
    split = None
    if segments:
        members = np.arange(len(items)) if in_segments is None else in_segments.nonzero()[0]
        ids, keys = segment_ids({name: column.take(members) for name, column in segments.items()})
        group = ids[np.searchsorted(members, usable.units)]
        sample = replace(usable.ratings, group=group, n_groups=len(keys))
        split = Segments(keys, sample, sum_by(ids, items[members], len(keys)))
    return Rated(
        raters=usable.raters if n_items else raters,
        n_raters=len(usable.raters) if n_items else len(raters),
        scale=usable.scale,
        sample=usable.ratings,
        source_units=rows[usable.units],
        n_items=n_items,
        total_items=int(items.sum()),
        left_out={"missing_label": int(weight.sum()) - n_items},
        presence=presence_in_grid(raters, scale.labels, candidates, grid, keyed),
        segments=split,
        gaps=gaps,
        problems=problems + usable.problems,
    )


def _item_counts(name: str, column: Coded) -> Reals:
    codes, values = distinct_values(name, column)
    invalid: Sequence[Label | None] = [value for value in values if not _is_count(value)]
    if invalid:
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"count_column {quoted(name)} holds {listed(invalid)}; "
            "each count must be a whole number, zero or more",
        )
    counts = [int(meaning(value)) for value in values if value is not None]
    limits.ITEMS.enforce(max(counts, default=0))
    return np.array(counts, float)[codes]


def _is_count(value: Label | None) -> bool:
    if value is None or isinstance(value, bool):
        return False
    number = meaning(value)
    return not isinstance(number, str) and number >= 0 and number == int(number)
