"""A batch ready to be measured, with an account of all that was left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from kappa_expectations.model.arrays import Ints, Reals
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem
from kappa_expectations.model.score_sums import ScoreSums
from kappa_expectations.model.values import Label

Sample: TypeAlias = Ratings | ScoreSums


@dataclass(frozen=True)
class Scale:
    """The labels in order, and their positions where distance matters.

    A `fixed` scale was declared, so its unused labels count.
    """

    labels: Sequence[Label]
    positions: Reals | None = None
    fixed: bool = False

    def take(self, kept: Ints) -> "Scale":
        positions = None if self.positions is None else self.positions[kept]
        return Scale([self.labels[index] for index in kept.tolist()], positions, self.fixed)


@dataclass(frozen=True)
class Segments:
    keys: Sequence[dict[str, Label | None]]
    sample: Sample
    total_items: Reals


class Others(NamedTuple):
    """The items that a rater missed or rated, by the label that their colleagues gave."""

    missed: Reals
    rated: Reals


@dataclass(frozen=True)
class Presence:
    """Who was there, counting every rater and also the items that could not be compared.

    `listed` and `rated` count, for each of `raters`, the items that they have a row or key for and
    those that they gave a label. Unless scores are continuous, `others` has an entry for each
    rater who missed some items but rated half, with a count for each of `labels`.
    """

    raters: Sequence[str]
    listed: Ints
    rated: Ints
    labels: Sequence[Label] = ()
    others: Mapping[str, Others] = field(default_factory=dict)


class Given(NamedTuple):
    """Every item's ratings, however few. An item that was withheld weighs nothing."""

    ratings: Ratings
    source_units: Ints
    raters: Sequence[str]
    scale: Scale


@dataclass(frozen=True)
class Rated:
    """Any `problems` mean that no coefficient may be given. `hints` explain poor coverage.

    `source_units` says which of the state's patterns or items each unit of `sample` came from.
    Where the engine sent only sums, nothing is `given` and it counted `n_disputed`.
    """

    raters: Sequence[str]
    scale: Scale
    sample: Sample
    source_units: Ints
    n_items: int
    total_items: int
    left_out: dict[str, int]
    presence: Presence
    given: Given | None = None
    segments: Segments | None = None
    n_disputed: int | None = None
    duplicates: dict[str, int] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    hints: Sequence[str] = ()

    @property
    def n_raters(self) -> int:
        return len(self.raters)

    @property
    def gaps(self) -> dict[str, int]:
        """The items that each rater has a row or key for, but no label."""
        blank = self.presence.listed - self.presence.rated
        return {self.presence.raters[at]: int(blank[at]) for at in blank.nonzero()[0].tolist()}
