"""Run a check: count, measure, judge and explain."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kappa_expectations.diagnosis import Goal, diagnose
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.details import (
    MOST_GROUPS,
    evidence_details,
    group_details,
    measured_details,
    unmeasured_details,
)
from kappa_expectations.gate.groups import judge_groups
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.options import Rule
from kappa_expectations.gate.verdict import find_problems
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.reasons import DataError, Problem, Reason
from kappa_expectations.model.states import Source, State
from kappa_expectations.stats.drift import Baseline

_POOR_AGREEMENT = {Reason.BELOW_MIN, Reason.DROPPED}
_NO_RULE = Rule(min_coverage=0, min_items=1)


@dataclass(frozen=True)
class Outcome:
    success: bool
    observed_value: float | None
    details: dict[str, Any]
    measurement: Measurement | None = None
    disputes: dict[str, Any] = field(default_factory=dict)

    def noting(self, **parts: Any) -> "Outcome":
        return replace(self, details={**self.details, **parts})

    @property
    def result(self) -> dict[str, Any]:
        """As GX stores it."""
        return {"observed_value": self.observed_value, "details": self.details, **self.disputes}


def count(source: Source, layout: Layout) -> State | DataError:
    try:
        return source.count(layout)
    except DataError as error:
        return error


def evaluate(
    check: Check,
    state: State | DataError,
    *,
    history: Baseline | None = None,
    missing_label_hint: str | None = None,
) -> Outcome:
    """`history` is the baseline from earlier runs, if the rule asks for one and there are any."""
    try:
        if isinstance(state, DataError):
            return failed(check, state)
        measurement = Measurement.of(check, state)
        if missing_label_hint and measurement.rated.left_out["missing_label"]:
            hints = [*measurement.rated.hints, missing_label_hint]
            measurement = Measurement(check, replace(measurement.rated, hints=hints))
        return _judged(measurement, history)
    except DataError as error:
        return failed(check, error)


def failed(check: Check, error: DataError) -> Outcome:
    return Outcome(False, None, unmeasured_details(check, error.problems))


def describe(measurement: Measurement) -> dict[str, Any]:
    """The details of a measurement that is not judged, with every group."""
    groups = [judge_groups(groups, _NO_RULE) for groups in measurement.groups]
    return _explained(measurement, []) | group_details(groups, None, judge=False)


def _judged(measurement: Measurement, history: Baseline | None) -> Outcome:
    rule = measurement.check.rule
    assert rule is not None
    baseline = Baseline(rule.baseline) if isinstance(rule.baseline, float) else history
    groups = [judge_groups(groups, rule) for groups in measurement.groups]
    problems = find_problems(measurement, rule, groups, baseline)
    details = _explained(measurement, problems) | group_details(groups, MOST_GROUPS, judge=True)
    if rule.baseline is not None:
        details["baseline"] = {"value": baseline and baseline.value}
    if rule.baseline == "history":
        details["baseline"]["runs"] = baseline.runs if baseline else 0
        if baseline is None:
            note = "; no earlier run has passed, so drift was not judged."
            details["summary"] = details["summary"].removesuffix(".") + note
    return Outcome(not problems, measurement.estimate.value, details, measurement)


def _explained(measurement: Measurement, problems: Sequence[Problem]) -> dict[str, Any]:
    details = measured_details(measurement, problems)
    if (evidence := measurement.evidence) is None:
        return details
    rule = measurement.check.rule
    goal = Goal(
        min_value=rule.min_value if rule else None,
        missed=any(problem.reason in _POOR_AGREEMENT for problem in problems) if rule else None,
    )
    return details | evidence_details(evidence) | {"findings": diagnose(evidence, goal)}
