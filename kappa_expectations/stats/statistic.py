"""A coefficient with its distances and confidence level, ready to be applied to any sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Sample, Scale
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.coefficients import Coefficient, Estimator
from kappa_expectations.stats.distances import NOMINAL, Distance
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.icc import Icc
from kappa_expectations.stats.interval_alpha import IntervalAlpha
from kappa_expectations.stats.metrics import distance_for

# Floats are good to about 1e-15 here, so beyond this gap they decide a comparison correctly.
_NEAR = 1e-9
_MOST_EXACT_RATINGS = 200_000
_LARGE_CLUSTER = 20


@dataclass(frozen=True)
class Statistic:
    """Values within rounding error of one of the `thresholds` are recomputed in fractions."""

    estimator: Estimator
    distance: Distance
    confidence: float
    coefficient: Coefficient
    thresholds: Sequence[float]

    @classmethod
    def of(
        cls,
        coefficient: Coefficient,
        metric: str | Sequence[Sequence[float]] | None,
        scale: Scale,
        confidence: float,
        thresholds: Sequence[float],
        *,
        raters_sampled: bool = False,
    ) -> "Statistic":
        """`metric` is the value of `weights`, `level` or `span_match`."""
        estimator = IntervalAlpha() if metric == "interval" else coefficient.estimator
        if isinstance(estimator, Icc):
            estimator = replace(estimator, raters_sampled=raters_sampled)
        return cls(estimator, distance_for(metric, scale), confidence, coefficient, thresholds)

    def unweighted(self) -> "Statistic":
        return replace(self, distance=NOMINAL)

    def __call__(self, sample: Sample) -> Estimates:
        if isinstance(sample, Ratings):
            if not len(sample.size):
                return Estimates.undefined(sample.n_groups)
            # Small clusters have too few alike units for merging them to pay.
            if sample.cluster is None or len(sample.size) > _LARGE_CLUSTER * sample.cluster.max():
                sample = sample.compressed(keep_raters=self.coefficient.tells_raters_apart)
        with np.errstate(all="ignore"):
            found = self.estimator.estimates(sample, self.distance, self.confidence)
            value = self._exact_near_thresholds(sample, found.value)
        return replace(found, value=value)

    def _exact_near_thresholds(self, sample: Sample, value: Reals) -> Reals:
        near = np.zeros(len(value), bool)
        for threshold in self.thresholds:
            near |= np.abs(value - threshold) < _NEAR
        # A value of exactly 1 comes from no disagreement at all, which floats get right.
        near &= value != 1
        if not near.any():
            return value
        value = value.copy()
        if isinstance(sample, Ratings):
            patterns = sample if sample.cluster is None else sample.unclustered[0]
            close = patterns.take(near[patterns.group].nonzero()[0])
            if len(close.label) <= _MOST_EXACT_RATINGS:
                group = (near.cumsum() - 1)[close.group]
                close = replace(close, group=group, n_groups=int(near.sum()))
                value[near] = self.estimator.values(close.exact(), self.distance.exact())
                return value
        value[near] = value[near].round(12)
        return value
