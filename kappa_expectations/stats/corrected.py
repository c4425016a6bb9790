"""The shape of every chance-corrected coefficient: 1 - observed / expected disagreement."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.chance import ChanceModel, Terms
from kappa_expectations.stats.clusters import jackknifed
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.interval import Disagreement, unseen_weight, with_interval


@dataclass(frozen=True)
class Corrected:
    """`unbiased` says when the variance divides by n - 1, as each coefficient's literature does.

    `without_replacement` draws the two chance ratings as alpha does.
    """

    chance: ChanceModel
    unbiased: Literal["always", "for panels"] = "for panels"
    without_replacement: bool = False

    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        weighted = ratings.weighted()
        return self._values(weighted, self.chance(weighted, distance))

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates:
        assert isinstance(sample, Ratings)
        if sample.cluster is None:
            return self._independent(sample, distance, confidence)[0]
        found, terms = self._independent(sample.unclustered[0], distance, confidence)
        return jackknifed(found, sample, terms, self.chance, distance, self.without_replacement)

    def _independent(
        self, sample: Ratings, distance: Distance, confidence: float
    ) -> tuple[Estimates, Terms]:
        terms = self.chance(sample.weighted(), distance)
        total = sample.by_group(terms.mass)
        lowest, highest = sample.extremes()
        value = self._values(sample, terms)
        found = with_interval(
            np.where(np.isfinite(value), value, np.nan),
            _summarise(sample, terms, total, distance.largest or 1),
            highest == lowest,
            confidence,
            shrink=1 - 1 / total if self.without_replacement else 1,
            unbiased=self.unbiased == "always" or sample.n_raters > 2,
        )
        return found, terms

    def _values(self, ratings: Ratings, terms: Terms) -> Reals:
        partners = ratings.by_group(terms.mass) - int(self.without_replacement)
        expected = ratings.by_group(terms.mass * terms.expected)
        observed = ratings.by_group(terms.mass * terms.observed) * partners
        return np.asarray((expected - observed) / expected)


def _summarise(ratings: Ratings, terms: Terms, total: Reals, largest: float) -> Disagreement:
    group, by_group = ratings.group, ratings.by_group
    share = terms.mass / total[group]
    observed, expected = terms.observed / largest, terms.expected / (total * largest)[group]
    mean_observed, mean_expected = by_group(share * observed), by_group(share * expected)
    d, e = observed - mean_observed[group], expected - mean_expected[group]
    leverage = share * share / ratings.weight
    return Disagreement(
        n_items=ratings.items.round(),
        observed=mean_observed,
        expected=mean_expected,
        dd=by_group(leverage * d * d),
        de=by_group(leverage * d * e),
        ee=by_group(leverage * e * e),
        outlying=terms.outlying / (total * largest),
        unseen_weight=unseen_weight(ratings),
    )
