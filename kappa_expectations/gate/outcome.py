"""Run a check: count, measure, judge and explain."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kappa_expectations.diagnosis import Goal, diagnose, diagnose_sums
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.details import measured, unmeasured
from kappa_expectations.gate.drift import judge_drift
from kappa_expectations.gate.groups import group_details, judge_groups, unproven_groups
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.options import Rule
from kappa_expectations.gate.verdict import find_problems
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.reasons import DataError, Problem, Reason
from kappa_expectations.model.result.encoding import as_json
from kappa_expectations.model.result.result import Result
from kappa_expectations.model.states import Source, State
from kappa_expectations.series.past import Past

_POOR_AGREEMENT = {Reason.BELOW_MIN, Reason.DROPPED}
_NO_RULE = Rule(min_coverage=0, min_items=1)


@dataclass(frozen=True)
class Outcome:
    success: bool
    observed_value: float | None
    found: Result
    measurement: Measurement | None = None
    disputes: dict[str, Any] = field(default_factory=dict)

    def noting(self, **parts: Any) -> "Outcome":
        return replace(self, found=replace(self.found, **parts))

    @cached_property
    def details(self) -> dict[str, Any]:
        return dict(as_json(self.found))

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
    history: Past | None = None,
    missing_label_hint: str | None = None,
) -> Outcome:
    """`history` has the earlier batches of the check's series, where runs are kept."""
    try:
        if isinstance(state, DataError):
            return failed(check, state)
        measurement = Measurement.of(check, state)
        if missing_label_hint and measurement.rated.left_out["missing_label"]:
            hints = [*measurement.rated.hints, missing_label_hint]
            measurement = replace(measurement, rated=replace(measurement.rated, hints=hints))
        return _judged(measurement, history)
    except DataError as error:
        return failed(check, error)


def failed(check: Check, error: DataError) -> Outcome:
    return Outcome(False, None, unmeasured(check, error.problems))


def describe(measurement: Measurement) -> dict[str, Any]:
    """The details of a measurement that is not judged, with every group."""
    groups = [judge_groups(groups, _NO_RULE) for groups in measurement.groups]
    return dict(as_json(replace(_explained(measurement, []), **group_details(groups, judge=False))))


def _judged(measurement: Measurement, history: Past | None) -> Outcome:
    rule = measurement.check.rule
    assert rule is not None
    groups = [judge_groups(groups, rule) for groups in measurement.groups]
    drift = judge_drift(measurement, history)
    problems = find_problems(measurement, rule, groups, drift.problems)
    found = _explained(measurement, problems)
    unproven = [remark for judged in groups for remark in unproven_groups(judged, rule)]
    found = replace(
        found,
        summary="; ".join([found.summary.removesuffix("."), *unproven, *drift.remarks]) + ".",
        baseline=drift.baseline,
        drift=drift.drift,
        **group_details(groups, judge=True),
    )
    return Outcome(not problems, measurement.estimate.value, found, measurement)


def _explained(measurement: Measurement, problems: Sequence[Problem]) -> Result:
    found = measured(measurement, problems)
    if not measurement.is_measured:
        return found
    rule = measurement.check.rule
    goal = Goal(
        min_value=rule.min_value if rule else None,
        missed=any(problem.reason in _POOR_AGREEMENT for problem in problems) if rule else None,
    )
    if (evidence := measurement.evidence) is None:
        return replace(
            found, findings=diagnose_sums(measurement.estimate, measurement.statistic, goal)
        )
    return replace(found, findings=diagnose(evidence, goal))
