"""Generated populations of raters with a known coefficient, for the simulations to sample."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from kappa_expectations.model.rated import Scale
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.coefficients import COEFFICIENTS
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.planning import resampled
from kappa_expectations.stats.statistic import Statistic

GAP_RATE = 0.3
OVERLOOKED = 0.15
_TRAIT = np.linspace(-6, 6, 601)


@dataclass(frozen=True)
class Population:
    """Raters whose skill is set so that their kappa, under `metric`, is `kappa`.

    `prevalence` is the share of the last label, or of all but the first if `all_rare`. Errors are
    random labels, or `nearby` ones from a noisy view of a normal trait. If `unequal`, the second
    rater gives some of the last label's items the label before it.
    """

    coefficient: str = "cohen_kappa"
    metric: str | None = None
    kappa: float = 0.8
    prevalence: float = 0.5
    n_labels: int = 2
    all_rare: bool = False
    nearby: bool = False
    unequal: bool = False
    n_raters: int = 2
    gaps: bool = False

    def sampler(self) -> "Sampler":
        skill = brentq(lambda skill: self._kappa(self._pairs(skill)) - self.kappa, 0, 0.99999)
        pairs = self._pairs(skill)
        if self.coefficient == "cohen_kappa":
            patterns, chances = list(product(range(self.n_labels), repeat=2)), pairs.ravel()
        else:
            patterns, chances = self._panels(skill)
        label = np.concatenate(patterns)
        scores = self.metric == "interval"
        units = Ratings(
            size=np.array([len(pattern) for pattern in patterns]),
            weight=chances / chances.sum(),
            group=np.zeros(len(patterns), np.int64),
            rater=np.concatenate([np.arange(len(pattern)) for pattern in patterns]),
            label=label.astype(float) if scores else label,
            n_groups=1,
            n_raters=self.n_raters,
            n_labels=None if scores else self.n_labels,
        )
        scale = Scale(range(self.n_labels), np.arange(float(self.n_labels)), fixed=True)
        statistic = Statistic.of(COEFFICIENTS[self.coefficient], self.metric, scale, 0.95, ())
        # Raters with a rare label cannot have an AC1 of 0.6, so AC1 takes kappa's populations.
        truth = _ac1(pairs) if self.coefficient == "gwet_ac" else self.kappa
        return Sampler(units, statistic, truth)

    def _classes(self, skill: float) -> tuple[np.ndarray, np.ndarray]:
        """The share of each kind of item, and the chance of each label for an item of that kind."""
        others, rare = self.n_labels - 1, self.prevalence
        shares = np.append(np.full(others, (1 - rare) / others), rare)
        if self.all_rare:
            shares = np.append(1 - rare, np.full(others, rare / others))
        if not self.nearby:
            return shares, skill * np.eye(self.n_labels) + (1 - skill) * shares
        cuts = ndtri(shares.cumsum()[:-1])
        below = ndtr((cuts - skill * _TRAIT[:, None]) / math.sqrt(1 - skill**2))
        density = np.exp(-(_TRAIT**2) / 2)
        return density / density.sum(), np.diff(below, prepend=0, append=1)

    def _pairs(self, skill: float) -> np.ndarray:
        shares, given = self._classes(skill)
        pairs = given.T @ (shares[:, None] * given)
        if self.unequal:
            pairs[:, -2] += OVERLOOKED * pairs[:, -1]
            pairs[:, -1] *= 1 - OVERLOOKED
        return pairs

    def _panels(self, skill: float) -> tuple[list[tuple[int, ...]], np.ndarray]:
        """Every set of two or more ratings, and its chance."""
        shares, given = self._classes(skill)
        patterns, chances = [], []
        for size in range(2 if self.gaps else self.n_raters, self.n_raters + 1):
            absent = self.n_raters - size
            of_size = math.comb(self.n_raters, size) * (1 - GAP_RATE) ** size * GAP_RATE**absent
            sets = list(combinations_with_replacement(range(self.n_labels), size))
            orders = [
                math.factorial(size) / math.prod(map(math.factorial, Counter(each).values()))
                for each in sets
            ]
            patterns += sets
            chances.append(of_size * (shares @ given[:, sets].prod(axis=2)) * orders)
        return patterns, np.concatenate(chances)

    def _kappa(self, pairs: np.ndarray) -> float:
        rows, columns = pairs.sum(axis=1), pairs.sum(axis=0)
        points = rows.cumsum() - rows / 2 if self.metric == "ordinal" else np.arange(len(rows))
        gap = np.abs(points[:, None] - points)
        distance = {None: gap > 0, "linear": gap}.get(self.metric, gap**2)
        return float(1 - (pairs * distance).sum() / (rows @ distance @ columns))


def _ac1(pairs: np.ndarray) -> float:
    shares = pairs.sum(axis=1)
    chance = shares @ (1 - shares) / (len(shares) - 1)
    return float((pairs.trace() - chance) / (1 - chance))


@dataclass(frozen=True)
class Sampler:
    """`units` has every rating pattern, weighted by its chance."""

    units: Ratings
    statistic: Statistic
    truth: float

    def estimates(self, n_items: int, n_samples: int, rng: np.random.Generator) -> Estimates:
        return self.statistic(resampled(self.units, n_items, n_samples, rng))
