"""All that a gate has to say about one batch. docs/reference.md describes each field."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.result import parts
from kappa_expectations.model.result.candidate import Candidate
from kappa_expectations.model.result.drift import BaselineUsed, Drift
from kappa_expectations.model.result.groups import Group
from kappa_expectations.model.result.reference import AgainstReference
from kappa_expectations.model.result.spans import SpanFigures
from kappa_expectations.model.values import Label

# Raised when a field is removed or changes its meaning. Results of 0.1.0 have none, and count as 1.
FORMAT_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Result:
    format_version: int = FORMAT_VERSION
    summary: str
    reasons: Sequence[Reason]
    problems: Sequence[parts.Failure]
    coefficient: str
    title: str
    definition: str
    n_items: int
    total_items: int | None
    coverage: float | None
    left_out: dict[str, int]
    observed_agreement: float | None
    expected_agreement: float | None
    standard_error: float | None
    confidence_interval: list[float] | None
    confidence_level: float
    findings: Sequence[dict[str, Any]] = field(default_factory=list)

    weights: str | None = None
    level: str | None = None
    raters: Sequence[str] | None = None
    n_raters: int | None = None
    duplicates: dict[str, int] | None = None
    landis_koch: parts.Convention | None = None
    labels: Sequence[Label] | None = None
    n_labels: int | None = None
    confusion_matrix: list[list[int]] | None = None
    marginals: parts.Marginals | None = None
    max_kappa: float | parts.Undefined | None = None
    per_label: Sequence[parts.LabelFigures | parts.LabelAgainstReference] | None = None
    confusions: Sequence[parts.Confusion] | None = None
    spans: SpanFigures | None = None
    per_rater: Sequence[parts.RaterFigures] | None = None
    rater_pairs: Sequence[parts.PairFigures] | None = None
    reference: AgainstReference | None = None
    candidate: Candidate | None = None
    groups: Sequence[Group] | None = None
    pools: Sequence[Group] | None = None
    n_groups: int | None = None
    group_counts: dict[str, int] | None = None
    baseline: BaselineUsed | None = None
    drift: Drift | None = None
    n_disputed: int | None = None
    disputes_not_listed: str | None = None
