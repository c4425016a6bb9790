"""The small records within a result."""

from dataclasses import dataclass
from enum import Enum

from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.values import Label


class Undefined(Enum):
    """A figure that applies and has no value. It is stored as a null."""

    NULL = None


@dataclass(frozen=True)
class Failure:
    code: Reason
    message: str


@dataclass(frozen=True)
class Convention:
    word: str
    note: str


@dataclass(frozen=True)
class Marginals:
    rows: list[int]
    columns: list[int]


@dataclass(frozen=True)
class Figures:
    value: float | None
    confidence_interval: list[float] | None
    n_items: int


@dataclass(frozen=True)
class RaterFigures(Figures):
    rater: str


@dataclass(frozen=True)
class PairFigures(Figures):
    raters: list[str]


@dataclass(frozen=True)
class LabelFigures:
    label: Label
    share: float | None
    kappa: float | None
    specific_agreement: float | None


@dataclass(frozen=True)
class LabelAgainstReference(LabelFigures):
    sensitivity: float | None
    specificity: float | None
    precision: float | None


@dataclass(frozen=True)
class Confusion:
    labels: list[Label]
    items: float
    share: float
