"""Every reason for which a measurement fails its rule."""

from collections.abc import Iterator, Sequence

from kappa_expectations.gate.attendance import absences
from kappa_expectations.gate.candidate import behind_panel
from kappa_expectations.gate.groups import Judged, failed_groups, none_judged
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.options import Rule
from kappa_expectations.gate.outliers import carried_by_outliers
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import (
    LEFT_OUT,
    counted,
    figure,
    joined,
    percent,
    quoted,
)
from kappa_expectations.stats.estimates import Estimate


def find_problems(
    measurement: Measurement, rule: Rule, groups: Sequence[Judged], drift: Sequence[Problem]
) -> list[Problem]:
    estimate = measurement.estimate
    problems = [*measurement.obstacles, *_too_little_data(measurement, rule)]
    if not measurement.is_measured or (estimate.unanimous and rule.on_unanimous == "pass"):
        return [*problems, *drift, *(each for one in groups for each in failed_groups(one, rule))]
    if estimate.unanimous or rule.gated(estimate) is None:
        problems.append(_undefined(measurement))
    else:
        missed = list(_thresholds(estimate, rule))
        problems += missed or carried_by_outliers(measurement, rule)
    problems += drift
    if measurement.candidacy and measurement.candidate:
        problems += [
            *measurement.candidacy.abstention(rule),
            *behind_panel(measurement.candidate, rule),
        ]
    for judged in groups:
        problems += [*failed_groups(judged, rule), *none_judged(judged, rule)]
    return problems


def no_items(rated: Rated) -> Problem:
    if not rated.total_items:
        return Problem(Reason.NO_ITEMS, "the batch has no rows; check the source and any filter")
    return Problem(Reason.NO_ITEMS, f"no item could be compared{_causes(rated)}")


def _too_little_data(measurement: Measurement, rule: Rule) -> Iterator[Problem]:
    rated = measurement.rated
    if not rated.n_items:
        yield no_items(rated)
    elif rated.n_items < rule.min_items:
        message = f"it rests on {counted(rated.n_items, 'item')}, under min_items={rule.min_items}"
        yield Problem(Reason.TOO_FEW_ITEMS, message)
    if rated.total_items and (coverage := rated.n_items / rated.total_items) < rule.min_coverage:
        message = f"coverage is {percent(coverage)}, under min_coverage={rule.min_coverage:g}"
        if rated.n_items:
            lost = f"{rated.total_items - rated.n_items:,} of {counted(rated.total_items, 'item')}"
            message += f", as {lost} could not be compared{_causes(rated)}"
        yield Problem(Reason.LOW_COVERAGE, message)
    if rated.n_items:
        yield from absences(rated, measurement.check, rule)


def _causes(rated: Rated) -> str:
    causes = {
        cause: f"{rated.left_out[cause]:,} {words}"
        for cause, words in LEFT_OUT.items()
        if rated.left_out.get(cause) and cause != "no_rater_id"
    }
    gaps = sorted((-items, name) for name, items in rated.gaps.items() if items)
    if gaps and "missing_label" in causes:
        columns = joined([f"{quoted(name)} lacks {-items:,}" for items, name in gaps], most=3)
        causes["missing_label"] += f" ({columns})"
    hints = list(rated.hints)
    if nameless := rated.left_out.get("no_rater_id"):
        hints.insert(0, f"{counted(nameless, 'row')} had no rater id")
    return "; ".join([f": {joined(list(causes.values()))}", *hints])


def _undefined(measurement: Measurement) -> Problem:
    if not measurement.estimate.unanimous:
        message = "these ratings vary too little from item to item to tell agreement from chance"
        return Problem(Reason.UNDEFINED, message)
    evidence = measurement.evidence
    label = "the same"
    if evidence and evidence.labels:
        label = quoted(evidence.labels[evidence.ratings.label[0]])
    return Problem(
        Reason.UNDEFINED,
        f"every rating is {label}, so agreement cannot be told from stuck feeds; "
        "set on_unanimous='pass' if such batches are expected",
    )


def _thresholds(estimate: Estimate, rule: Rule) -> Iterator[Problem]:
    value = rule.gated(estimate)
    subject = "" if rule.gate_on == "estimate" else f"its {rule.gate_on.replace('_', ' ')} of "
    if rule.is_below(value):
        relation = "not above" if rule.strict_min else "below"
        shown = f"{subject}{figure(value, rule.min_value)}"
        yield Problem(Reason.BELOW_MIN, f"{shown} is {relation} the minimum of {rule.min_value}")
    if rule.is_above(value):
        relation = "not below" if rule.strict_max else "above"
        shown = f"{subject}{figure(value, rule.max_value)}"
        yield Problem(Reason.ABOVE_MAX, f"{shown} is {relation} the maximum of {rule.max_value}")
