"""Where a candidate differs from a panel: beside each member, and where the panel is united."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, dense_ids, max_by, sum_by
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.result.candidate import Departure, PanelMember
from kappa_expectations.model.values import Label
from kappa_expectations.stats.estimates import finites
from kappa_expectations.stats.trios import Tables, given_by


class PanelView(NamedTuple):
    """For each unit: the candidate's label or -1, and what two or more of the others said."""

    own: Ints
    united: Bools
    split: Bools
    theirs: Ints

    @classmethod
    def of(cls, ratings: Ratings, candidate: int) -> "PanelView":
        own, others = given_by(ratings, candidate), ratings.rater != candidate
        unit, label = ratings.unit[others], ratings.label[others]
        highest, lowest = max_by(unit, label, len(own)), -max_by(unit, -label, len(own))
        united = (highest == lowest) & (ratings.size - (own >= 0) >= 2)
        return cls(own, united, highest > lowest, highest.astype(np.int64))


def departures(
    ratings: Ratings, view: PanelView, labels: Sequence[Label], most: int
) -> list[Departure]:
    """The labels that the candidate gives in place of a united panel's, most frequent first."""
    departed = view.united & (view.own != view.theirs)
    united = sum_by(view.theirs, ratings.weight * view.united, len(labels))
    ids, swaps = dense_ids((view.theirs * len(labels) + view.own)[departed])
    items = sum_by(ids, ratings.weight[departed], len(swaps))
    theirs, own = np.divmod(swaps, len(labels))
    return [
        Departure(
            labels[theirs[at]],
            labels[own[at]],
            int(items[at]),
            float(items[at] / united[theirs[at]]),
        )
        for at in np.argsort(-items, kind="stable")[:most]
    ]


def members(tables: Tables, ratings: Ratings, raters: Sequence[str]) -> list[PanelMember]:
    """Those whom the candidate falls furthest behind come first."""
    n_raters, trios = ratings.n_raters, tables.trios
    rater = np.concatenate(np.divmod(tables.pair, n_raters))
    weight = np.tile(tables.items, 2)
    total = sum_by(rater, weight, n_raters)
    present = total.nonzero()[0]
    with_candidate, with_panel = (
        sum_by(rater, weight * np.append(first.kappa, second.kappa), n_raters)[present]
        / total[present]
        for first, second in [(tables.with_first, tables.with_second), [tables.within_panel] * 2]
    )
    seats = np.tile(trios.unit, 2) * n_raters + np.concatenate(np.divmod(trios.pair, n_raters))
    unit, seated = np.divmod(dense_ids(seats)[1], n_raters)
    items = sum_by(seated, ratings.weight[unit], n_raters)[present].astype(np.int64).tolist()
    names = [raters[at] for at in present.tolist()]
    found = list(map(PanelMember, names, finites(with_candidate), finites(with_panel), items))
    return [found[at] for at in np.argsort((with_candidate - with_panel).round(12), kind="stable")]
