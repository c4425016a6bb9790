"""How many items it takes for the interval to clear a threshold."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import ndtri

from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.estimates import Estimate, Estimates
from kappa_expectations.stats.statistic import Statistic

POWER = 0.8
MOST_ITEMS = 10_000_000
_SIZES = sorted({math.ceil(10 * 1.02**step) for step in range(699)})
# Power rises in steps, so a size counts only if the next ones reach it too.
_IN_A_ROW = 3
_REFINEMENTS = 3


def resampled(pilot: Ratings, n_items: int, n_samples: int, rng: np.random.Generator) -> Ratings:
    """Samples of the pilot's units, drawn by their weights. Each is a group, as a segment is."""
    counts = rng.multinomial(n_items, pilot.weight / pilot.weight.sum(), n_samples)
    sample, unit = counts.nonzero()
    weight = counts[sample, unit].astype(float)
    return replace(pilot.take(unit), weight=weight, group=sample, n_groups=n_samples)


@dataclass(frozen=True)
class Plan:
    """To settle which side of `threshold` a statistic is on, in a share `power` of samples."""

    statistic: Statistic
    threshold: float
    power: float = POWER

    def extrapolated(self, found: Estimate) -> float:
        """From one estimate's margin, which is exact only as the sizes grow."""
        if found.value is None or found.lower is None or found.upper is None:
            return math.inf
        gap = abs(found.value - self.threshold)
        margin = (
            found.value - found.lower if found.value > self.threshold else found.upper - found.value
        )
        if not gap:
            return math.inf
        # A margin shrinks with the root of n, but with n itself while no disagreement is seen.
        if found.value == 1:
            return found.n_items * margin / gap
        error = found.standard_error or margin / ndtri((1 + self.statistic.confidence) / 2)
        return float(found.n_items * (max(margin + ndtri(self.power) * error, 0) / gap) ** 2)

    def approximate(self, pilot: Ratings) -> float:
        """From the interval that a sample of that size has, if it falls just as the pilot does."""
        size = pilot.weight.sum()
        for _ in range(_REFINEMENTS):
            scaled = pilot.weight * min(max(size, _SIZES[0]), MOST_ITEMS) / pilot.weight.sum()
            size = self.extrapolated(self._measured(replace(pilot, weight=scaled))[0])
        return float(size)

    def simulated(self, pilot: Ratings, n_samples: int) -> float:
        """The least size at which samples like the pilot reach the power. Seeded by each size."""
        above = self._measured(pilot).value[0] > self.threshold

        @cache
        def has_power(n_items: int) -> bool:
            samples = resampled(pilot, n_items, n_samples, np.random.default_rng([0, n_items]))
            return self._share_settled(self._measured(samples), above) >= self.power

        def is_enough(at: int) -> bool:
            return at >= 0 and all(map(has_power, _SIZES[at : at + _IN_A_ROW]))

        # The guess is seldom far out, so the search widens from it.
        high = bisect_left(_SIZES, self.approximate(pilot))
        low, stride = high - 1, 1
        while not is_enough(high):
            low, high, stride = high, min(high + stride, len(_SIZES)), 2 * stride
        while is_enough(low):
            low, high, stride = max(low - stride, -1), low, 2 * stride
        least = bisect_left(range(high), True, low + 1, key=is_enough)
        return _SIZES[least] if least < len(_SIZES) else math.inf

    def _measured(self, ratings: Ratings) -> Estimates:
        return replace(self.statistic, thresholds=())(ratings)

    def _share_settled(self, found: Estimates, above: bool) -> float:
        settled = found.lower >= self.threshold if above else found.upper < self.threshold
        return float(settled.mean())
