"""Ratings from a column per rater."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Ints, Reals, sum_by
from kappa_expectations.model.layouts import Join, Wide
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Given, Presence, Rated, Segments
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded, Column, Tally
from kappa_expectations.model.values import Label, meaning
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.resolve.drawing import as_drawn, weighs_something
from kappa_expectations.resolve.grid import read_grid
from kappa_expectations.resolve.presence import with_others
from kappa_expectations.resolve.segments import distinct_values, segment_ids
from kappa_expectations.resolve.usable import keep_usable


def resolve_wide(tally: Tally, layout: Wide, policy: Policy) -> Rated:
    coded = {name: column for name, column in tally.columns.items() if isinstance(column, Coded)}
    items = tally.rows.astype(float) * weighs_something(coded, layout)
    if layout.count_column is not None:
        items *= _item_counts(layout.count_column, coded[layout.count_column])
        limits.ITEMS.enforce(items.sum())
    columns = {name: tally.columns[name] for name in layout.raters}
    return rate_rows(Rows(columns, coded, items, items, items), layout, policy)


class Rows(NamedTuple):
    """Rows of cells, each of which stands for `items` items.

    Of these, the `keyed` ones count towards a rater's presence and the `offered` ones may be
    compared. With `in_segments`, only those rows belong to a segment.
    """

    columns: Mapping[str, Column]
    traits: Mapping[str, Coded]
    items: Reals
    keyed: Reals
    offered: Reals
    in_segments: Bools | None = None

    def take(self, rows: Ints) -> "Rows":
        return Rows(
            {name: column.take(rows) for name, column in self.columns.items()},
            {name: column.take(rows) for name, column in self.traits.items()},
            self.items[rows],
            self.keyed[rows],
            self.offered[rows],
            None if self.in_segments is None else self.in_segments[rows],
        )


def rate_rows(every: Rows, layout: Wide | Join, policy: Policy) -> Rated:
    # A row that stands for no items is not there, and nor are its labels.
    places = every.items.nonzero()[0]
    rows = every if len(places) == len(every.items) else every.take(places)
    raters, n_rows = layout.raters, len(places)
    rater, (scale, label, present, problems) = read_grid(rows.columns, n_rows, policy)
    size = np.full(n_rows, len(raters))
    listed = rated = np.full(len(raters), rows.keyed.sum(), np.int64)
    if not present.all():
        grid = present.reshape(n_rows, len(raters))
        size, rater, label = grid.sum(axis=1), rater[present], label[present]
        rated = np.array([rows.keyed @ own for own in grid.T], np.int64)
    candidates = Ratings(
        size=size,
        weight=rows.offered,
        group=np.zeros(n_rows, np.int64),
        rater=rater,
        label=label,
        n_groups=1,
        n_raters=len(raters),
        n_labels=None if policy.reading is Reading.SCORE else len(scale.labels),
    )
    usable = keep_usable(candidates, raters, scale, policy.design)
    sample = as_drawn(usable.ratings, rows.traits, usable.units, layout)
    n_items, given = int(sample.weight.sum()), Given(candidates, places, raters, scale)
    return Rated(
        raters=usable.raters if n_items else raters,
        scale=usable.scale,
        sample=sample,
        source_units=places[usable.units],
        n_items=n_items,
        total_items=int(rows.items.sum()),
        left_out={"missing_label": int(rows.offered.sum()) - n_items},
        presence=with_others(Presence(raters, listed, rated), given),
        given=given,
        segments=_segments(rows, layout.segments, sample, usable.units),
        problems=problems + usable.problems,
    )


def _segments(rows: Rows, names: Sequence[str], sample: Ratings, units: Ints) -> Segments | None:
    if not names:
        return None
    members = (rows.items if rows.in_segments is None else rows.in_segments).nonzero()[0]
    ids, keys = segment_ids({name: rows.traits[name].take(members) for name in names})
    group = ids[units if len(members) == len(rows.items) else np.searchsorted(members, units)]
    totals = sum_by(ids, rows.items[members], len(keys))
    return Segments(keys, replace(sample, group=group, n_groups=len(keys)), totals)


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
