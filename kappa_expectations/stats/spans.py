"""Span F1: each pair of raters' F1 over the items that both annotated, averaged over the pairs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, combined_ids, pairs_within, sum_by
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats import clusters
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.interval import Disagreement, unseen_weight, with_interval
from kappa_expectations.stats.matching import SpanDistance

# What is left of a pair's spans without an item is rounding error below this share.
_VANISHED = 1e-11


def rating_pairs(ratings: Ratings) -> tuple[Ints, Ints]:
    """The places of every two ratings of one unit."""
    limits.COMPARISONS.enforce(ratings.size @ (ratings.size - 1) / 2)
    batches = [(np.zeros(0, np.int64),) * 2, *pairs_within(ratings.unit)]
    first, second = (np.concatenate(places) for places in zip(*batches, strict=True))
    return first, second


@dataclass(frozen=True)
class _Pairs:
    """An entry for each two ratings of a unit that have any span. `group` has one per pair."""

    ratings: Ratings
    unit: Ints
    pair: Ints
    group: Ints
    agreed: Reals
    marked: Reals

    @classmethod
    def of(cls, ratings: Ratings, distance: Distance) -> "_Pairs":
        assert isinstance(distance, SpanDistance)
        first, second = rating_pairs(ratings)
        n_spans = distance.members.size[ratings.label]
        has_spans = n_spans[first] + n_spans[second] > 0
        first, second = first[has_spans], second[has_spans]
        unit, rater = ratings.unit[first], ratings.rater
        who = [(rater[first], ratings.n_raters), (rater[second], ratings.n_raters)]
        pair, examples = combined_ids([(ratings.group[unit], ratings.n_groups), *who])
        weight = ratings.weighted().weight[unit]
        agreed = 2 * weight * distance.matches(ratings.label[first], ratings.label[second])
        marked = weight * (n_spans[first] + n_spans[second])
        return cls(ratings, unit, pair, ratings.group[unit[examples]], agreed, marked)

    @cached_property
    def totals(self) -> tuple[Reals, Reals]:
        n_pairs = len(self.group)
        return sum_by(self.pair, self.agreed, n_pairs), sum_by(self.pair, self.marked, n_pairs)

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.group, minlength=self.ratings.n_groups)

    @cached_property
    def value(self) -> Reals:
        sums = sum_by(self.group, np.divide(*self.totals), len(self.count))
        return np.where(self.count > 0, sums / np.maximum(self.count, 1), np.nan)

    def moves(self, draw: Ints, owner: Ints, share: Reals) -> Reals:
        """How far its group's value moves without each draw, which takes a `share` of its units."""
        cell, rows = combined_ids([(draw[self.unit], len(owner)), (self.pair, len(self.group))])
        agreed, marked = (each[self.pair[rows]] for each in self.totals)
        agreed_left, marked_left = (
            whole - sum_by(cell, own * share[self.unit], len(rows))
            for whole, own in ((agreed, self.agreed), (marked, self.marked))
        )
        stays, of_cell = marked_left > marked * _VANISHED, draw[self.unit[rows]]
        without = np.where(stays, agreed_left / marked_left, self.value[owner[of_cell]])
        n_left = self.count[owner] - sum_by(of_cell, 1.0 - stays, len(owner))
        change = sum_by(of_cell, without - agreed / marked, len(owner))
        return np.asarray(change / np.maximum(n_left, 1))


class SpanF1:
    """Its error is a jackknife's, as a pair who share one item leave no residual to go by."""

    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        return _Pairs.of(ratings, distance).value

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates:
        assert isinstance(sample, Ratings)
        pairs, weight = _Pairs.of(sample, distance), sample.weight
        # Items in which nobody marked anything are no evidence.
        n_marked = sample.by_group(weight * np.isin(np.arange(len(weight)), pairs.unit))
        one_item = np.minimum(weight, 1)
        moves = pairs.moves(np.arange(len(weight)), sample.group, one_item / weight)
        squares = sample.by_group(weight * (moves / one_item) ** 2)
        ones = np.ones(sample.n_groups)
        missed = Disagreement(
            n_items=sample.items.round(),
            observed=1 - pairs.value,
            expected=ones,
            dd=squares * np.maximum(1 - 1 / n_marked, 0),
            de=0 * ones,
            ee=0 * ones,
            outlying=ones,
            unseen_weight=unseen_weight(sample) * sample.items / n_marked,
        )
        no_spans = pairs.count == 0
        found = with_interval(pairs.value, missed, no_spans, confidence, shrink=1, unbiased=False)
        if sample.cluster is None:
            return found
        drawn = clusters.Clusters.of(sample)
        moves = pairs.moves(drawn.of_unit, drawn.owner, np.ones(len(weight)))
        return clusters.widened(found, moves, drawn, sample.weighted().weight)


def by_span_label(ratings: Ratings, distance: SpanDistance) -> tuple[Ratings, SpanDistance]:
    """A group for each label, with the items where anyone marked it and just its spans."""
    members = distance.members
    unit, label = members.mentions(ratings.unit, ratings.label)
    split, keys = distance.split_by_label()
    copies = ratings.take(unit)
    wanted = copies.label.astype(np.int64) * len(members.labels) + copies.per_rating(label)
    part = np.where(np.isin(wanted, keys), np.searchsorted(keys, wanted) + 1, 0)
    n_groups, n_labels = len(members.labels), len(keys) + 1
    return replace(copies, group=label, label=part, n_groups=n_groups, n_labels=n_labels), split
