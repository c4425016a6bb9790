"""The six intraclass correlations of Shrout and Fleiss (1979), with their F intervals."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import fdtri

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.summing import score_sums
from kappa_expectations.stats.anova import Anova, dispersion, kurtosis_of_items
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import TINY, Estimates, Level
from kappa_expectations.stats.rounding import ROUNDING, is_constant
from kappa_expectations.stats.sampled_raters import end_for_sampled_raters

# For normal scores, a chance disagreement picked in proportion to its size is 3 times the mean.
_UNSEEN_DISAGREEMENT = 3
# Normal scores have a kurtosis of 3, and a sample of them seldom reaches this.
_HEAVY_TAILS = 6
# Variance that rests on fewer items than this proves nothing about the next such item.
_HANDFUL = 2.5


@dataclass(frozen=True)
class Icc:
    """With `raters_sampled`, form 2's interval holds for raters like these, not just for these."""

    form: Literal[1, 2, 3]
    of_mean: bool = False
    raters_sampled: bool = False

    def values(self, ratings: Ratings, distance: Distance) -> Reals:
        anova = Anova.of(score_sums(ratings, complete_items=True))
        return self.at(anova, anova.items)

    def estimates(self, sample: Sample, distance: Distance, confidence: float) -> Estimates:
        sums = score_sums(sample, complete_items=True)
        anova, unanimous = Anova.of(sums), is_constant(sums.low, sums.high)
        value = self.at(anova, anova.items)
        nothing = np.full(len(value), np.nan)
        return Estimates(
            value=np.where(np.isfinite(value) & ~unanimous, value, np.nan),
            standard_error=nothing,
            observed_agreement=nothing,
            expected_agreement=nothing,
            n_items=anova.n.round(),
            unanimous=unanimous,
            bounds=_Bounds(self, anova, value, kurtosis_of_items(sums), dispersion(anova)),
            level=Level.of(confidence),
        )

    def at(self, anova: Anova, items: Reals) -> Reals:
        """The ICC for a given mean square of items; the interval's ends scale that by F."""
        error = anova.within if self.form == 1 else anova.residual
        bias = (anova.raters - anova.residual) / anova.n if self.form == 2 else 0
        variance = items + (bias if self.of_mean else (anova.k - 1) * error + anova.k * bias)
        # A negative variance would turn the worst agreement into a value above 1.
        positive = variance > error * ROUNDING / anova.n
        return np.asarray((items - error) / np.where(positive, variance, np.nan))


@dataclass(frozen=True)
class _Bounds:
    """Where F has no freedom left, or the step up to k raters has no end, nothing is ruled out."""

    icc: Icc
    anova: Anova
    value: Reals
    kurtosis: Reals
    dispersion: Reals

    def lower(self, level: Level) -> Reals:
        lower = self._end(level, -1)
        # With no error seen the F interval is [1, 1], so bound the share of items that could err.
        unseen = 1 - _UNSEEN_DISAGREEMENT * (1 - level.tail ** (1 / self._n_items))
        lower = np.where(self.value == 1, self._stepped_up(np.maximum(unseen, 0)), lower)
        handful = self.kurtosis > np.maximum(self.anova.n / _HANDFUL, _HEAVY_TAILS)
        return np.where(np.isnan(lower), -1, np.where(handful, np.minimum(lower, 0), lower))

    def upper(self, level: Level) -> Reals:
        upper = self._end(level, 1)
        return np.where((self.value == 1) | np.isnan(upper), 1, upper)

    def _end(self, level: Level, side: int) -> Reals:
        anova, tail = self.anova, level.tail
        # Where few items vary, the errors may rest on as few. Far out, F needs normal errors too.
        times = (anova.n - 1) / (self._n_items - 1) * (self.dispersion if level.among else 1)
        freedom = (anova.n - 1) / times
        if self.icc.raters_sampled:
            freedoms = freedom, (anova.n - 1) * (anova.k - 1) / times
            end = self._stepped_up(
                end_for_sampled_raters(anova, self._single, freedoms, tail, side)
            )
        else:
            quantile = fdtri(freedom, self._error_freedom / times, tail if side > 0 else 1 - tail)
            end = self.icc.at(anova, anova.items / quantile)
        return np.where((anova.n < TINY) & bool(level.among), np.nan, end)

    @property
    def _n_items(self) -> Reals:
        """As many normal items would fix the variance between items as well as these do."""
        return np.asarray(self.anova.n * 2 / (2 + np.maximum(self.kurtosis - _HEAVY_TAILS, 0)))

    @property
    def _single(self) -> Reals:
        return Icc(2).at(self.anova, self.anova.items)

    def _stepped_up(self, single: Reals) -> Reals:
        if not self.icc.of_mean:
            return single
        variance = 1 + (self.anova.k - 1) * single
        return np.where(variance > 0, self.anova.k * single / variance, -1)

    @property
    def _error_freedom(self) -> Reals:
        anova, single = self.anova, self._single
        n, k = anova.n, anova.k
        if self.icc.form != 2:
            return np.multiply(n if self.icc.form == 1 else n - 1, k - 1)
        raters = k * single * anova.raters
        residual = (n * (1 + (k - 1) * single) - k * single) * anova.residual
        satterthwaite = (raters + residual) ** 2 / ((n - 1) * raters**2 + residual**2)
        return np.asarray((k - 1) * (n - 1) * satterthwaite)
