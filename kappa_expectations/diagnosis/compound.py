"""Which findings apply where a label is a set of labels or of spans."""

from collections.abc import Callable

from kappa_expectations.diagnosis.evidence import Evidence, Findings, Goal
from kappa_expectations.diagnosis.raters import weak_rater
from kappa_expectations.diagnosis.sample_size import too_few_to_tell
from kappa_expectations.diagnosis.sets import LabelsInSets, disputed_labels
from kappa_expectations.diagnosis.spans import span_differences
from kappa_expectations.diagnosis.vocabulary import one_sided_labels, stuck_feed
from kappa_expectations.model.compound import SpanSet


def compound_finders(
    evidence: Evidence,
) -> list[tuple[Callable[[Evidence, Goal], Findings], Evidence]]:
    """Each finder with what it is to look at, most important first."""
    first = [(stuck_feed, evidence), (weak_rater, evidence)]
    if isinstance(evidence.labels[0], SpanSet):
        return [*first, (span_differences, evidence), (too_few_to_tell, evidence)]
    inside = LabelsInSets.of(evidence)
    on_labels = [(one_sided_labels, inside), (disputed_labels, inside)] * bool(inside.labels)
    return [*first, *on_labels, (too_few_to_tell, evidence)]
