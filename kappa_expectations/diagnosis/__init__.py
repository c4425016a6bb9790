"""Why raters disagree. Findings explain a verdict and never change it."""

from typing import Any

from kappa_expectations.diagnosis.compound import compound_finders
from kappa_expectations.diagnosis.evidence import Evidence, Goal
from kappa_expectations.diagnosis.labels import confused_labels, prevalence_paradox
from kappa_expectations.diagnosis.raters import weak_rater
from kappa_expectations.diagnosis.recoding import recoded_labels
from kappa_expectations.diagnosis.sample_size import too_few_to_tell, unsettled
from kappa_expectations.diagnosis.vocabulary import (
    one_sided_labels,
    stuck_feed,
    threshold_unreachable,
)
from kappa_expectations.model.compound import compounds
from kappa_expectations.stats.estimates import Estimate
from kappa_expectations.stats.statistic import Statistic

__all__ = ["Goal", "diagnose", "diagnose_sums"]

# Most important first: faults in a feed come before the disagreement that they cause.
_FINDERS = (
    stuck_feed,
    recoded_labels,
    weak_rater,
    one_sided_labels,
    threshold_unreachable,
    prevalence_paradox,
    confused_labels,
    too_few_to_tell,
)


def diagnose(evidence: Evidence, goal: Goal) -> list[dict[str, Any]]:
    steps = [(finder, evidence) for finder in _FINDERS]
    return [
        {"code": finder.__name__, **finding}
        for finder, subject in (compound_finders(evidence) if compounds(evidence.labels) else steps)
        for finding in finder(subject, goal)
    ]


def diagnose_sums(estimate: Estimate, statistic: Statistic, goal: Goal) -> list[dict[str, Any]]:
    """For scores that an engine sent only the sums of."""
    findings = unsettled(estimate, statistic, goal)
    return [{"code": too_few_to_tell.__name__, **finding} for finding in findings]
