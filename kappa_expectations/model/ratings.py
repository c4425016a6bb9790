"""Ratings after the label rules: the one shape that all statistics read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from kappa_expectations.model.arrays import (
    Bools,
    Ints,
    Reals,
    combined_ids,
    count_keys,
    fractions,
    max_by,
    ranges,
    sum_by,
)
from kappa_expectations.model.patterns import pattern_keys


class Cells(NamedTuple):
    """How often each unit got each label, sorted by unit and label."""

    unit: Ints
    label: Ints
    times: Ints


@dataclass(frozen=True)
class Ratings:
    """Units of two or more ratings. A unit stands for `weight` alike items in one `group`.

    `size`, `weight` and `group` have an entry per unit. `rater` and `label` have one per rating,
    unit after unit and by rater within each. A label is an index into the scale or, where
    `n_labels` is None, a score.

    Where the items were not drawn one by one with equal chances, each unit also has the number of
    its `cluster`, from 0 up, or the `sampling` weight of each one of its items.
    """

    size: Ints
    weight: Reals
    group: Ints
    rater: Ints
    label: Reals
    n_groups: int
    n_raters: int
    n_labels: int | None
    cluster: Ints | None = None
    sampling: Reals | None = None

    @cached_property
    def start(self) -> Ints:
        if self.width:
            return np.arange(0, len(self.label), self.width)
        return np.asarray(self.size.cumsum() - self.size)

    @cached_property
    def width(self) -> int | None:
        """The size of every unit, if they all have one. Units are then the rows of a grid."""
        equal = len(self.size) and len(self.label) == int(self.size.max()) * len(self.size)
        return int(self.size[0]) if equal else None

    @cached_property
    def unit(self) -> Ints:
        return self.per_rating(np.arange(len(self.size)))

    @cached_property
    def cells(self) -> Cells:
        assert self.n_labels is not None
        keys, times = count_keys(self.unit * self.n_labels + self.label)
        unit = keys // self.n_labels
        return Cells(unit, keys - unit * self.n_labels, times)

    @cached_property
    def items(self) -> Reals:
        return self.by_group(self.weight)

    @property
    def is_drawn_unevenly(self) -> bool:
        return self.cluster is not None or self.sampling is not None

    def by_group(self, values: Reals) -> Reals:
        return sum_by(self.group, values, self.n_groups)

    def by_unit(self, values: Reals) -> Reals:
        if self.width and self.width <= 4:
            return reduce(np.add, values.reshape(-1, self.width).T)
        return np.add.reduceat(values, self.start) if len(values) else values

    def per_rating(self, per_unit: Reals) -> Reals:
        return per_unit.repeat(self.width or self.size)

    def extremes(self) -> tuple[Reals, Reals]:
        """Each group's lowest and highest label."""
        group, n_groups = self.per_rating(self.group), self.n_groups
        return -max_by(group, -self.label, n_groups), max_by(group, self.label, n_groups)

    def real(self, whole_numbers: Ints) -> Reals:
        """Whole numbers in this sample's arithmetic: floats, or Fractions once `exact`."""
        exact = self.weight.dtype == object
        return fractions(whole_numbers) if exact else whole_numbers.astype(float)

    def weighted(self) -> "Ratings":
        """With the sampling weights in `weight`, scaled so that a group keeps its size."""
        if self.sampling is None or not len(self.size):
            return self
        mass = self.weight * (self.sampling / self.sampling.max())
        weight = mass * self.items[self.group] / self.by_group(mass)[self.group]
        return replace(self, weight=weight, sampling=None)

    def exact(self) -> "Ratings":
        # A weight is a count, or a sum of shares such as thirds.
        weight = [Fraction(value).limit_denominator(10**6) for value in self.weight.tolist()]
        label = fractions(self.label) if self.n_labels is None else self.label
        sampling = None if self.sampling is None else fractions(self.sampling)
        return replace(self, weight=np.array(weight, object), label=label, sampling=sampling)

    def take(self, units: Ints) -> "Ratings":
        if not self.width:
            return self._part(units, ranges(self.start[units], self.size[units]))
        rater, label = (
            each.reshape(-1, self.width).take(units, axis=0).ravel()
            for each in (self.rater, self.label)
        )
        return replace(self._part(units, slice(0)), rater=rater, label=label)

    def blocks(self, units: int) -> Iterator["Ratings"]:
        """Consecutive slices, which share this one's memory."""
        end = 0
        for first in range(0, len(self.size), units):
            some = slice(first, first + units)
            start, end = end, end + int(self.size[some].sum())
            yield self._part(some, slice(start, end))

    def _part(self, units: Ints | slice, places: Ints | slice) -> "Ratings":
        return replace(
            self.drawn_as(self, units),
            size=self.size[units],
            weight=self.weight[units],
            group=self.group[units],
            rater=self.rater[places],
            label=self.label[places],
        )

    def drawn_as(self, source: "Ratings", units: Ints | slice) -> "Ratings":
        """With the clusters and sampling weights of these units of `source`."""
        cluster, sampling = (
            None if each is None else each[units] for each in (source.cluster, source.sampling)
        )
        return replace(self, cluster=cluster, sampling=sampling)

    def draws(self, units: Ints | slice = slice(None)) -> list[tuple[Ints, int]]:
        """Columns for `combined_ids` that keep apart units which were drawn differently."""
        columns = [] if self.cluster is None else [self.cluster]
        if self.sampling is not None:
            columns.append(np.searchsorted(np.unique(self.sampling), self.sampling))
        return [(codes[units], int(codes.max(initial=0)) + 1) for codes in columns]

    def keeping(self, ratings: Bools) -> "Ratings":
        """Only these ratings, and only the units that still have two."""
        size = self.by_unit(ratings.astype(np.int64))
        kept = replace(self, size=size, rater=self.rater[ratings], label=self.label[ratings])
        return kept.take((size >= 2).nonzero()[0])

    def compressed(self, *, keep_raters: bool) -> "Ratings":
        """Alike units merged, in an order that does not depend on the input's."""
        return self._merged(keep_raters)[0]

    @cached_property
    def unclustered(self) -> tuple["Ratings", Ints | slice]:
        """Alike units merged whatever their clusters, and the place of each unit among those."""
        return replace(self, cluster=None)._merged(keep_raters=True)

    def _merged(self, keep_raters: bool) -> tuple["Ratings", Ints | slice]:
        keys = pattern_keys(self, keep_raters)
        if keys is None:
            return self, slice(None)
        ids, examples = combined_ids([(keys, int(keys.max()) + 1), *self.draws()])
        return replace(self.take(examples), weight=sum_by(ids, self.weight, len(examples))), ids


def paired(
    first: Reals, second: Reals, weight: Reals, group: Ints, n_groups: int, n_labels: int | None
) -> Ratings:
    """Ratings by two raters, from a label of each for every unit."""
    return Ratings(
        size=np.full(len(weight), 2),
        weight=weight,
        group=group,
        rater=np.tile(np.arange(2), len(weight)),
        label=np.column_stack([first, second]).ravel(),
        n_groups=n_groups,
        n_raters=2,
        n_labels=n_labels,
    )
