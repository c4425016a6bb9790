"""How often the interval of a candidate's gap misses, and how often the candidate passes.

python -m benchmarks.rates.candidate
"""

from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.rates.panels import EVEN, RARE, Panel, as_population, in_clusters, misses, row
from kappa_expectations.stats.panel import AgainstPanel

SAMPLES = 2000
THREE = (0.6, 0.3, 0.1)
# The last rater is the candidate.
PANELS = [
    *(Panel(shares, n_raters) for shares in (EVEN, RARE) for n_raters in (3, 4)),
    Panel(EVEN, 4, 0.15),
    Panel(THREE, 3, metric="linear"),
    Panel(THREE, 3, metric="quadratic"),
]


def standing(panel, ratings):
    """On the items that the candidate and two others rated."""
    k = panel.n_raters
    pairs = np.array([first * k + second for second in range(k - 1) for first in range(second)])
    usable = (ratings.size > 2) & (ratings.by_unit((ratings.rater == k - 1) * 1) > 0)
    statistic = replace(panel.statistic, estimator=AgainstPanel(k - 1, pairs))
    return statistic(ratings.take(usable.nonzero()[0]))


def skills(panel, kappa, gap):
    """A row for each of the panel's kappas and each gap."""
    kappa, gap = np.broadcast_arrays(np.atleast_1d(kappa), gap)
    own = np.maximum(kappa + gap, 0) / kappa**0.5
    return np.column_stack([*[kappa**0.5] * (panel.n_raters - 1), own])


def plain(panel, kappa, gap, n_items, rng):
    chances = panel.chances(skills(panel, kappa, gap))[0]
    return panel.ratings(rng.multinomial(n_items, chances, SAMPLES))


def hard_items(panel, kappa, gap, n_items, rng):
    """On a fifth of the items everyone is worse, and the candidate by three times `gap` more."""
    chances = [0.8, 0.2] @ panel.chances(skills(panel, [kappa, 0.4], [0, 3 * gap]))
    return panel.ratings(rng.multinomial(n_items, chances, SAMPLES))


def clustered(panel, kappa, gap, n_items, rng):
    """Clusters of 10 items. The candidate guesses in as many of them as make the gap."""
    n_clusters = n_items // 10
    guesses = rng.random(SAMPLES * n_clusters) < -gap / kappa
    chances = panel.chances(skills(panel, kappa, np.array([0, -kappa])))[guesses * 1]
    return in_clusters(panel.ratings(rng.multinomial(10, chances)), n_clusters)


def audited(panel, kappa, gap, n_items, rng):
    """Items that the candidate gave the first label are sampled a fifth as heavily."""
    weight = np.where(panel.patterns[:, -1] == 0, 5.0, 1)
    chances = panel.chances(skills(panel, kappa, gap))[0] / weight
    counts = rng.multinomial(n_items, chances / chances.sum(), SAMPLES)
    return replace(panel.ratings(counts), sampling=weight[counts.nonzero()[1]])


def audited_clusters(panel, kappa, gap, n_items, rng):
    """Clusters as above, of which every other one has five times the weight."""
    ratings = clustered(panel, kappa, gap, n_items, rng)
    return replace(ratings, sampling=1.0 + 4 * (ratings.cluster % 2))


def miss_rates(panel, ratings):
    """Of the gap, and of the candidate's own value."""
    found, truth = standing(panel, ratings), standing(panel, as_population(ratings))
    return misses(found.gap, truth.gap.value[0]), misses(found, truth.value[0])


def pass_rate(panel, ratings):
    found = standing(panel, ratings)
    return ((found.gap.lower > -0.1) & (found.lower > 0)).mean()


def main():
    rng = np.random.default_rng(0)
    print("Cells; mean and worst misses of the gap; worst misses of the candidate's value")
    for draw in (plain, hard_items, clustered, audited, audited_clusters):
        sizes = (100, 400) if "cluster" in draw.__name__ else (30, 100, 400)
        panels = PANELS[::2] if "cluster" in draw.__name__ else PANELS
        cells = list(product(panels, (0.6, 0.9), (0, -0.1), sizes))
        rates = np.array([miss_rates(cell[0], draw(*cell, rng)) for cell in cells])
        row(draw.__name__, str(len(cells)), rates[:, 0].mean(axis=0), *rates.max(axis=0))
    print("\nPassed beside three raters at 0.7, on 100, 300 and 1,000 items")
    panel = Panel(EVEN, 4)
    for gap in (0, -0.05, -0.1):
        rates = (pass_rate(panel, plain(panel, 0.7, gap, n, rng)) for n in (100, 300, 1000))
        row(f"a gap of {gap}", *rates)


if __name__ == "__main__":
    main()
