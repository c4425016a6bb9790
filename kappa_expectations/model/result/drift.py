"""What a result says of drift, and what it keeps for the runs that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

# The key of the whole batch, beside those of its groups.
WHOLE = "all"


class Figures(NamedTuple):
    """One run's estimate. `error` is its standard error, or what its upper end implies if more."""

    value: float
    lower: float
    upper: float
    n_items: float
    error: float

    @classmethod
    def of(
        cls,
        value: float,
        interval: Sequence[float],
        n_items: float,
        standard_error: float | None,
        confidence_level: float,
    ) -> "Figures":
        # On rare labels the standard error alone is far too small just where the value is low.
        implied = (interval[1] - value) / NormalDist().inv_cdf((1 + confidence_level) / 2)
        return cls(value, interval[0], interval[1], n_items, max(standard_error or 0, implied))


@dataclass(frozen=True)
class Reference:
    """The level of a series' first batches, of which the last is at `until`."""

    value: float
    error: float
    until: str


@dataclass(frozen=True)
class Fall:
    """The whole batch's, or with a `kind` and `name` a group's.

    A `slow` fall is that of the moving average from the reference, and any other is that of this
    batch from the baseline. `at_least` is what is left of it after allowing for sampling noise.
    """

    slow: bool
    before: float
    now: float
    at_least: float
    since: str | None
    kind: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class BaselineUsed:
    value: float | None
    runs: int | None = None


@dataclass(frozen=True, kw_only=True)
class Drift:
    """Later runs read `references`, and `groups`, which has each group's `Figures`."""

    series: str | None
    date: str | None
    since: str | None = None
    reference: float | None
    level: float | None
    falls: Sequence[Fall]
    n_falls: int
    measured: int
    skipped: Sequence[str]
    groups: dict[str, list[float]]
    references: dict[str, Reference]
