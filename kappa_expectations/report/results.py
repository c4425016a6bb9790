"""Read GX's suite validation results, as JSON, into what every report shows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any

from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.wording import counted, joined
from kappa_expectations.report import phrases
from kappa_expectations.report.text import error_line, printable, without_credentials

SEVERITIES = ("info", "warning", "critical")
# Worst first. A failure is tolerated when its severity is below the one that fails the run.
ERROR, FAILED, TOLERATED, PASSED = STATUSES = ("error", "failed", "tolerated", "passed")
AGREEMENT_TYPES = {
    "expect_column_pair_kappa_to_be_between",
    "expect_multicolumn_agreement_to_be_between",
    "expect_annotation_agreement_to_be_between",
    "expect_feed_kappa_to_be_between",
    "expect_multifeed_agreement_to_be_between",
}
_POOR_AGREEMENT = {
    reason.value
    for reason in (Reason.BELOW_MIN, Reason.ABOVE_MAX, Reason.DROPPED, Reason.BEHIND_PANEL)
}


def is_tolerable(details: Mapping[str, Any]) -> bool:
    """A low severity excuses poor agreement, and never a gate that measured too little to say."""
    reasons = [problem["code"] for problem in details.get("problems", ())]
    failed = [group for group in details.get("groups", ()) if group.get("status") == FAILED]
    # Each kind of group fails once, also when none of its groups could be judged.
    if reasons.count(Reason.GROUP_FAILED.value) > len({group["kind"] for group in failed}):
        return False
    causes = {*reasons, *(reason for group in failed for reason in group["reasons"])}
    return causes - {Reason.GROUP_FAILED.value} <= _POOR_AGREEMENT


@dataclass(frozen=True)
class Gate:
    """One expectation's result. The text of its properties is printable."""

    stored: Mapping[str, Any]
    fail_on: str = "info"

    @property
    def config(self) -> Mapping[str, Any]:
        return self.stored.get("expectation_config") or {}

    @property
    def kwargs(self) -> Mapping[str, Any]:
        return self.config.get("kwargs") or {}

    @property
    def result(self) -> Mapping[str, Any]:
        return self.stored.get("result") or {}

    @property
    def is_agreement(self) -> bool:
        return self.config.get("type") in AGREEMENT_TYPES or "reasons" in self._any_details

    @property
    def details(self) -> Mapping[str, Any]:
        return self._any_details if self.is_agreement else {}

    @property
    def _any_details(self) -> Mapping[str, Any]:
        details = self.result.get("details")
        return details if isinstance(details, Mapping) else {}

    @property
    def value(self) -> float | None:
        return self.result.get("observed_value") if self.is_agreement else None

    @property
    def baseline(self) -> float | None:
        value: float | None = self.details.get("baseline", {}).get("value")
        return value

    def bound(self, name: str) -> float | None:
        given = self.kwargs.get(name)
        return given if isinstance(given, int | float) else None

    @property
    def severity(self) -> str:
        given = self.config.get("severity")
        return str(given) if given in SEVERITIES and is_tolerable(self.details) else "critical"

    @property
    def errors(self) -> list[str]:
        """GX gives an exception directly, or one for each metric that raised."""
        info = self.stored.get("exception_info") or {}
        raised = [each for each in (info, *info.values()) if isinstance(each, Mapping)]
        messages = (each["exception_message"] for each in raised if each.get("raised_exception"))
        return list(dict.fromkeys(map(error_line, messages)))

    @property
    def status(self) -> str:
        if self.errors:
            return ERROR
        if self.stored.get("success"):
            return PASSED
        counts = SEVERITIES.index(self.severity) >= SEVERITIES.index(self.fail_on)
        return FAILED if counts else TOLERATED

    @property
    def badge(self) -> str:
        if self.status == TOLERATED or (self.status == FAILED and self.severity != "critical"):
            return f"{self.status.upper()} ({self.severity})"
        return self.status.upper()

    @property
    def question(self) -> str | None:
        """Which of an export's questions, or of the feeds' columns, the gate is on."""
        question = (self.config.get("meta") or {}).get("question") if self.is_agreement else None
        return None if question is None else printable(question)

    @property
    def name(self) -> str:
        if description := self.config.get("description"):
            return ": ".join(filter(None, [printable(description), self.question]))
        if not self.is_agreement:
            return printable(phrases.stock_name(self.config.get("type", ""), self.kwargs))
        title = self.details.get("title", "Agreement")
        subject, demand = phrases.subject(self.kwargs), phrases.requirement(self.kwargs)
        subject = f"on {self.question}" if self.question else subject
        return printable(f"{title} {subject}{phrases.where(self.kwargs)} must {demand}")

    @property
    def summary(self) -> str:
        if self.errors:
            return f"Could not be evaluated: {'; '.join(self.errors)}"
        if self.is_agreement:
            return printable(self.details.get("summary", "BOOLEAN_ONLY results have no figures."))
        return printable(phrases.stock_summary(self.result))

    @property
    def summary_parts(self) -> tuple[str, str, str]:
        """The summary cut around the words that say why it failed, so that they can stand out."""
        why = printable("; ".join(each["message"] for each in self.details.get("problems", ())))
        return self.summary.partition(why) if why else (self.summary, "", "")

    @property
    def reasons(self) -> list[str]:
        return [printable(code) for code in self.details.get("reasons", ())]

    @property
    def findings(self) -> list[str]:
        return [printable(finding["message"]) for finding in self.details.get("findings", ())]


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
