"""How far apart two labels are. No table of labels by labels is built, beyond a user's own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, fractions, pairs_within, run_heads, sum_by


@dataclass(frozen=True)
class Distance(ABC):
    """Labels are first placed at points, and `table` holds the numbers that this needs."""

    table: Reals

    @property
    @abstractmethod
    def largest(self) -> float:
        """The distance that stands for complete disagreement."""

    @abstractmethod
    def between(self, first: Reals, second: Reals) -> Reals: ...

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        """Where each label lies, given the labels in use, sorted by group and label."""
        return self.table[label]

    def spread(self, bucket: Ints, points: Reals, mass: Reals) -> Reals:
        """For each of the sorted, distinct points, its distance to all the mass in its bucket."""
        totals = mass * 0
        for earlier, later in pairs_within(bucket):
            totals[earlier] += mass[later] * self.between(points[earlier], points[later])
            totals[later] += mass[earlier] * self.between(points[later], points[earlier])
        return totals

    def exact(self) -> "Distance":
        return replace(self, table=fractions(self.table))

    def reversed(self) -> "Distance":
        return self

    def symmetric(self) -> "Distance":
        return self


def _bucket_sums(bucket: Ints, values: Reals) -> Reals:
    return sum_by(bucket, values, int(bucket[-1]) + 1)[bucket]


def _bucket_firsts(bucket: Ints) -> Ints:
    return np.maximum.accumulate(run_heads(bucket) * np.arange(len(bucket)))


def _sums_before(bucket: Ints, values: Reals) -> Reals:
    running = values.cumsum() - values
    before: Reals = running - running[_bucket_firsts(bucket)]
    return before


@dataclass(frozen=True)
class Nominal(Distance):
    @property
    def largest(self) -> float:
        return 1

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        return label

    def between(self, first: Reals, second: Reals) -> Reals:
        return np.not_equal(first, second).astype(np.int64)

    def spread(self, bucket: Ints, points: Reals, mass: Reals) -> Reals:
        return np.subtract(_bucket_sums(bucket, mass), mass)


NOMINAL = Nominal(np.zeros(0))


@dataclass(frozen=True)
class Linear(Distance):
    @property
    def largest(self) -> float:
        span: float = self.table[-1] - self.table[0]
        return span

    def between(self, first: Reals, second: Reals) -> Reals:
        return np.asarray(np.abs(first - second))

    def spread(self, bucket: Ints, points: Reals, mass: Reals) -> Reals:
        offset = points - points[_bucket_firsts(bucket)]
        moment = mass * offset
        surplus_below = 2 * _sums_before(bucket, mass) - _bucket_sums(bucket, mass)
        moment_above = _bucket_sums(bucket, moment) - 2 * _sums_before(bucket, moment)
        return np.asarray(offset * surplus_below + moment_above)


@dataclass(frozen=True)
class Quadratic(Distance):
    @property
    def largest(self) -> float:
        span: float = self.table[-1] - self.table[0]
        return span**2

    def between(self, first: Reals, second: Reals) -> Reals:
        return np.asarray((first - second) ** 2)

    def spread(self, bucket: Ints, points: Reals, mass: Reals) -> Reals:
        offset = points - points[_bucket_firsts(bucket)]
        total = _bucket_sums(bucket, mass)
        squares = (offset - _bucket_sums(bucket, mass * offset) / total) ** 2
        return np.asarray(total * squares + _bucket_sums(bucket, mass * squares))


@dataclass(frozen=True)
class Ordinal(Quadratic):
    """Krippendorff's metric: the squared difference of mid-ranks among a group's ratings."""

    @property
    def largest(self) -> float:
        return 1

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        ranks = _sums_before(group, mass) + mass / 2
        ranks = ranks - ranks[_bucket_firsts(group)]
        top = ranks[np.searchsorted(group, group, side="right") - 1]
        return np.divide(ranks, np.where(top == 0, 1, top))


@dataclass(frozen=True)
class Ratio(Distance):
    @property
    def largest(self) -> float:
        ends = self.table.min(keepdims=True), self.table.max(keepdims=True)
        farthest: float = self.between(*ends)[0]
        return farthest

    def between(self, first: Reals, second: Reals) -> Reals:
        total = first + second
        return np.asarray(((first - second) / np.where(total == 0, 1, total)) ** 2)


@dataclass(frozen=True)
class Custom(Distance):
    """A user's matrix, with the first rater's labels down its rows."""

    @property
    def largest(self) -> float:
        farthest: float = self.table.max()
        return farthest

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        return label

    def between(self, first: Reals, second: Reals) -> Reals:
        return np.asarray(self.table[first, second])

    def reversed(self) -> Distance:
        return Custom(self.table.T)

    def symmetric(self) -> Distance:
        return Custom((self.table + self.table.T) / 2)
