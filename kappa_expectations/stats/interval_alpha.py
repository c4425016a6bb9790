"""Krippendorff's alpha at the interval level, from sums of scores."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.score_sums import ITEM, SIZE, SPREAD, SQUARES, TOTAL, ScoreSums
from kappa_expectations.model.summing import score_sums
from kappa_expectations.stats import chance
from kappa_expectations.stats.corrected import Corrected
from kappa_expectations.stats.distances import NOMINAL, Distance
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.interval import Disagreement, with_interval
from kappa_expectations.stats.rounding import is_constant

# Sums forget which items were drawn together, or more thinly than others.
_ITEM_BY_ITEM = Corrected(chance.squared_gaps, without_replacement=True)


class IntervalAlpha:
    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        if ratings.sampling is not None:
            return _ITEM_BY_ITEM.values(ratings, distance)
        return _values(score_sums(ratings, complete_items=False))

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates:
        if isinstance(sample, Ratings) and sample.is_drawn_unevenly:
            return _ITEM_BY_ITEM.estimates(_from_0_to_1(sample), NOMINAL, confidence)
        sums = score_sums(sample, complete_items=False)
        unanimous = is_constant(sums.low, sums.high)
        return with_interval(
            np.where(unanimous, np.nan, _values(sums)),
            _summarise(sums),
            unanimous,
            confidence,
            shrink=1 - 1 / sums.products[:, ITEM, SIZE],
            unbiased=sample.n_raters > 2,
        )


def _from_0_to_1(ratings: Ratings) -> Ratings:
    low, high = ratings.extremes()
    span = np.where(is_constant(low, high), np.inf, high - low)
    group = ratings.per_rating(ratings.group)
    return replace(ratings, label=(ratings.label - low[group]) / span[group])


def _moments(sums: ScoreSums) -> tuple[Reals, Reals, Reals, Reals]:
    """The number of scores, their mean and variance, and the observed disagreement."""
    totals = sums.products[:, ITEM]
    count = totals[:, SIZE]
    mean = totals[:, TOTAL] / count
    return count, mean, totals[:, SQUARES] / count - mean**2, totals[:, SPREAD] / count


def _values(sums: ScoreSums) -> Reals:
    count, _, variance, observed = _moments(sums)
    return np.asarray(1 - (count - 1) * observed / (2 * count * variance))


def _summarise(sums: ScoreSums) -> Disagreement:
    count, mean, variance, observed = _moments(sums)
    largest = (sums.high - sums.low) ** 2
    # An item's deviations in d and in e are each a weighted sum of its features.
    d, e = np.zeros((2, len(count), 5))
    d[:, SIZE], d[:, SPREAD] = -observed, 1
    e[:, SIZE], e[:, TOTAL], e[:, SQUARES] = mean**2 - variance, -2 * mean, 1

    def covariance(left: Reals, right: Reals) -> Reals:
        summed: Reals = np.einsum("gi,gij,gj->g", left, sums.products, right)
        return np.asarray(summed / (count * largest) ** 2)

    middle = sums.centres[:, 0] + mean
    farthest = np.maximum(sums.high - middle, middle - sums.low)
    return Disagreement(
        n_items=sums.products[:, ITEM, ITEM].round(),
        observed=observed / largest,
        expected=2 * variance / largest,
        dd=covariance(d, d),
        de=covariance(d, e),
        ee=covariance(e, e),
        outlying=(farthest**2 + variance) / largest,
    )
