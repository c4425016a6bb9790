"""One expectation's stored result, and how much its failure counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kappa_expectations.model.reasons import Reason
from kappa_expectations.report import phrases
from kappa_expectations.report.text import error_line, printable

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
        raters, candidate = self.details.get("raters", ()), self.details.get("candidate")
        gap = {"max_gap": candidate["max_gap"]} if candidate else {}
        subject, demand = (
            phrases.subject(self.kwargs, raters),
            phrases.requirement(gap | dict(self.kwargs)),
        )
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
