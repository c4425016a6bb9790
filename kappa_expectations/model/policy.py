"""What the user and the coefficient ask of the labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from kappa_expectations.model.compound import Compound
from kappa_expectations.model.values import Label


class Reading(Enum):
    """How much of a label the coefficient uses."""

    NAME = auto()
    ORDER = auto()
    RATIO = auto()
    SCORE = auto()


class Design(Enum):
    """Which items the coefficient can use."""

    ANY = auto()
    TWO_RATERS = auto()
    COMPLETE = auto()
    EQUAL_SIZES = auto()


@dataclass(frozen=True)
class Policy:
    """A rename is (rater or None for all, old label, new label or None for missing).

    `compound` is what every cell must hold, where the coefficient compares sets or spans.
    """

    reading: Reading
    design: Design
    labels: Sequence[Label] | None
    renames: Sequence[tuple[str | None, Label, Label | None]]
    missing_values: Sequence[Label]
    on_duplicates: str
    compound: type[Compound] | None = None
    label_separator: str | None = None

    @property
    def by_value(self) -> bool:
        return self.reading in (Reading.RATIO, Reading.SCORE)
