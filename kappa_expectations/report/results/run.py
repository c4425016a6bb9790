"""The stored results of a run: its validations, each with its gates."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any

from kappa_expectations.model.wording import counted, joined
from kappa_expectations.report.results.gate import ERROR, FAILED, PASSED, STATUSES, TOLERATED, Gate
from kappa_expectations.report.text import error_line, printable, without_credentials


@dataclass(frozen=True)
class Validation:
    """One suite on one batch, with its gates worst first."""

    gates: Sequence[Gate]
    suite: str = ""
    asset: str = ""
    batch: str = ""
    time: datetime | None = None
    why_empty: str = "No expectation was evaluated, so nothing was checked."
    notes: Sequence[str] = ()
    not_measured: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: Mapping[str, Any], fail_on: str = "info") -> "Validation":
        meta = stored.get("meta") or {}
        gates = [Gate(result, fail_on) for result in stored.get("results") or ()]
        if all(gate.question for gate in gates):
            gates.sort(key=lambda gate: -math.inf if gate.value is None else gate.value)
        gates.sort(key=lambda gate: STATUSES.index(gate.status))
        definition = meta.get("active_batch_definition") or {}
        return cls(
            gates,
            suite=printable(stored.get("suite_name") or ""),
            asset=printable(definition.get("data_asset_name") or ""),
            batch=_batch(definition.get("batch_identifiers") or {}),
            time=_time(meta),
            why_empty=error_line(meta.get("error", cls.why_empty)),
            notes=[printable(note) for note in meta.get("export_notes", ())],
            not_measured=meta.get("not_measured", {}),
        )

    @property
    def title(self) -> str:
        title = " on ".join(filter(None, [self.suite, self.asset]))
        return f"{title} ({self.batch})" if self.batch else title

    @property
    def when(self) -> str:
        return f"{self.time:%Y-%m-%d %H:%M} UTC" if self.time else ""


@dataclass(frozen=True)
class Report:
    validations: Sequence[Validation]

    @classmethod
    def of(cls, results: Iterable[Mapping[str, Any]], fail_on: str = "info") -> "Report":
        validations = [Validation.of(stored, fail_on) for stored in results]
        return cls(sorted(validations, key=lambda each: STATUSES.index(cls([each]).status)))

    @property
    def gates(self) -> list[Gate]:
        return [gate for validation in self.validations for gate in validation.gates]

    def count(self, status: str) -> int:
        return sum(gate.status == status for gate in self.gates)

    @property
    def status(self) -> str:
        if not self.gates or self.count(ERROR) or not all(each.gates for each in self.validations):
            return ERROR
        return FAILED if self.count(FAILED) else PASSED

    @property
    def verdict(self) -> str:
        return "COULD NOT RUN" if self.status == ERROR else self.status.upper()

    @property
    def tally(self) -> str:
        parts = [f"{self.count(PASSED):,} of {counted(len(self.gates), 'expectation')} met"]
        if errors := self.count(ERROR):
            parts.append(f"{errors:,} not evaluated")
        if tolerated := self.count(TOLERATED):
            parts.append(f"{counted(tolerated, 'failure')} tolerated")
        if empty := sum(not each.gates for each in self.validations):
            parts.append(f"{counted(empty, 'suite')} not evaluated")
        return joined(parts) if self.gates else "nothing was evaluated"


def _batch(identifiers: Mapping[str, Any]) -> str:
    parts = [
        f"{name}={_date(part) if isinstance(part, Mapping) else part}"
        for name, part in identifiers.items()
        if name != "dataframe"
    ]
    return printable(without_credentials(str(identifiers.get("path") or ", ".join(parts))))


def _date(parts: Mapping[str, Any]) -> str:
    return "-".join(str(parts[name]).zfill(2) for name in ("year", "month", "day") if name in parts)


def _time(meta: Mapping[str, Any]) -> datetime | None:
    if not (time := (meta.get("run_id") or {}).get("run_time")):
        return None
    return datetime.fromisoformat(time.replace("Z", "+00:00")).astimezone(timezone.utc)
