"""What a result says of each rater against the reference."""

from collections.abc import Sequence
from dataclasses import dataclass

from kappa_expectations.model.result.parts import RaterFigures


@dataclass(frozen=True)
class RaterAgainstReference(RaterFigures):
    """`accuracy` is the share of their common items on which the two gave the same label."""

    accuracy: float


@dataclass(frozen=True)
class AgainstReference:
    """`raters` are worst first. `n_raters` counts all who share an item with the reference."""

    name: str
    raters: Sequence[RaterAgainstReference]
    n_raters: int
