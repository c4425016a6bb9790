"""A coefficient for each label: against the rest, present or absent, or on its own spans."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.model.compound import Members, compounds
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.result.spans import SpanFigures, SpanLabelFigures
from kappa_expectations.model.values import Label
from kappa_expectations.stats.matching import SpanDistance
from kappa_expectations.stats.regrouping import by_label
from kappa_expectations.stats.spans import by_span_label, rating_pairs
from kappa_expectations.stats.statistic import Statistic

_MOST_LABELS = 200


def each_label(
    ratings: Ratings, scale: Sequence[Label], statistic: Statistic
) -> tuple[Sequence[Label], Ratings, Statistic]:
    """The labels (of sets and spans, those inside them), a group each, and its measure."""
    if isinstance(statistic.distance, SpanDistance):
        sample, distance = by_span_label(ratings, statistic.distance)
        return distance.members.labels, sample, replace(statistic, distance=distance)
    members = Members.of(sets) if (sets := compounds(scale)) else None
    keep_raters = statistic.coefficient.tells_raters_apart
    sample = by_label(ratings, keep_raters=keep_raters, members=members)
    return members.labels if members else scale, sample, statistic.unweighted()


def span_figures(
    ratings: Ratings, scale: Sequence[Label], statistic: Statistic
) -> SpanFigures | None:
    if not isinstance(distance := statistic.distance, SpanDistance):
        return None
    first, second = rating_pairs(ratings)
    counts = distance.differences(ratings.label[first], ratings.label[second])
    matched, boundary, label, missed = map(round, counts @ ratings.weight[ratings.unit[first]])
    labels, sample, on_each = each_label(ratings, scale, statistic)
    estimates = on_each(sample)
    worst = np.argsort(estimates.value.round(12), kind="stable")[:_MOST_LABELS].tolist()
    per_label = [
        SpanLabelFigures(each.value, each.interval, each.n_items, labels[at])
        for at, each in zip(worst, estimates.each(worst), strict=True)
    ]
    match = "overlap" if distance.by_overlap else "exact"
    return SpanFigures(match, matched, boundary, label, missed, per_label)
