"""How often the interval misses when items come in clusters, or with sampling weights.

python -m benchmarks.rates.clusters
"""

from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.rates.panels import (
    EVEN,
    GRADES,
    RARE,
    Panel,
    as_population,
    in_clusters,
    lognormal_sizes,
    misses,
    row,
)

SAMPLES = 2000
THREE = (0.6, 0.3, 0.1)
PAIRS = [Panel(EVEN), Panel(RARE)]
OTHERS = {
    "Cohen, quadratic": Panel(GRADES, metric="quadratic"),
    "Scott": Panel(RARE, coefficient="scott_pi"),
    "Fleiss, three raters with gaps": Panel(RARE, 3, 0.2, "fleiss_kappa"),
    "Conger, three raters with gaps": Panel(RARE, 3, 0.2, "conger_kappa"),
    "alpha, three raters with gaps": Panel(RARE, 3, 0.2, "krippendorff_alpha"),
    **{
        f"alpha, {level}": Panel(THREE, 2, 0, "krippendorff_alpha", level)
        for level in ("ordinal", "interval", "ratio")
    },
    "AC1": Panel(THREE, coefficient="gwet_ac"),
    "Brennan and Prediger": Panel(THREE, coefficient="brennan_prediger"),
    "percent agreement": Panel(THREE, coefficient="percent_agreement"),
}
EFFECTS = {
    "none": lambda n, rng: np.full(n, 0.75),
    "each cluster's kappa from Beta(3, 1)": lambda n, rng: rng.beta(3, 1, n),
    "each cluster's prevalence varies too": lambda n, rng: rng.beta(3, 1, n),
    "a tenth of the clusters at kappa 0": lambda n, rng: 0.85 * (rng.random(n) > 0.1),
    "a cluster is copies of one item": lambda n, rng: np.full(n, 0.75),
}


def clustered(panel, effect, n_clusters, size, rng, n_samples=SAMPLES):
    """With a `size` of None, sizes are lognormal with a median of 20."""
    n = n_samples * n_clusters
    sizes = np.full(n, size) if size else lognormal_sizes(20, n, rng)
    shares = rng.dirichlet(5 * np.array(panel.shares), n) if "prevalence" in effect else None
    chances = panel.chances(np.sqrt(EFFECTS[effect](n, rng))[:, None], shares)
    if "copies" in effect:
        counts = rng.multinomial(1, chances) * sizes[:, None]
    else:
        counts = rng.multinomial(sizes, chances)
    return in_clusters(panel.ratings(counts), n_clusters)


def cluster_misses(panel, ratings):
    """Of the plain interval, and of that with `cluster_by`."""
    truth = panel.statistic(as_population(ratings)).value[0]
    return [
        misses(panel.statistic(each), truth) for each in (replace(ratings, cluster=None), ratings)
    ]


# How thinly each pattern is sampled, and in which of five strata that are sampled unequally.
SCHEMES = {
    "the first rater's rare label sampled 10 times as heavily": lambda first: 1 + 9 * (first == 0),
    "five strata with weights 1 to 16, agreement lower where they are high": lambda _: (
        2.0 ** np.arange(5)[:, None]
    ),
    "5% of the items with 20 times the weight, and lower agreement": lambda _: np.array(
        [[1]] * 4 + [[20]]
    ),
}
_STRATA = np.array([0.3, 0.25, 0.25, 0.15, 0.05])


def audited(panel, scheme, n_items, rng, n_clusters=1, n_samples=SAMPLES):
    """Any clusters differ in kappa."""
    weight = SCHEMES[scheme](panel.patterns[:, 0]) * np.ones((5, len(panel.patterns)))
    n = n_samples * n_clusters
    effect = rng.beta(6, 1, (n, 1)) if n_clusters > 1 else np.ones((1, 1))
    kappa = effect * np.linspace(0.9, 0.6, 5)
    chances = panel.chances(np.sqrt(kappa).reshape(-1, 1)).reshape(len(kappa), 5, -1)
    sampled = (chances * _STRATA[:, None] / (weight / weight.mean(1, keepdims=True))).reshape(
        len(kappa), -1
    )
    counts = rng.multinomial(n_items // n_clusters, sampled / sampled.sum(1, keepdims=True), n)
    counts = counts.reshape(n * 5, -1)
    ratings = panel.ratings(counts)
    sampling = weight[ratings.group % 5, counts.nonzero()[1]]
    ratings = in_clusters(
        replace(ratings, group=ratings.group // 5, n_groups=n, sampling=sampling), n_clusters
    )
    return ratings if n_clusters > 1 else replace(ratings, cluster=None)


def audit_misses(panel, ratings):
    return misses(panel.statistic(ratings), panel.statistic(as_population(ratings)).value[0])


def main():
    rng = np.random.default_rng(0)
    print("Clusters, worst misses of Cohen's kappa: without and with cluster_by")
    for effect in EFFECTS:
        cells = product(PAIRS, (5, 10, 30, 100), (20, 100, None))
        rates = [cluster_misses(p, clustered(p, effect, n, size, rng)) for p, n, size in cells]
        row(effect, *np.max(rates, axis=0))
    print("\nSampling weights, worst misses of Cohen's kappa at 50, 200 and 1,000 items")
    for scheme in SCHEMES:
        rates = [
            [audit_misses(p, audited(p, scheme, n, rng)) for n in (50, 200, 1000)] for p in PAIRS
        ]
        row(scheme, *np.max(rates, axis=0))
    print("\nWorst misses: with clusters, with weights, with both")
    for name, panel in {"Cohen": Panel(RARE), **OTHERS}.items():
        cells = product(list(EFFECTS)[1:4], (30, 100))
        clusters = [cluster_misses(panel, clustered(panel, *cell, 20, rng))[1] for cell in cells]
        weights = [
            audit_misses(panel, audited(panel, s, n, rng)) for s in SCHEMES for n in (50, 500)
        ]
        both = [audit_misses(panel, audited(panel, s, 600, rng, 20, 1000)) for s in SCHEMES]
        row(name, *(np.max(rates, axis=0) for rates in (clusters, weights, both)))


if __name__ == "__main__":
    main()
