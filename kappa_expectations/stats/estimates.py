"""A coefficient's figures, with an entry for each group."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, Reals

_Record = TypeVar("_Record")

# On fewer items than this, ratings can tie by luck, which leaves a variance at or near zero.
TINY = 10


class Estimate(NamedTuple):
    """One group's figures, with None for those that are undefined."""

    value: float | None
    standard_error: float | None
    lower: float | None
    upper: float | None
    observed_agreement: float | None
    expected_agreement: float | None
    n_items: int
    unanimous: bool

    @property
    def interval(self) -> list[float] | None:
        return None if self.lower is None or self.upper is None else [self.lower, self.upper]


class Level(NamedTuple):
    """The share of samples that each end may miss, and any number of groups that share it."""

    tail: float
    among: int = 0

    @property
    def unseen_agreements(self) -> int:
        """The further out in the tail, the more of them a rare label may have lost to bad luck."""
        return 1 + (self.among > 0) + (self.among > 500)

    @classmethod
    def of(cls, confidence: float) -> "Level":
        return cls((1 - confidence) / 2)


class Bounds(Protocol):
    """Gives an interval's ends at any level. It is a dataclass of arrays, an entry to a group."""

    def lower(self, level: Level) -> Reals: ...

    def upper(self, level: Level) -> Reals: ...


@dataclass(frozen=True)
class Estimates:
    """NaN marks a figure that is undefined. `n_items` is whole, even if summed from shares.

    The interval costs more than all the rest, so `take` the groups that need one first.
    """

    value: Reals
    standard_error: Reals
    observed_agreement: Reals
    expected_agreement: Reals
    n_items: Reals
    unanimous: Bools
    bounds: Bounds | None = None
    level: Level = Level(np.nan)  # noqa: RUF009

    @cached_property
    def lower(self) -> Reals:
        with np.errstate(all="ignore"):
            return np.minimum(self.bounds.lower(self.level) if self.bounds else np.nan, self.value)

    @cached_property
    def upper(self) -> Reals:
        with np.errstate(all="ignore"):
            return np.maximum(self.bounds.upper(self.level) if self.bounds else np.nan, self.value)

    def take(self, groups: Sequence[int] | Ints) -> "Estimates":
        return entries(self, groups)

    def among(self, n_groups: int) -> "Estimates":
        """With intervals that hold for this many groups at once, by Bonferroni's inequality."""
        return replace(self, level=Level(self.level.tail / n_groups, n_groups))

    def __getitem__(self, group: int) -> Estimate:
        return self.each([group])[0]

    def each(self, groups: Sequence[int] | Ints) -> list[Estimate]:
        some = self.take(groups)
        figures = [finites(getattr(some, name)) for name in Estimate._fields[:6]]
        n_items = some.n_items.round().astype(np.int64).tolist()
        return list(map(Estimate, *figures, n_items, some.unanimous.tolist()))

    @classmethod
    def undefined(cls, n_groups: int) -> "Estimates":
        nan = np.full(n_groups, np.nan)
        return cls(nan, nan, nan, nan, np.zeros(n_groups), np.zeros(n_groups, bool))


def entries(record: _Record, groups: Sequence[int] | Ints) -> _Record:
    """A dataclass of arrays, with only these entries of each."""
    if isinstance(record, np.ndarray):
        return record[groups]  # type: ignore[return-value]
    if not is_dataclass(record):
        return record
    whole: Any = record
    parts = {field.name: entries(getattr(whole, field.name), groups) for field in fields(whole)}
    some: _Record = replace(whole, **parts)
    return some


def finite(figure: float) -> float | None:
    """A figure as strict JSON can hold it."""
    return float(figure) + 0.0 if -np.inf < figure < np.inf else None


def finites(figures: Reals) -> list[float | None]:
    defined = (figures + 0.0).astype(object)
    defined[~np.isfinite(figures)] = None
    return list(defined)
