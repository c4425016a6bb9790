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
    """How often the other raters gave each label, on the items that one rater missed or rated."""

    missed: Reals
    rated: Reals


@dataclass(frozen=True)
class Presence:
    """Who was there, counting every rater and also the items that could not be compared.

    `listed` and `rated` count, for each of `raters`, the items that they have a row or key for and
    those that they gave a label. With a column or a feed per rater, and labels and not scores,
    `others` has an entry for each rater who missed an item, with a count for each of `labels`.
    """

    raters: Sequence[str]
    listed: Ints
    rated: Ints
    labels: Sequence[Label] = ()
    others: Mapping[str, Others] = field(default_factory=dict)


@dataclass(frozen=True)
class Rated:
    """Any `problems` mean that no coefficient may be given. `hints` explain poor coverage.

    `source_units` says which of the state's patterns or items each unit of `sample` came from.
    `raters` is empty where the engine left out the names of a crowd. `gaps` counts the items
    that each rater column has no label for.
    """

    raters: Sequence[str]
    n_raters: int
    scale: Scale
    sample: Sample
    source_units: Ints
    n_items: int
    total_items: int
    left_out: dict[str, int]
    presence: Presence
    segments: Segments | None = None
    gaps: dict[str, int] = field(default_factory=dict)
    duplicates: dict[str, int] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    hints: Sequence[str] = ()
