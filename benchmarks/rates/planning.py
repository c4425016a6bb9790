"""The true power at the size that items_needed gives, beside that at the textbook's size.

python -m benchmarks.rates.planning
"""

import math

import numpy as np
from scipy.special import ndtri

import kappa_expectations as kx
from benchmarks.rates.panels import EVEN, GRADES, RARE, Panel, row

SAMPLES = 100_000
PLANS = {
    "two even labels": (0.8, 0.7, Panel(EVEN)),
    "two even labels, more headroom": (0.8, 0.6, Panel(EVEN)),
    "one label at 10%": (0.8, 0.7, Panel(RARE)),
    "one label at 2%": (0.9, 0.7, Panel((0.98, 0.02))),
    "three labels at 60%, 30% and 10%": (0.6, 0.4, Panel((0.6, 0.3, 0.1))),
    "five grades, quadratic weights": (0.8, 0.7, Panel(GRADES, metric="quadratic")),
}


def power(panel, kappa, min_value, n_items):
    samples = panel.draw(np.full(SAMPLES, n_items), kappa, np.random.default_rng(1))
    return (panel.statistic(samples).lower >= min_value).mean()


def textbook_size(panel, kappa, min_value):
    population = panel.ratings(panel.chances([[kappa**0.5]]) * 1e6)
    deviation = panel.statistic(population).standard_error[0] * 1e3
    return math.ceil(((ndtri(0.975) + ndtri(0.8)) * deviation / (kappa - min_value)) ** 2)


def main():
    print("Kappa and min_value; the textbook's size and its power; ours and its power")
    for name, (kappa, min_value, panel) in PLANS.items():
        ours = kx.items_needed(
            kappa=kappa, min_value=min_value, prevalence=panel.shares, weights=panel.metric
        )
        sizes = textbook_size(panel, kappa, min_value), ours
        cells = [f"{n:,} ({power(panel, kappa, min_value, n):.1%})" for n in sizes]
        row(name, f"{kappa}, {min_value}", *cells)


if __name__ == "__main__":
    main()
