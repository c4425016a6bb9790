"""Each gate's stored runs, as the history shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.wording import counted
from kappa_expectations.report import phrases
from kappa_expectations.report.axis import Axis
from kappa_expectations.report.results import FAILED, PASSED, Gate
from kappa_expectations.report.tables import Table
from kappa_expectations.report.text import printable
from kappa_expectations.series.listing import gates_of
from kappa_expectations.series.run import Run

NO_RUNS = "No run of an agreement expectation is stored."
_OPTIONAL_COLUMNS = ("Batch", "Baseline")


class Mark(NamedTuple):
    """A run in the plot. `left`, `middle` and `right` are percentages of its width."""

    when: str
    gate: Gate
    left: float
    middle: float
    right: float

    @property
    def is_alarm(self) -> bool:
        return Reason.DROPPED.value in self.gate.reasons

    @property
    def level(self) -> float | None:
        return self._of_drift("level")

    @property
    def reference(self) -> float | None:
        return self._of_drift("reference")

    def _of_drift(self, name: str) -> float | None:
        figure: float | None = self.gate.details.get("drift", {}).get(name)
        return figure


@dataclass(frozen=True)
class Series:
    """The latest batches of one gate, oldest first, out of `total`."""

    runs: Sequence[Run]
    total: int

    @cached_property
    def gates(self) -> list[Gate]:
        return [Gate(run.result) for run in self.runs]

    @property
    def latest(self) -> Gate:
        return self.gates[-1]

    @property
    def axis(self) -> Axis:
        return Axis.of(self.gates, from_zero=False)

    @property
    def caption(self) -> str:
        runs = counted(self.total, "run")
        if self.total > len(self.runs):
            runs = f"The last {len(self.runs):,} of {runs}"
        last, passed = self.runs[-1], sum(gate.status == PASSED for gate in self.gates)
        origin = f" of {last.origin}" if last.origin else ""
        return printable(f"{runs}{origin} in the series {last.identity.series}: {passed:,} passed")

    @property
    def newest_first(self) -> Table:
        return replace(self.table, rows=self.table.rows[::-1])

    @property
    def table(self) -> Table:
        when = "Date" if self._is_dated else "Run (UTC)"
        header = [when, "Batch", "Result", "Value", "Interval", "Threshold", "Items", "Baseline"]
        columns = zip(header, *map(_row, self.runs, self.gates), strict=True)
        shown = [each for each in columns if each[0] not in _OPTIONAL_COLUMNS or any(each[1:])]
        header, *rows = map(list, zip(*shown, strict=True))
        return Table(self.caption, header, rows, len(rows), text_columns=header.index("Value"))

    @property
    def marks(self) -> list[Mark]:
        """Dated batches stand at their dates, so that a gap shows. Others are evenly spaced."""
        times = [datetime.fromisoformat(run.position) for run in self.runs]
        places = [
            (time - times[0]).total_seconds() if self._is_dated else at
            for at, time in enumerate(times)
        ]
        gaps = sorted(after - before for before, after in pairwise(places))
        step = gaps[len(gaps) // 2] if gaps else 1
        scale = 100 / (places[-1] + step)
        return [
            Mark(_when(run), gate, *(round((at + step * part) * scale, 3) for part in (0, 0.5, 1)))
            for run, gate, at in zip(self.runs, self.gates, places, strict=True)
        ]

    @property
    def _is_dated(self) -> bool:
        return any(run.identity.date for run in self.runs)


def series_of(runs: Iterable[Run], last: int) -> list[Series]:
    """Gates that now fail come before the others."""
    found = [Series(each[-last:], len(each)) for each in gates_of(runs)]
    return sorted(found, key=lambda series: series.latest.status == PASSED)


def _when(run: Run) -> str:
    return run.position[: len("2027-01-31T09:30")].replace("T", " ")


def _row(run: Run, gate: Gate) -> list[str]:
    low, top = gate.bound("min_value"), gate.bound("max_value")
    bounds = [
        f"{name} {bound:g}" for name, bound in (("min", low), ("max", top)) if bound is not None
    ]
    status = gate.status if gate.status == PASSED else gate.status.upper()
    if gate.status == FAILED and gate.reasons:
        status += f": {', '.join(gate.reasons)}"
    return [
        _when(run),
        printable(run.batch),
        status,
        phrases.value(gate.value, low) if gate.details else "",
        phrases.interval(gate.details.get("confidence_interval")),
        ", ".join(bounds),
        f"{gate.details['n_items']:,}" if gate.details else "",
        "" if gate.baseline is None else phrases.value(gate.baseline),
    ]
