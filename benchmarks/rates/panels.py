"""Generated panels, drawn as counts of rating patterns so that thousands of samples are quick."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from kappa_expectations.model.rated import Scale
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.coefficients import COEFFICIENTS
from kappa_expectations.stats.statistic import Statistic

EVEN, RARE, FIVE = (0.5, 0.5), (0.9, 0.1), (0.2,) * 5
GRADES = (0.1, 0.2, 0.4, 0.2, 0.1)


@dataclass(frozen=True)
class Panel:
    """A rater gives an item's true label as often as their skill says, and otherwise guesses.

    Two raters' kappa is then the product of their skills. `gaps` is the share of ratings missing.
    """

    shares: tuple[float, ...] = EVEN
    n_raters: int = 2
    gaps: float = 0.0
    coefficient: str = "cohen_kappa"
    metric: str | None = None

    @cached_property
    def statistic(self):
        n_labels = len(self.shares)
        scale = Scale(range(n_labels), np.arange(float(n_labels)), fixed=True)
        return Statistic.of(COEFFICIENTS[self.coefficient], self.metric, scale, 0.95, ())

    @cached_property
    def patterns(self):
        """A row for each way to rate an item, with -1 for a gap."""
        labels = range(-1 if self.gaps else 0, len(self.shares))
        grid = np.array(list(product(labels, repeat=self.n_raters)))
        return grid[(grid >= 0).sum(axis=1) >= 2]

    def chances(self, skill, shares=None):
        """Of each pattern, in cells with a row each of the raters' `skill` and of `shares`."""
        shares = np.atleast_2d(self.shares if shares is None else shares)
        skill = np.broadcast_to(skill, (len(skill), self.n_raters))
        total = 0
        for truth in range(len(self.shares)):
            chance = shares[:, [truth]]
            for own, label in zip(skill.T[:, :, None], self.patterns.T, strict=True):
                given = own * (label == truth) + (1 - own) * shares[:, label]
                chance = chance * np.where(label < 0, self.gaps, (1 - self.gaps) * given)
            total = total + chance
        return total / total.sum(axis=1, keepdims=True)

    def ratings(self, counts):
        """From a row of counts for each group."""
        group, pattern = counts.nonzero()
        grid, scores = (
            self.patterns[pattern],
            self.metric == "interval" or "icc" in self.coefficient,
        )
        return Ratings(
            size=(grid >= 0).sum(axis=1),
            weight=counts[group, pattern].astype(float),
            group=group,
            rater=(grid >= 0).nonzero()[1],
            label=grid[grid >= 0].astype(float if scores else int),
            n_groups=len(counts),
            n_raters=self.n_raters,
            n_labels=None if scores else len(self.shares),
        )

    def draw(self, sizes, kappa, rng):
        """A group for each size, of raters alike in skill."""
        skill = np.sqrt(np.atleast_1d(kappa))[:, None]
        return self.ratings(rng.multinomial(sizes, self.chances(skill)))


def in_clusters(ratings, n_clusters):
    """Each run of this many groups becomes one sample, of which they are the clusters."""
    sample, cluster = np.divmod(ratings.group, n_clusters)
    return replace(ratings, group=sample, cluster=cluster, n_groups=ratings.n_groups // n_clusters)


def as_population(ratings):
    """Thousands of samples together fix the true value far more closely than any one of them."""
    return replace(ratings, group=ratings.group * 0, n_groups=1, cluster=None)


def lognormal_sizes(median, count, rng):
    return np.ceil(median * rng.lognormal(0, 1, count)).astype(int)


def misses(found, truth):
    """The shares of intervals wholly above and wholly below the truth. Undefined is no miss."""
    return np.array([(found.lower > truth).mean(), (found.upper < truth).mean()])


def row(*cells):
    """A line of a Markdown table. An array is a list of shares."""
    shown = [
        cell if isinstance(cell, str) else ", ".join(f"{share:.1%}" for share in np.ravel(cell))
        for cell in cells
    ]
    print(f"| {' | '.join(shown)} |", flush=True)
