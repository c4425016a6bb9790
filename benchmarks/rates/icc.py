"""How often the intervals of the ICC miss, for these raters and for raters like them.

python -m benchmarks.rates.icc
"""

from itertools import product

import numpy as np

from benchmarks.rates.panels import GRADES, Panel, misses, row
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.coefficients import COEFFICIENTS
from kappa_expectations.stats.statistic import Statistic

# Items, and samples of them.
SIZES = ((30, 10_000), (100, 5000), (1000, 1000))


def measured(scores, coefficient, raters_sampled=False):
    """`scores` is samples by items by raters."""
    n_samples, n_items, n_raters = scores.shape
    n_units = n_samples * n_items
    ratings = Ratings(
        size=np.full(n_units, n_raters),
        weight=np.ones(n_units),
        group=np.arange(n_samples).repeat(n_items),
        rater=np.tile(np.arange(n_raters), n_units),
        label=scores.ravel(),
        n_groups=n_samples,
        n_raters=n_raters,
        n_labels=None,
    )
    statistic = Statistic.of(
        COEFFICIENTS[coefficient], None, Scale([]), 0.95, (), raters_sampled=raters_sampled
    )
    return statistic(ratings)


def normal_scores(truth, shape, rng, levels=0.0, new_raters=False):
    """The raters' own levels make this share of the error. `new_raters` come with each sample."""
    n_samples, n_items, n_raters = shape
    spaced = np.arange(n_raters) / np.arange(n_raters).std(ddof=1)
    level = rng.normal(size=(n_samples, 1, n_raters)) if new_raters else spaced
    error = levels**0.5 * level + rng.normal(0, (1 - levels) ** 0.5, shape)
    return rng.normal(0, truth**0.5, (n_samples, n_items, 1)) + (1 - truth) ** 0.5 * error


def worst_misses(n_items, n_samples, rng):
    rates = {}
    for truth, n_raters, levels in product((0.6, 0.8), (2, 3, 5), (0, 0.2, 0.5)):
        shape = n_samples, n_items, n_raters
        these = normal_scores(truth, shape, rng, levels)
        found = {"`icc2`, for these raters": measured(these, "icc2")}
        if levels:
            others = normal_scores(truth, shape, rng, levels, new_raters=True)
            found["`icc2`, misread as for raters like these"] = measured(others, "icc2")
            found["`icc2` with `raters_sampled`"] = measured(others, "icc2", raters_sampled=True)
        else:
            found = {f"`{form}`": measured(these, form) for form in ("icc1", "icc3")} | found
        for name, estimates in found.items():
            rates[name] = np.maximum(rates.get(name, 0), misses(estimates, truth))
    return rates


def mostly_zero(share, rng, n_samples=5000):
    """200 items, of which this share have scores that vary, with an ICC of 0.8."""
    scores = normal_scores(0.8, (n_samples, 200, 2), rng)
    return scores * (rng.random((n_samples, 200, 1)) < share)


def main():
    rng = np.random.default_rng(0)
    print("Normal scores: worst misses at 30, 100 and 1,000 items")
    columns = [worst_misses(*size, rng) for size in SIZES]
    for name in columns[0]:
        row(name, *(column[name] for column in columns))
    print("\nMisses when only 1%, 5% and 20% of 200 items are not 0")
    row("`icc3`", *(misses(measured(mostly_zero(s, rng), "icc3"), 0.8) for s in (0.01, 0.05, 0.2)))
    print("\nMisses on 100 items of five grades, where raters sometimes guess")
    for coefficient, metric in (("icc3", None), ("krippendorff_alpha", "interval")):
        panel = Panel(GRADES, coefficient=coefficient, metric=metric)
        grades = panel.draw(np.full(10_000, 100), 0.7, np.random.default_rng(0))
        row(coefficient, misses(panel.statistic(grades), 0.7))
    print("\nMedian lower end with raters_sampled, at 0.8 on 100 items: 2, 3, 5 and 10 raters")
    panels = (normal_scores(0.8, (1000, 100, k), rng, 0.2, True) for k in (2, 3, 5, 10))
    print(*(f"{np.median(measured(each, 'icc2', True).lower):.2f}" for each in panels))


if __name__ == "__main__":
    main()
