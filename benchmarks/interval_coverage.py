"""How often the 95% interval misses the true coefficient, on each side.

python -m benchmarks.interval_coverage [--only TEXT] [--worst N]
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.populations import Population, Sampler
from benchmarks.rates.panels import misses

TARGET = 0.035
SIZES = (30, 100, 1000)
# A cell that comes near the target is drawn afresh, so that the worst figures are not just noise.
SAMPLES, SAMPLES_AFRESH, NEAR = 1000, 10_000, 0.03
FAMILIES = {
    "Cohen": ("cohen_kappa", None),
    "Cohen, linear": ("cohen_kappa", "linear"),
    "Cohen, quadratic": ("cohen_kappa", "quadratic"),
    "Fleiss": ("fleiss_kappa", None),
    "alpha, nominal": ("krippendorff_alpha", None),
    "alpha, ordinal": ("krippendorff_alpha", "ordinal"),
    "alpha, interval": ("krippendorff_alpha", "interval"),
    "AC1": ("gwet_ac", None),
}
# With two raters a gap only removes an item, and the sizes count the items that remain.
PANELS = [{"n_raters": 2}] + [{"n_raters": n, "gaps": gaps} for n in (3, 5) for gaps in (0, 1)]
PAIRS = [{"unequal": False}, {"unequal": True}]
SCALES = [(2, False, False), *product((3, 10), (False, True), (False, True))]


def populations(coefficient: str, metric: str | None) -> Iterator[Population]:
    designs = PAIRS if coefficient == "cohen_kappa" else PANELS
    for kappa, prevalence, scale, design in product((0.6, 0.8), (0.5, 0.1, 0.02), SCALES, designs):
        yield Population(coefficient, metric, kappa, prevalence, *scale, **design)


def miss_rates(
    sampler: Sampler, n_items: int, n_samples: int, rng: np.random.Generator
) -> np.ndarray:
    batches = (sampler.estimates(n_items, 500, rng) for _ in range(n_samples // 500))
    return np.mean([misses(found, sampler.truth) for found in batches], axis=0)


def report_misses(name: str, n_worst: int) -> bool:
    rng = np.random.default_rng(list(FAMILIES).index(name))
    first, cells, afresh = [], [], []
    for population in populations(*FAMILIES[name]):
        sampler = population.sampler()
        for n_items in SIZES:
            first.append(miss_rates(sampler, n_items, SAMPLES, rng))
            if first[-1].max() > NEAR:
                cells.append(f"n={n_items} {population}")
                afresh.append(miss_rates(sampler, n_items, SAMPLES_AFRESH, rng))
    rates = np.reshape(afresh, (-1, 2))
    mean, worst = (
        ", ".join(f"{rate:.1%}" for rate in sides)
        for sides in (np.mean(first, axis=0), rates.max(axis=0, initial=0))
    )
    print(f"| {name} | {len(first)} | {mean} | {len(cells)} | {worst} |", flush=True)
    for at in np.argsort(-rates.max(axis=1))[:n_worst]:
        print("   ", rates[at].round(4), cells[at])
    return bool((rates <= TARGET).all())


def report_widths(name: str) -> None:
    population = Population(*FAMILIES[name], kappa=0.6, n_labels=3, nearby=True)
    sampler, rng = population.sampler(), np.random.default_rng(0)
    cells = []
    for n_items in (*SIZES, 10_000, 1_000_000):
        found = sampler.estimates(n_items, 500, rng)
        margins = np.array([found.value - found.lower, found.upper - found.value])
        below, above = np.median(margins, axis=1) / np.median(1.96 * found.standard_error)
        cells.append(f"{below:.2f}, {above:.2f}")
    print(f"| {name} | {' | '.join(cells)} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only coefficients whose name has this text")
    parser.add_argument("--worst", type=int, default=0, help="list this many of the worst cells")
    options = parser.parse_args()
    names = [name for name in FAMILIES if options.only in name]
    print("Cells; mean share too high and too low; cells drawn afresh; the worst of those")
    met = [report_misses(name, options.worst) for name in names]
    print("\nMargins below and above, over 1.96 SE, at n = 30, 100, 1,000, 10,000 and 1,000,000")
    for name in names:
        report_widths(name)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
