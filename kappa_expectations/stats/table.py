"""A sparse confusion table, and the figures that come straight from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, sum_by
from kappa_expectations.model.ratings import Ratings, paired
from kappa_expectations.stats import chance
from kappa_expectations.stats.corrected import Corrected
from kappa_expectations.stats.distances import NOMINAL, Custom, Distance, Nominal
from kappa_expectations.stats.estimates import finite

_MOST_LABELS_TO_OPTIMISE = 200


@dataclass(frozen=True)
class Table:
    """`items` of the first side's label and the second side's, for each pair that occurs.

    `mass` is what those items count for, where they have sampling weights.
    """

    first: Ints
    second: Ints
    items: Reals
    n_labels: int
    mass: Reals | None = None

    @classmethod
    def of(cls, pairs: Ratings, group: int | None = None) -> "Table":
        some = slice(None) if group is None else pairs.group == group
        first, second = pairs.label[0::2][some], pairs.label[1::2][some]
        mass = None if pairs.sampling is None else pairs.weighted().weight[some]
        return cls(first, second, pairs.weight[some], pairs.n_labels or 0, mass)

    @cached_property
    def weighted(self) -> "Table":
        """As the items would fall, had all been equally likely to be sampled."""
        return self if self.mass is None else replace(self, items=self.mass, mass=None)

    @cached_property
    def rows(self) -> Reals:
        return sum_by(self.first, self.items, self.n_labels)

    @cached_property
    def columns(self) -> Reals:
        return sum_by(self.second, self.items, self.n_labels)

    @cached_property
    def diagonal(self) -> Reals:
        return sum_by(self.first, self.items * (self.first == self.second), self.n_labels)

    @cached_property
    def total(self) -> float:
        return float(self.items.sum())

    def dense(self, rows: Ints, columns: Ints) -> Reals:
        """The part of the table on these labels."""
        row_of, column_of = np.full((2, self.n_labels), -1)
        row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))
        row, column = row_of[self.first], column_of[self.second]
        inside = (row >= 0) & (column >= 0)
        cell = row[inside] * len(columns) + column[inside]
        counts = sum_by(cell, self.items[inside], len(rows) * len(columns))
        return counts.reshape(len(rows), len(columns))

    def as_ratings(self) -> Ratings:
        group = np.zeros(len(self.items), np.int64)
        return paired(self.first, self.second, self.weighted.items, group, 1, self.n_labels)

    def kappa(self, distance: Distance = NOMINAL) -> float | None:
        with np.errstate(all="ignore"):
            return finite(Corrected(chance.cohen).values(self.as_ratings(), distance)[0])

    def max_kappa(self, distance: Distance) -> float | None:
        """Cohen's kappa of the best table that has these marginals."""
        if isinstance(distance, Nominal):
            by_chance = self.rows @ (self.total - self.columns)
            unavoidable = self.total * np.maximum(self.rows - self.columns, 0).sum()
            return float((by_chance - unavoidable) / by_chance) if by_chance else None
        if not isinstance(distance, Custom):
            return self._in_rank_order().kappa(distance)
        if self.n_labels > _MOST_LABELS_TO_OPTIMISE:
            return None
        return self._cheapest(distance.table).kappa(distance)

    def _in_rank_order(self) -> "Table":
        """Pairing lowest with lowest is best for any distance that is convex in the difference."""
        row_ends, column_ends = self.rows.cumsum(), self.columns.cumsum()
        ends = np.union1d(row_ends, column_ends)
        first, second = np.searchsorted(row_ends, ends), np.searchsorted(column_ends, ends)
        return Table(first, second, np.diff(ends, prepend=0), self.n_labels)

    def _cheapest(self, costs: Reals) -> "Table":
        from scipy.optimize import linprog
        from scipy.sparse import eye, kron, vstack

        identity, ones = eye(self.n_labels), np.ones((1, self.n_labels))
        # SciPy's type stubs leave out the sparse matrices that linprog takes.
        marginals: Any = vstack([kron(identity, ones), kron(ones, identity)])
        plan = linprog(
            costs.ravel() / costs.max(),
            A_eq=marginals,
            b_eq=np.concatenate([self.rows, self.columns]) / self.total,
        )
        first, second = np.divmod(np.arange(self.n_labels**2), self.n_labels)
        return Table(first, second, np.asarray(plan.x), self.n_labels)
