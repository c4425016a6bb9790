"""The analysis of variance behind the intraclass correlations."""

from dataclasses import dataclass

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.score_sums import ITEM, SPREAD, SQUARES, TOTAL, ScoreSums
from kappa_expectations.stats.rounding import ROUNDING, rounding_error

_GROUPS_FOR_A_MEDIAN = 10
_MEDIAN_NORMAL_SQUARE = 0.455
_MOST_DISPERSION = 4


@dataclass(frozen=True)
class Anova:
    """The mean squares of n items scored by k raters."""

    n: Reals
    k: int
    items: Reals
    raters: Reals
    residual: Reals

    @classmethod
    def of(cls, sums: ScoreSums) -> "Anova":
        n, k = sums.products[:, ITEM, ITEM], sums.centres.shape[1]
        squared_totals = sums.products[:, TOTAL, TOTAL]
        items = _difference(squared_totals, sums.products[:, ITEM, TOTAL] ** 2 / n) / k
        within = sums.products[:, ITEM, SPREAD] * (k - 1) / (2 * k)
        centred_means = sums.rater_totals / n[:, None]
        residual = _difference(within, n * _squared_deviations(centred_means))
        raters = n * _squared_deviations(centred_means + (sums.centres - sums.centres[:, :1]))
        # 0.1 + 0.2 and 0.3 + 0 are one total, and what floats leave between them is no variance.
        items = np.where(items > n * rounding_error(sums.low, sums.high) ** 2, items, items * 0)
        return cls(n, k, items / (n - 1), raters / (k - 1), residual / ((n - 1) * (k - 1)))

    @property
    def within(self) -> Reals:
        return np.asarray((self.raters + (self.n - 1) * self.residual) / self.n)


def kurtosis_of_items(sums: ScoreSums) -> Reals:
    """Of the items' totals: 3 if they are normal, and about n / m if only m of n items vary."""
    n, k = sums.products[:, ITEM, ITEM], sums.centres.shape[1]
    mean = sums.products[:, ITEM, TOTAL] / n
    # An item's squared deviation from the mean total is a weighted sum of its features.
    square = np.zeros((len(n), 5))
    square[:, SQUARES], square[:, SPREAD] = k, (1 - k) / 2
    square[:, TOTAL], square[:, ITEM] = -2 * mean, mean**2
    square /= np.einsum("gi,gi->g", square, sums.products[:, ITEM])[:, None]
    kurtosis = n * np.einsum("gi,gij,gj->g", square, sums.products, square)
    return np.asarray(np.minimum(np.nan_to_num(kurtosis), n))


def dispersion(anova: Anova) -> Reals:
    """How many times more F varies from group to group than it would with normal errors.

    Occasional gross errors, as on a rating scale, make it two or three. Medians ignore bad groups.
    """
    ratio = np.log(anova.items / anova.residual)
    known = ~np.isnan(ratio)
    if known.sum() < _GROUPS_FOR_A_MEDIAN:
        return np.ones(len(ratio))
    variance = 2 / (anova.n - 1) * anova.k / (anova.k - 1)
    squares = ((ratio - np.median(ratio[known])) ** 2 / variance)[known]
    found = np.median(np.nan_to_num(squares, nan=np.inf)) / _MEDIAN_NORMAL_SQUARE
    # A median of few groups may be low by luck.
    found *= 1 + 1 / np.sqrt(known.sum())
    return np.full(len(ratio), np.clip(found, 1, _MOST_DISPERSION))


def _squared_deviations(means: Reals) -> Reals:
    offsets = means - means[:, :1]
    deviations = offsets - offsets.sum(axis=1, keepdims=True) / means.shape[1]
    return np.asarray((deviations**2).sum(axis=1))


def _difference(whole: Reals, part: Reals) -> Reals:
    return np.where(whole - part > whole * ROUNDING, whole - part, whole * 0)
