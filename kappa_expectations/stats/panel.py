"""A candidate's mean kappa with a panel, beside the panel's own on the same items."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, sum_by
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.clusters import NO_ERROR, Clusters, student
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import Estimates, Level
from kappa_expectations.stats.interval import unseen_weight
from kappa_expectations.stats.trios import Tables, Trios


@dataclass(frozen=True, kw_only=True)
class Standing(Estimates):
    """The candidate's figures. `gap` is its value less the panel's."""

    gap: Estimates

    @property
    def panel_value(self) -> Reals:
        return np.asarray(self.value - self.gap.value)


class _Mean(NamedTuple):
    """Each group's mean kappa, and how far one item of each unit moves it."""

    value: Reals
    influence: Reals


@dataclass(frozen=True)
class AgainstPanel:
    """An estimator. `pairs` are the two raters at a time that the candidate is compared with."""

    candidate: int
    pairs: Ints

    def tables(self, ratings: Ratings, distance: Distance) -> Tables:
        trios = Trios.of(ratings, self.candidate).of_pairs(self.pairs)
        return Tables(trios, ratings.weighted(), distance.symmetric())

    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        tables = self.tables(ratings, distance)
        return tables.mean((tables.with_first.kappa + tables.with_second.kappa) / 2)

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates:
        assert isinstance(sample, Ratings)
        tables = self.tables(sample, distance)
        first, second, panel = tables.with_first, tables.with_second, tables.within_panel
        kappa, influence = (
            (first.kappa + second.kappa) / 2,
            (first.influence + second.influence) / 2,
        )
        own = _mean(tables, kappa, influence)
        gap = _mean(tables, kappa - panel.kappa, influence - panel.influence)
        unseen = tables.effect_of_a_disagreement() * unseen_weight(sample) / sample.items
        lowest, highest = sample.extremes()
        nothing = np.full(sample.n_groups, np.nan)

        def estimated(mean: _Mean, reach: float) -> Estimates:
            bounds = _Margin.of(sample, mean, unseen, own.value, reach)
            value = np.where(lowest == highest, np.nan, mean.value)
            figures = value, bounds.error, nothing, nothing, sample.items.round(), lowest == highest
            return Estimates(*figures, bounds, Level.of(confidence))

        return Standing(**vars(estimated(own, 1)), gap=estimated(gap, 2))


def _mean(tables: Tables, kappa: Reals, influence: Reals) -> _Mean:
    value, ratings = tables.mean(kappa), tables.ratings
    # An item moves its tables' kappas, and also how much each table counts.
    moves = influence + (kappa - value[tables.owner])[tables.of_trio]
    per_unit = sum_by(tables.trios.unit, moves, len(ratings.size))
    return _Mean(value, per_unit / tables.by_group(tables.items)[ratings.group])


@dataclass(frozen=True)
class _Margin:
    """`unseen` is the effect of one disagreement that the sample missed.

    `at_stake` is what would be lost in clusters that it missed, were the candidate guessing there.
    """

    value: Reals
    error: Reals
    count: Reals
    unseen: Reals
    at_stake: Reals | float
    reach: float

    @classmethod
    def of(
        cls, ratings: Ratings, mean: _Mean, unseen: Reals, own: Reals, reach: float
    ) -> "_Margin":
        weight, n = ratings.weighted().weight, ratings.items
        moves = weight * mean.influence
        error = np.sqrt(ratings.by_group(moves**2 / ratings.weight) * n / np.maximum(n - 1, 1))
        plain = cls(mean.value, error, n, unseen, 0, reach)
        if ratings.cluster is None:
            return plain
        clusters = Clusters.of(ratings)
        # To first order, this is how far leaving each cluster out would move the mean.
        rest = clusters.outside(clusters.totals(weight)) / n[clusters.owner]
        left_out = clusters.totals(moves) / rest
        count = clusters.count
        jackknife = np.sqrt(clusters.by_group(left_out**2) * (count - 1) / count)
        return replace(
            plain,
            error=np.fmax(error, jackknife),
            unseen=unseen * np.where(error > NO_ERROR, np.fmax(jackknife / error, 1), 1) ** 2,
            count=np.minimum(clusters.effective_count(weight), n),
            at_stake=np.maximum(own, 0),
        )

    def lower(self, level: Level) -> Reals:
        missed = self.at_stake * (1 - level.tail ** (1 / self.count))
        return np.asarray(
            np.maximum(self.value - np.maximum(self._margin(level), missed), -self.reach)
        )

    def upper(self, level: Level) -> Reals:
        return np.asarray(np.minimum(self.value + self._margin(level), self.reach))

    def _margin(self, level: Level) -> Reals:
        noise = student(self.count, level) * np.hypot(self.error, self.unseen)
        return np.asarray(2 * level.unseen_agreements * self.unseen + noise)
