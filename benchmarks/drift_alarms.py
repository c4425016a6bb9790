"""How often the drift checks alarm on a steady feed, and how soon they catch a fall.

python -m benchmarks.drift_alarms
"""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from benchmarks.populations import Population
from kappa_expectations.model.result.drift import Figures
from kappa_expectations.series.track import Point, Track
from kappa_expectations.stats.drift import LEVEL_RUNS, REFERENCE_RUNS

ROWS = (25, 50, 100, 250, 1000)
YEAR, CONFIDENCE = 365, 0.95
STEADY = [
    Population(kappa=kappa, prevalence=prevalence)
    for kappa, prevalence in product((0.6, 0.8), (0.5, 0.1))
]
# How far min_value lies below the true kappa. The nearer it is, the luckier the runs that pass.
HEADROOM = (0.4, 0.2, 0.1, 0.05, 0.0)
_sampler = cache(Population.sampler)


def drawn(population, n_rows, n_days, rng):
    """Each day's figures, or None where it has no value."""
    found = _sampler(population).estimates(n_rows, n_days, rng).each(np.arange(n_days))
    return [
        each.interval
        and Figures.of(each.value, each.interval, each.n_items, each.standard_error, CONFIDENCE)
        for each in found
    ]


class Feed:
    """The product's own track through a series, without its store."""

    def __init__(self, fixed=None, max_drop=0.0, n_tests=1):
        self.fixed, self.max_drop, self.n_tests = fixed, max_drop, n_tests
        self.points, self.reference, self.day = [], None, 0

    def next(self, figures, min_value=-1.0):
        """Whether the day is a sudden fall, and whether it is a slow one."""
        self.day += 1
        if figures is None:
            return False, False
        own = Point(f"{self.day:06}", figures)
        track = Track(self.points[-LEVEL_RUNS:], own, self.reference, self.fixed)
        sudden = track.sudden_fall(self.max_drop, CONFIDENCE, self.n_tests)
        slow = track.slow_fall(self.max_drop, self.n_tests)
        self.reference = track.first
        self.points.append(own._replace(passed=not (sudden or slow or figures.value < min_value)))
        return bool(sudden), bool(slow)


def alarms(days, min_value=-1.0, **rule):
    feed = Feed(**rule)
    return np.array([feed.next(figures, min_value) for figures in days]).T


def sudden_alarms(population, n_rows, rng, n_feeds=100, headroom=0.4, fixed=None):
    """The share of days, in feeds of 60."""
    feeds = (drawn(population, n_rows, 60, rng) for _ in range(n_feeds))
    least = population.kappa - headroom
    return np.mean([alarms(days, least, fixed=fixed)[0][1:] for days in feeds])


def slow_alarms(population, n_rows, rng, n_years, fixed=None):
    """The share of years, each after the days that make the reference."""
    years = (drawn(population, n_rows, REFERENCE_RUNS + YEAR, rng) for _ in range(n_years))
    return np.mean([alarms(days, fixed=fixed)[1][REFERENCE_RUNS:].any() for days in years])


def group_alarms(population, n_rows, n_groups, rng, n_days=90):
    """The share of days on which any of a number of steady groups alarms."""
    groups = (drawn(population, n_rows, n_days, rng) for _ in range(n_groups))
    return np.any([alarms(days, n_tests=n_groups).any(axis=0) for days in groups], axis=0).mean()


def day_caught(kappa_on, rng, n_feeds=200, fixed=None, max_drop=0.0, n_days=60):
    """The median day of the first slow alarm, with 250 rows a day that were steady at 0.8."""
    kappas = [0.8] * REFERENCE_RUNS + [round(kappa_on(day), 6) for day in range(1, n_days + 1)]
    by_day = [drawn(Population(kappa=kappa), 250, n_feeds, rng) for kappa in kappas]
    feeds = zip(*by_day, strict=True)
    slow = (alarms(days, fixed=fixed, max_drop=max_drop)[1][REFERENCE_RUNS:] for days in feeds)
    return np.median([each.argmax() + 1 if each.any() else np.inf for each in slow])


def drop_caught(population, n_rows, fixed, rng, n_feeds=400):
    """The least fall, in steps of 0.01, that is caught on 80% of first days."""
    pasts = [drawn(population, n_rows, 30, rng) for _ in range(n_feeds)]
    pasts = [[Point("", figures, passed=True) for figures in days if figures] for days in pasts]
    for drop in np.arange(0.01, population.kappa - 0.005, 0.01):
        fallen = drawn(replace(population, kappa=population.kappa - drop), n_rows, n_feeds, rng)
        caught = [
            bool(own and Track(past, Point("", own), fixed=fixed).sudden_fall(0, CONFIDENCE))
            for past, own in zip(pasts, fallen, strict=True)
        ]
        if np.mean(caught) >= 0.8:
            return f"{drop:.2f}"
    return "none"


def _row(*cells):
    print("|", " | ".join(f"{c:.1%}" if isinstance(c, float) else f"{c}" for c in cells), "|")


def main():
    rng = np.random.default_rng(0)
    print(f"Sudden false alarms, worst share of days: a number; history at headroom {HEADROOM}")
    for n_rows in ROWS:
        fixed = max(sudden_alarms(each, n_rows, rng, fixed=each.kappa) for each in STEADY)
        past = [max(sudden_alarms(e, n_rows, rng, headroom=h) for e in STEADY) for h in HEADROOM]
        _row(n_rows, fixed, *past)
    print("\nDrop from 0.8 caught 80% of the time: prevalence 50% then 10%, a number then history")
    for n_rows in ROWS:
        feeds = product((0.5, 0.1), (0.8, None))
        _row(n_rows, *(drop_caught(Population(prevalence=p), n_rows, at, rng) for p, at in feeds))
    print("\nSlow false alarms, share of 2,000 years over the steady feeds: a number; history")
    for n_rows in ROWS:
        fixed = [slow_alarms(each, n_rows, rng, 500, each.kappa) for each in STEADY]
        _row(n_rows, np.mean(fixed), np.mean([slow_alarms(e, n_rows, rng, 500) for e in STEADY]))
    print("\nMedian day of the first slow alarm: a number; history; history with max_drop=0.05")
    falls = {
        "0.005 a day": lambda day: 0.8 - 0.005 * day,
        "0.002 a day": lambda day: 0.8 - 0.002 * day,
        "a step of 0.05": lambda day: 0.75,
    }
    for name, kappa_on in falls.items():
        rules = ({"fixed": 0.8}, {}, {"max_drop": 0.05})
        _row(name, *(f"{day_caught(kappa_on, rng, n_days=90, **rule):.0f}" for rule in rules))
    print("\nFalse alarms of groups, worst share of 900 days: 10 groups; 100 groups")
    for n_rows in (10, 30, 100, 1000):
        shares = [
            [[group_alarms(each, n_rows, n_groups, rng) for _ in range(10)] for each in STEADY]
            for n_groups in (10, 100)
        ]
        _row(n_rows, *np.mean(shares, axis=2).max(axis=1))


if __name__ == "__main__":
    main()
