"""The whole batch, or one group of it, through a series: its baseline, its level, and its fall."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kappa_expectations.model.result.drift import Fall, Figures, Reference
from kappa_expectations.stats import drift
from kappa_expectations.stats.drift import REFERENCE_RUNS, Baseline, Level


class Point(NamedTuple):
    position: str
    figures: Figures
    passed: bool = False


def baseline_of(points: Sequence[Point]) -> Baseline | None:
    passed = [point.figures for point in points if point.passed]
    return drift.pooled(passed) if passed else None


def _without_incidents(points: Sequence[Point], usual: Level) -> list[Figures]:
    """A batch that failed far below the rest has had its alarm, and says nothing of their level."""
    return [p.figures for p in points if p.passed or not drift.is_far_below(p.figures, usual)]


@dataclass(frozen=True)
class Track:
    """`earlier` comes oldest first. `recorded` is the reference that an earlier run has kept.

    A `fixed` number is both the baseline and the reference.
    """

    earlier: Sequence[Point]
    own: Point
    recorded: Reference | None = None
    fixed: float | None = None

    @cached_property
    def baseline(self) -> Baseline | None:
        return baseline_of(self.earlier) if self.fixed is None else Baseline(self.fixed)

    @cached_property
    def first(self) -> Reference | None:
        """The level of the first batches. Once it is recorded, no later data can move it."""
        if self.recorded or len(self.earlier) < REFERENCE_RUNS:
            return self.recorded
        first = self.earlier[:REFERENCE_RUNS]
        usual = [point.figures for point in first if point.passed] or [p.figures for p in first]
        level = drift.mean_level(_without_incidents(first, drift.mean_level(usual)))
        return Reference(*level, until=first[-1].position)

    @property
    def reference(self) -> Level | None:
        if self.fixed is not None:
            return Level(self.fixed)
        return Level(self.first.value, self.first.error) if self.first else None

    @cached_property
    def level(self) -> Level:
        until = self.first.until if self.first and self.fixed is None else ""
        since, own = [point for point in self.earlier if point.position > until], self.own.figures
        return drift.moving_level([*_without_incidents(since, Level(own.value, own.error)), own])

    def fall(self, max_drop: float, confidence: float, n_tests: int = 1) -> Fall | None:
        return self.sudden_fall(max_drop, confidence, n_tests) or self.slow_fall(max_drop, n_tests)

    def sudden_fall(self, max_drop: float, confidence: float, n_tests: int = 1) -> Fall | None:
        own, baseline = self.own.figures, self.baseline
        if baseline is None:
            return None
        drop = drift.proven_drop(baseline, own.value, own.upper, confidence, n_tests)
        return self._fall(baseline.value, own.value, drop, slow=False) if drop > max_drop else None

    def slow_fall(self, max_drop: float, n_tests: int = 1) -> Fall | None:
        reference = self.reference
        # Poor batches hold the average down for days, which is no fault of a good one.
        if reference is None or reference.value - self.own.figures.value <= max_drop:
            return None
        now, drop = self.level.value, drift.proven_drift(reference, self.level, n_tests)
        return self._fall(reference.value, now, drop, slow=True) if drop > max_drop else None

    def _fall(self, before: float, now: float, at_least: float, *, slow: bool) -> Fall:
        points = [*self.earlier, self.own]
        start = points[drift.onset([point.figures for point in points], before, now)]
        return Fall(slow, before, now, at_least, start.position[: len("2027-01-31T09:30")] or None)
