"""A candidate's rating beside those of two others, and the three tables that each such pair has."""

from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import (
    Ints,
    Reals,
    combined_ids,
    dense_ids,
    pairs_within,
    sum_by,
)
from kappa_expectations.model.ratings import Ratings, paired
from kappa_expectations.stats import chance
from kappa_expectations.stats.distances import Custom, Distance, Linear, Quadratic

LEAST_SHARED_ITEMS = 10


def given_by(ratings: Ratings, rater: int) -> Ints:
    """Each unit's label from this rater, or -1."""
    label, own = np.full(len(ratings.size), -1), ratings.rater == rater
    label[ratings.unit[own]] = ratings.label[own]
    return label


class Trios(NamedTuple):
    """`pair` is first rater * number of raters + second rater. The last three are labels."""

    unit: Ints
    pair: Ints
    first: Ints
    second: Ints
    candidate: Ints

    @classmethod
    def of(cls, ratings: Ratings, candidate: int) -> "Trios":
        own = given_by(ratings, candidate)
        others = ratings.size[own >= 0] - 1
        limits.COMPARISONS.enforce(others @ (others - 1) / 2)
        places = ((ratings.rater != candidate) & ratings.per_rating(own >= 0)).nonzero()[0]
        batches = [(places[:0], places[:0]), *pairs_within(ratings.unit[places])]
        first, second = places[np.concatenate(batches, axis=1)]
        unit = ratings.unit[first]
        pair = ratings.rater[first].astype(np.int64) * ratings.n_raters + ratings.rater[second]
        return cls(unit, pair, ratings.label[first], ratings.label[second], own[unit])

    def of_pairs(self, pairs: Ints) -> "Trios":
        kept = np.isin(self.pair, pairs)
        return self if kept.all() else Trios(*(each[kept] for each in self))

    def usable_pairs(self, weight: Reals) -> Ints:
        """Those with enough items, and more than one label on them."""
        ids, pairs = dense_ids(self.pair)
        some_label = np.zeros(len(pairs), np.int64)
        some_label[ids] = self.first
        varied = (self.first != some_label[ids]) | (self.second != some_label[ids])
        enough = sum_by(ids, weight[self.unit], len(pairs)) >= LEAST_SHARED_ITEMS
        return np.asarray(pairs[enough & (sum_by(ids, varied, len(pairs)) > 0)])


class Fit(NamedTuple):
    """Each table's kappa and chance disagreement, and each trio's influence on that kappa."""

    kappa: Reals
    expected: Reals
    influence: Reals


@dataclass(frozen=True)
class Tables:
    """One for each pair in each group. `owner` is its group."""

    trios: Trios
    ratings: Ratings
    distance: Distance

    @cached_property
    def _ids(self) -> tuple[Ints, Ints]:
        groups = self.ratings.group[self.trios.unit], self.ratings.n_groups
        return combined_ids([groups, (self.trios.pair, self.ratings.n_raters**2)])

    @property
    def of_trio(self) -> Ints:
        return self._ids[0]

    @cached_property
    def owner(self) -> Ints:
        return self.ratings.group[self.trios.unit[self._ids[1]]]

    @property
    def pair(self) -> Ints:
        return self.trios.pair[self._ids[1]]

    @cached_property
    def items(self) -> Reals:
        return sum_by(self.of_trio, self._weight, len(self.owner))

    @cached_property
    def within_panel(self) -> Fit:
        """In a segment, two raters may give one label throughout. That is full agreement."""
        return self._fit(self.trios.first, self.trios.second, 1)

    @cached_property
    def with_first(self) -> Fit:
        """A candidate who matches a rater of one label does as well as that rater's partner."""
        return self._fit(self.trios.candidate, self.trios.first, self.within_panel.kappa)

    @cached_property
    def with_second(self) -> Fit:
        return self._fit(self.trios.candidate, self.trios.second, self.within_panel.kappa)

    def by_group(self, per_table: Reals) -> Reals:
        return sum_by(self.owner, per_table, self.ratings.n_groups)

    def mean(self, per_table: Reals) -> Reals:
        return np.asarray(self.by_group(self.items * per_table) / self.by_group(self.items))

    def effect_of_a_disagreement(self) -> Reals:
        """On kappa, times the number of items, for one of the size that chance would give."""
        varied, trios = self.within_panel.expected > 0, self.trios
        expected = np.where(varied, self.within_panel.expected, self.with_first.expected)
        second = np.where(varied[self.of_trio], trios.second, trios.candidate)
        if isinstance(self.distance, Quadratic):
            squared = self._fourth_moment(trios.first, second)
        elif isinstance(self.distance, Linear):
            squared = self._fit(trios.first, second, 0, Quadratic(self.distance.table)).expected
        elif isinstance(self.distance, Custom):
            squared = self._fit(trios.first, second, 0, Custom(self.distance.table**2)).expected
        else:
            squared = expected
        return np.asarray(self.mean(squared) / self.mean(expected) ** 2)

    @cached_property
    def _weight(self) -> Reals:
        return self.ratings.weight[self.trios.unit]

    def _average(self, per_trio: Reals) -> Reals:
        return sum_by(self.of_trio, self._weight * per_trio, len(self.owner)) / self.items

    def _fit(
        self, first: Ints, second: Ints, undefined: Reals | int, distance: Distance | None = None
    ) -> Fit:
        table = self.of_trio
        pairs = paired(first, second, self._weight, table, len(self.owner), self.ratings.n_labels)
        terms = chance.cohen(pairs, distance or self.distance)
        by_chance = terms.expected / self.items[table]
        expected = self._average(by_chance)
        divisor = np.where(expected > 0, expected, 1)
        ratio = self._average(terms.observed) / divisor
        influence = ratio[table] * (2 * by_chance - expected[table]) - terms.observed
        return Fit(
            np.where(expected > 0, 1 - ratio, undefined), expected, influence / divisor[table]
        )

    def _fourth_moment(self, first: Ints, second: Ints) -> Reals:
        """The mean of (x - y)⁴ by chance, from each side's own moments."""
        centre = self._average(self.distance.table[first])[self.of_trio]
        x, y = self.distance.table[first] - centre, centre - self.distance.table[second]
        terms = (comb(4, i) * self._average(x**i) * self._average(y ** (4 - i)) for i in range(5))
        return np.asarray(sum(terms))
