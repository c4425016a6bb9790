"""Series as data: each batch once, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from kappa_expectations.model.result.drift import WHOLE
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.series.run import Run, StoreError


class Row(NamedTuple):
    series: str
    date: datetime
    value: float | None
    lower: float | None
    upper: float | None
    n_items: int | None
    success: bool
    reasons: list[str]


def rows_of(runs: Iterable[Run], last: int | None = None) -> list[Row]:
    """By series and date, with the `last` batches of each series."""
    by_series = defaultdict(list)
    for run in runs:
        by_series[run.identity.series].append(run)
    return [
        _row(run) for name in sorted(by_series) for run in batches(by_series[name])[-(last or 0) :]
    ]


def gates_of(runs: Iterable[Run]) -> list[list[Run]]:
    """Each series' batches, but apart for each of the gates that judged it in the same run."""
    by_gate = defaultdict(list)
    alike: Counter[object] = Counter()
    for run in sorted(runs, key=lambda run: run.kwargs.get("min_value") or 0):
        alike[run.identity.series, run.position, run.time] += 1
        by_gate[run.identity.series, alike[run.identity.series, run.position, run.time]].append(run)
    return [batches(by_gate[gate]) for gate in sorted(by_gate)]


def batches(runs: Sequence[Run]) -> list[Run]:
    """Each dated batch by its latest run. An inferred date that never moved is no batch's date."""
    never_moved = len({run.identity.date for run in runs}) == 1 and runs[0].identity.inferred
    values = {run.value for run in runs}
    each = map(Run.undated, runs) if never_moved and len(values) > 1 else runs
    return list({run.position: run for run in sorted(each, key=lambda run: run.order)}.values())


def named(runs: Sequence[Run], series: str | None) -> Sequence[Run]:
    """Raises StoreError for a name that no run has."""
    own = [run for run in runs if series in (None, run.identity.series)]
    if series is not None and not own:
        names = listed(sorted({run.identity.series for run in runs}), most=20) or "none"
        raise StoreError(f"there is no series {quoted(series)}; the history has {names}")
    return own


def _row(run: Run) -> Row:
    figures = run.figures.get(WHOLE)
    return Row(
        run.identity.series,
        datetime.fromisoformat(run.position),
        run.value,
        figures.lower if figures else None,
        figures.upper if figures else None,
        run.details.get("n_items"),
        run.success,
        run.reasons,
    )
