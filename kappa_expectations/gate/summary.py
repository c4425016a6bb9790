"""One sentence about a measurement, fit to quote in a report."""

from collections.abc import Sequence

from kappa_expectations.gate.candidate import beside_panel
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, figure, joined, percent, sentence

_LANDIS_KOCH = [(0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial")]


def title(check: Check) -> str:
    method, name = check.method, check.coefficient.title
    if method.coefficient == "gwet_ac":
        name += "1" if method.weights is None else "2"
    if check.coefficient.distance_from == "span_match":
        return f"{name} ({method.span_match} match, not corrected for chance)"
    if check.coefficient.distance_from == "level":
        return f"{name} ({method.level})"
    return name if method.weights is None else f"{name} ({weights_name(check)} weights)"


def weights_name(check: Check) -> str:
    weights = check.method.weights
    return "custom" if isinstance(weights, list) else weights or "unweighted"


def landis_koch(value: float) -> str:
    if value < 0:
        return "poor"
    return next((word for top, word in _LANDIS_KOCH if round(value, 12) <= top), "almost perfect")


def unmeasured(check: Check, problems: Sequence[Problem]) -> str:
    return sentence(f"{title(check)} could not be measured: {_clauses(problems)}")


def summarise(measurement: Measurement, problems: Sequence[Problem]) -> str:
    check, rated, estimate = measurement.check, measurement.rated, measurement.estimate
    if not measurement.is_measured:
        return unmeasured(check, problems)
    most_named = 2 if isinstance(check.layout, Long) else 4
    raters = joined(rated.raters) if len(rated.raters) <= most_named else None
    subject = f"{title(check)} between {raters or counted(rated.n_raters, 'rater')}"
    if candidate := measurement.candidate:
        subject = f"{title(check)} of {candidate.name} with a panel of {candidate.n_panel:,}"
    items = counted(rated.n_items, "item")
    if estimate.value is None:
        why = ", on which every rating is the same" if estimate.unanimous and not problems else ""
        statement = f"{subject} is undefined over {items}{why}"
    else:
        value = figure(estimate.value, _thresholds(check))
        statement = f"{subject} is {value}{_interval(measurement)} over {items}"
        observed, expected = estimate.observed_agreement, estimate.expected_agreement
        if observed is not None and expected and rated.scale.labels:
            statement += (
                f", with {percent(observed)} agreement where chance gives {percent(expected)}"
            )
    if candidate:
        statement += f"; {beside_panel(candidate)}"
    return sentence(f"{statement}; {_clauses(problems)}" if problems else statement)


def _interval(measurement: Measurement) -> str:
    if (interval := measurement.estimate.interval) is None:
        return ""
    method = measurement.check.method
    lower, upper = (figure(end, _thresholds(measurement.check)) for end in interval)
    scope = ""
    if method.coefficient in ("icc2", "icc2k"):
        scope = ", for raters like these" if method.raters_sampled else ", for these raters"
    if method.cluster_by:
        scope = f", allowing for clusters by {joined(method.cluster_by)}"
    return f" ({percent(method.confidence_level)} interval {lower} to {upper}{scope})"


def _thresholds(check: Check) -> list[float]:
    return check.rule.thresholds if check.rule else []


def _clauses(problems: Sequence[Problem]) -> str:
    if any(problem.reason is Reason.NO_ITEMS for problem in problems):
        # That coverage is low goes without saying.
        problems = [problem for problem in problems if problem.reason is not Reason.LOW_COVERAGE]
    return "; ".join(problem.message for problem in problems)
