"""Whether a coefficient has fallen by more than sampling noise: at once, or little by little.

Runs come oldest first. Testing `n_tests` groups shares one test's false alarms between them.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

from kappa_expectations.model.result.drift import Figures

BASELINE_RUNS = 30
REFERENCE_RUNS = 30
LEVEL_RUNS = 100
_DECAY = 0.8
_LEVEL_SIGMAS = 4
_LEVEL_TAIL = NormalDist().cdf(-_LEVEL_SIGMAS)


class Baseline(NamedTuple):
    """`margin` is how far below `value` the baseline's own interval reaches."""

    value: float
    margin: float = 0.0
    runs: int = 0


class Level(NamedTuple):
    value: float
    error: float = 0.0


def pooled(runs: Sequence[Figures]) -> Baseline:
    """The mean of the latest runs, in which each counts for its items."""
    runs = runs[-BASELINE_RUNS:]
    total = sum(run.n_items for run in runs)
    value = sum(run.value * run.n_items for run in runs) / total
    margin = math.hypot(*((run.value - run.lower) * run.n_items for run in runs)) / total
    return Baseline(value, margin, len(runs))


def proven_drop(
    baseline: Baseline, value: float, upper: float, confidence: float = 0.95, n_tests: int = 1
) -> float:
    """The lower confidence limit of baseline - value, from the two intervals' facing margins."""
    tail = (1 - confidence) / 2
    stretch = _sigmas(tail / n_tests) / _sigmas(tail)
    return baseline.value - value - stretch * math.hypot(upper - value, baseline.margin)


def mean_level(runs: Sequence[Figures]) -> Level:
    return _mean(runs, decay=1)


def moving_level(runs: Sequence[Figures]) -> Level:
    """An exponentially weighted moving average (Roberts 1959), in which items count too."""
    return _mean(runs[-LEVEL_RUNS:], _DECAY)


def proven_drift(reference: Level, level: Level, n_tests: int = 1) -> float:
    noise = math.hypot(level.error, reference.error)
    return reference.value - level.value - _sigmas(_LEVEL_TAIL / n_tests) * noise


def is_far_below(run: Figures, level: Level) -> bool:
    return level.value - run.value > _LEVEL_SIGMAS * math.hypot(run.error, level.error)


def onset(runs: Sequence[Figures], before: float, now: float) -> int:
    """The start of the last stretch that is most clearly nearer to `now` than to `before`."""
    middle = (before + now) / 2
    # One earlier run that was far lower does not make a stretch.
    lacks = list(accumulate((middle - max(run.value, now)) * run.n_items for run in reversed(runs)))
    return len(runs) - 1 - lacks.index(max(lacks))


def _mean(runs: Sequence[Figures], decay: float) -> Level:
    weighted = [(run.n_items * decay**age, run) for age, run in enumerate(reversed(runs))]
    total = sum(weight for weight, _ in weighted)
    value = sum(weight * run.value for weight, run in weighted) / total
    return Level(value, math.hypot(*(weight * run.error for weight, run in weighted)) / total)


def _sigmas(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)
