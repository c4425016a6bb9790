"""The earlier batches of a series, each by its latest run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, dropwhile, groupby, takewhile
from typing import Protocol

from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.result.drift import WHOLE, Figures
from kappa_expectations.series.identity import LONGEST_WINDOW, Identity
from kappa_expectations.series.run import Run, position
from kappa_expectations.series.track import Point, Track, baseline_of
from kappa_expectations.stats.drift import BASELINE_RUNS, LEVEL_RUNS, Baseline

MOST_READ = 1000


class Store(Protocol):
    """`skipped` names the records that could not be read."""

    skipped: list[str]

    def latest_first(self, identity: Identity) -> Iterator[Run]:
        """The series' runs, at least up to this batch, read as asked for. Raises StoreError."""


@dataclass(frozen=True)
class Past:
    """`runs` come oldest first, and `measured` of them are not stored but were measured just now.

    `since` is the date of an accepted level, where it applies. An `obstacle` fails the gate.
    `namesakes` are the series that a new one may have been meant to continue.
    """

    identity: Identity | None = None
    position: str = ""
    since: str | None = None
    runs: Sequence[Run] = ()
    measured: int = 0
    skipped: Sequence[str] = ()
    namesakes: Sequence[str] = ()
    obstacle: str | None = None

    @classmethod
    def before(cls, identity: Identity, time: datetime, since: str | None) -> "Past":
        """With no runs yet. A batch from before a new level is compared with its own past."""
        at = position(identity, time)
        return cls(identity, at, since if since and since <= at else None)

    def read_from(self, store: Store) -> "Past":
        assert self.identity is not None
        earlier = _earlier(store.latest_first(self.identity), self.identity)
        since = takewhile(lambda run: run.position >= (self.since or ""), earlier)
        runs = list(self._enough(_once_each(_recent(since), self.identity.rule)))
        return replace(self, runs=list(self._accepted(runs[::-1])), skipped=store.skipped)

    def dated(self) -> "Past":
        """Less the runs that were taken for its past only because no batch came before it."""
        return replace(self, runs=[run for run in self.runs if run.identity.date])

    def without(self, own: Figures) -> "Past":
        """With no date, only its figures show that the last run was of this very batch."""
        if self.runs and _batch(self.runs[-1]) == (own.value, own.n_items):
            return replace(self, runs=self.runs[:-1])
        return self

    def baseline(self, key: str = WHOLE) -> Baseline | None:
        return baseline_of(self._points(key))

    def track(self, key: str, own: Figures, fixed: float | None = None) -> Track:
        kept = (run for run in reversed(self.runs) if key in run.references)
        recorded = next((run.references[key] for run in kept if self.is_of_this_level(run)), None)
        return Track(self._points(key), Point(self.position, own), recorded, fixed)

    def _points(self, key: str) -> list[Point]:
        runs = (run for run in self.runs if key in run.figures)
        return [Point(run.position, run.figures[key], run.success) for run in runs]

    def is_of_this_level(self, run: Run) -> bool:
        """A run from before a new level was accepted has a verdict and references of the old."""
        return bool(run.details.get("drift", {}).get("since") == self.since)

    def _accepted(self, runs: Iterable[Run]) -> Iterator[Run]:
        """The batches with which an accepted level began failed for it, and are its baseline."""
        has_passed = False
        for run in runs:
            has_passed = has_passed or run.success
            is_excused = run.reasons == [Reason.DROPPED] and not self.is_of_this_level(run)
            passed = replace(run, result={**run.result, "success": True})
            yield passed if self.since and is_excused and not has_passed else run

    def _enough(self, runs: Iterable[Run]) -> Iterator[Run]:
        """Until a run has recorded the reference, that takes the first runs of all."""
        passed, has_reference = 0, False
        for count, run in enumerate(runs, start=1):
            yield run
            passed += run.success and WHOLE in run.figures
            has_reference = has_reference or (bool(run.references) and self.is_of_this_level(run))
            if has_reference and passed >= BASELINE_RUNS and count >= LEVEL_RUNS:
                return


def _earlier(runs: Iterator[Run], identity: Identity) -> Iterator[Run]:
    if (date := identity.date) is None:
        return runs
    if not identity.inferred:
        return dropwhile(lambda run: run.position >= date, runs)
    own = []
    for run in dropwhile(lambda run: run.position > date, runs):
        if run.position != date:
            gap = datetime.fromisoformat(date) - datetime.fromisoformat(run.position)
            # Conditions on dates that are far apart belong to two gates, each with a fixed one.
            if identity.inferred == "name" or gap <= LONGEST_WINDOW:
                return chain([run], runs)
            break
        own.append(run)
    # With no batch before it, the date may be a fixed filter on data that is replaced.
    return map(Run.undated, own)


def _recent(runs: Iterable[Run]) -> Iterator[Run]:
    """However long a gate has failed, the last run that passed is found."""
    passed = False
    for count, run in enumerate(runs, start=1):
        yield run
        passed = passed or run.success
        if passed and count >= MOST_READ:
            return


def _once_each(runs: Iterable[Run], rule: str) -> Iterator[Run]:
    """Where several gates judged the same data, this gate's own verdict is the one that counts."""
    for _, same in groupby(runs, _batch):
        latest, *others = same
        own = next((run for run in (latest, *others) if run.identity.rule == rule), latest)
        yield own if own.value == latest.value else latest


def _batch(run: Run) -> object:
    return run.identity.date or (run.value, run.details.get("n_items"))
