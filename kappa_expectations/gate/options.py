"""Every option, declared once. GX does not store defaults, so changing one changes saved gates."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from kappa_expectations.gate import constraints as takes
from kappa_expectations.gate.constraints import any_of, one_of
from kappa_expectations.gate.declaring import Job, declared_on, option
from kappa_expectations.model.compound import Compound, LabelSet, SpanSet
from kappa_expectations.model.policy import Reading
from kappa_expectations.stats.coefficients import COEFFICIENTS

_measures = partial(option, changes_value=True)


@dataclass(frozen=True)
class Method:
    """What to measure."""

    coefficient: str = _measures(
        "cohen_kappa", one_of(*COEFFICIENTS), Job.COEFFICIENT, "Which coefficient to measure."
    )
    weights: str | list[Any] | None = _measures(
        None, takes.WEIGHTS, Job.COEFFICIENT, "linear, quadratic, or a matrix over the labels."
    )
    level: str = _measures(
        "nominal",
        one_of("nominal", "ordinal", "interval", "ratio", "jaccard", "masi"),
        Job.COEFFICIENT,
        "How far apart two labels are, for krippendorff_alpha.",
    )
    span_match: str = _measures(
        "exact", one_of("exact", "overlap"), Job.COEFFICIENT, "When two spans match, for span_f1."
    )
    confidence_level: float = option(0.95, takes.CONFIDENCE, Job.COEFFICIENT, "Of the interval.")
    cluster_by: list[str] | None = option(
        None, takes.COLUMNS, Job.COEFFICIENT, "Widens the interval for items that share this."
    )
    raters_sampled: bool = option(
        False, takes.SWITCH, Job.COEFFICIENT, "The interval of icc2 speaks for raters like these."
    )
    labels: list[Any] | None = _measures(
        None, takes.LABELS, Job.LABELS, "All the labels, lowest first."
    )
    label_map: list[Any] | None = _measures(None, takes.RENAMES, Job.LABELS, "Renames labels.")
    missing_values: list[Any] | None = _measures(
        None, takes.GAPS, Job.LABELS, "Values that mean no label."
    )
    label_separator: str | None = _measures(
        None, takes.TEXT, Job.LABELS, "Splits a cell into a set of labels."
    )
    count_column: str | None = _measures(
        None, takes.NAME, Job.ROWS, "How many items each row stands for."
    )
    weight_column: str | None = _measures(
        None, takes.NAME, Job.ROWS, "Each item's sampling weight."
    )
    on_duplicates: str = _measures(
        "fail", one_of("fail", "drop", "latest"), Job.ROWS, "For repeated ratings or keys."
    )
    order_column: str | None = _measures(
        None, takes.NAME, Job.ROWS, "Says which repeat is the latest."
    )
    as_of: str | None = _measures(
        None, takes.MOMENT, Job.ROWS, "Takes each latest row up to this date, time or number."
    )
    segment_by: list[str] | None = option(
        None, takes.COLUMNS, Job.GROUPS, "Also gates each value of this column."
    )
    for_each: list[str] | str | None = option(
        None, any_of("label", "rater", "rater_pair"), Job.GROUPS, "Also gates each of these."
    )
    reference: str | None = option(
        None, takes.NAME, Job.GROUPS, "The rater whose labels are taken as right."
    )
    candidate: str | None = _measures(
        None, takes.NAME, Job.GROUPS, "A rater who would stand in for the rest."
    )

    @property
    def reading(self) -> Reading:
        if self.level == "interval" or COEFFICIENTS[self.coefficient].distance_from == "scores":
            return Reading.SCORE
        if self.level == "ratio":
            return Reading.RATIO
        ordered = self.level == "ordinal" or isinstance(self.weights, str)
        return Reading.ORDER if ordered else Reading.NAME

    @property
    def compound(self) -> type[Compound] | None:
        if self.coefficient == "span_f1":
            return SpanSet
        return LabelSet if self.level in ("jaccard", "masi") else None

    @property
    def metric(self) -> str | list[Any]:
        """The value of whichever option sets the distances."""
        return self.span_match if self.compound is SpanSet else self.weights or self.level

    @property
    def group_kinds(self) -> list[str]:
        return [self.for_each] if isinstance(self.for_each, str) else self.for_each or []


@dataclass(frozen=True)
class Rule:
    """What passes."""

    min_value: float | None = option(
        None, takes.THRESHOLD, Job.THRESHOLDS, "The least value that passes."
    )
    max_value: float | None = option(
        None, takes.THRESHOLD, Job.THRESHOLDS, "The greatest value that passes."
    )
    strict_min: bool = option(False, takes.SWITCH, Job.THRESHOLDS, "A value on the minimum fails.")
    strict_max: bool = option(False, takes.SWITCH, Job.THRESHOLDS, "A value on the maximum fails.")
    gate_on: str = option(
        "estimate",
        one_of("estimate", "lower_bound", "upper_bound"),
        Job.THRESHOLDS,
        "Which figure must meet the thresholds.",
    )
    min_coverage: float = option(
        0.9, takes.SHARE, Job.THRESHOLDS, "The least share of the items that is measured."
    )
    min_items: int = option(2, takes.COUNT, Job.THRESHOLDS, "The fewest items that are measured.")
    on_unanimous: str = option(
        "fail", one_of("fail", "pass"), Job.THRESHOLDS, "When every rating is the same."
    )
    raters: list[str] | None = option(
        None, takes.RATERS, Job.GROUPS, "With a row per rating, the raters who must be there."
    )
    min_rater_coverage: float | None = option(
        None, takes.SHARE, Job.GROUPS, "The least share of the items that each rater has rated."
    )
    group_rule: str = option(
        "adjusted",
        one_of("adjusted", "each"),
        Job.GROUPS,
        "Allow for noise among many groups, or hold each to the thresholds.",
    )
    max_gap: float = option(
        0.1, takes.DIFFERENCE, Job.GROUPS, "How far the candidate may be behind the rest."
    )
    baseline: float | str | None = option(
        None, takes.BASELINE, Job.DRIFT, "An earlier value, or 'history'."
    )
    max_drop: float | None = option(
        None, takes.DIFFERENCE, Job.DRIFT, "The largest drop from the baseline that passes."
    )
    history: str | None = option(None, takes.PLACE, Job.DRIFT, "Where the series of runs is kept.")
    series: str | None = option(
        None, takes.NAME, Job.DRIFT, "Names the series, to split or to continue one."
    )
    baseline_since: str | None = option(
        None, takes.DAY, Job.DRIFT, "Accepts a new level: earlier batches are no baseline."
    )

    @property
    def thresholds(self) -> list[float]:
        return [bound for bound in (self.min_value, self.max_value) if bound is not None]

    def is_below(self, value: Any) -> Any:
        """For one value or an array. NaN is neither below nor above."""
        bound = -float("inf") if self.min_value is None else self.min_value
        return value <= bound if self.strict_min else value < bound

    def is_above(self, value: Any) -> Any:
        bound = float("inf") if self.max_value is None else self.max_value
        return value >= bound if self.strict_max else value > bound

    def gated(self, estimate: Any) -> Any:
        """The figure of an estimate, or of many, that meets the thresholds."""
        figures = {"estimate": "value", "lower_bound": "lower", "upper_bound": "upper"}
        return getattr(estimate, figures[self.gate_on])


METHOD_OPTIONS, RULE_OPTIONS = declared_on(Method), declared_on(Rule)
OPTIONS = METHOD_OPTIONS | RULE_OPTIONS
