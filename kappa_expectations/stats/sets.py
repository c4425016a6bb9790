"""How far apart two sets of labels are, with no table of sets by sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, dense_ids, sum_by
from kappa_expectations.model.compound import Members
from kappa_expectations.stats.distances import Distance

# Small enough to stay in the processor's cache.
_PAIRS_AT_A_TIME = 500_000
_MOST_EXACT_PAIRS = 100_000


@dataclass(frozen=True)
class Jaccard(Distance):
    """One minus the share of their labels that two sets have in common. `table` has the sizes."""

    members: Members

    @classmethod
    def of(cls, members: Members) -> "Jaccard":
        return cls(members.size.astype(float), members)

    @property
    def largest(self) -> float:
        return 1

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        return label

    def similarity(self, shared: Reals, first: Reals, second: Reals) -> Reals:
        """Of two sets of these sizes, not both empty."""
        return np.asarray(shared / (first + second - shared))

    def between(self, first: Reals, second: Reals) -> Reals:
        row, place = self.members.spread_out(first)
        held = self.members.hold(second[row], self.members.member[place])
        shared = np.bincount(row[held > 0], minlength=len(first))
        # Giving two empty sets a label in common makes them agree.
        empty = (self.table[first] + self.table[second] == 0).astype(np.int64)
        sizes = self.table[first] + empty, self.table[second] + empty
        return np.asarray(1 - self.similarity(shared + empty, *sizes))

    def spread(self, bucket: Ints, points: Reals, mass: Reals) -> Reals:
        """Only sets that meet are similar at all, and a sparse product finds just those."""
        if mass.dtype == object and (np.bincount(bucket) ** 2).sum() <= _MOST_EXACT_PAIRS:
            return super().spread(bucket, points, mass)
        mass, size = mass.astype(float), self.members.size[points].astype(float)
        alike = np.where(size == 0, mass, 0)
        for rows, reach, shared in self._meetings(bucket, points):
            own_size = size[rows].repeat(np.diff(shared.indptr))
            shared.data = self.similarity(shared.data, own_size, size[reach].take(shared.indices))
            alike[rows] += shared @ mass[reach]
            alike[rows.stop : reach.stop] += (mass[rows] @ shared)[rows.stop - rows.start :]
        everything = sum_by(bucket, mass, int(bucket[-1]) + 1)[bucket]
        return np.asarray(everything - alike)

    def _meetings(self, bucket: Ints, points: Ints) -> Iterator[tuple[slice, slice, Any]]:
        """How many labels each block of sets shares with itself and the rest of its buckets."""
        from scipy.sparse import csr_array

        row, place = self.members.spread_out(points)
        if not len(row):
            return
        column, _ = dense_ids(bucket[row] * len(self.members.labels) + self.members.member[place])
        work = np.bincount(row, np.bincount(column)[column], len(points))
        limits.SET_PAIRS.enforce(np.bincount(bucket, work).max() / 2)
        starts = np.append(0, self.members.size[points].cumsum())
        held = csr_array((np.ones(len(row)), column, starts))
        block = (work.cumsum() // max(_PAIRS_AT_A_TIME, held.shape[1])).astype(np.int64)
        cuts = [0, *(np.flatnonzero(np.diff(block)) + 1).tolist(), len(points)]
        for start, stop in pairwise(cuts):
            reach = slice(start, int(np.searchsorted(bucket, bucket[stop - 1], side="right")))
            yield slice(start, stop), reach, held[start:stop] @ held[reach].T


@dataclass(frozen=True)
class Masi(Jaccard):
    """Jaccard's share in full for equal sets, 2/3 of it if one holds the other, and else 1/3."""

    def similarity(self, shared: Reals, first: Reals, second: Reals) -> Reals:
        thirds = 1 + (shared == first).view(np.int8) + (shared == second).view(np.int8)
        return np.asarray(super().similarity(shared, first, second) * thirds / 3)
