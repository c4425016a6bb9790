"""What a result says of spans."""

from collections.abc import Sequence
from dataclasses import dataclass

from kappa_expectations.model.result.parts import Figures
from kappa_expectations.model.values import Label


@dataclass(frozen=True)
class SpanLabelFigures(Figures):
    """`n_items` counts the items in which anyone marked the label."""

    label: Label


@dataclass(frozen=True)
class SpanFigures:
    """The counts are summed over every two raters of each item. `per_label` is worst first."""

    match: str
    matched: int
    boundary: int
    label: int
    missed: int
    per_label: Sequence[SpanLabelFigures]
