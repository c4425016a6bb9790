"""Pair one rater's spans with another's, one to one, for many pairs of ratings at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Ints, Reals, combined_ids, dense_ids, ranges
from kappa_expectations.model.compound import Members, SpanSet
from kappa_expectations.stats.distances import Distance

_SPANS_AT_A_TIME = 100_000


class _Side(NamedTuple):
    """One rating's spans in each pair: which pair, and which of all the scale's spans."""

    pair: Ints
    span: Ints

    def without(self, matched: Bools) -> "_Side":
        return _Side(self.pair[~matched], self.span[~matched])


@dataclass(frozen=True)
class SpanDistance(Distance):
    """One minus the F1 of two ratings. `table` counts their spans.

    `start` and `end` have an entry for each of `members.member`.
    """

    members: Members
    start: Ints
    end: Ints
    by_overlap: bool

    @classmethod
    def of(cls, scale: Sequence[SpanSet], *, by_overlap: bool) -> "SpanDistance":
        members = Members.of(scale)
        start, end = np.concatenate([each.extents for each in scale]).T
        return cls(members.size.astype(float), members, start, end, by_overlap)

    @property
    def largest(self) -> float:
        return 1

    def points(self, group: Ints, label: Ints, mass: Reals) -> Reals:
        return label

    def between(self, first: Reals, second: Reals) -> Reals:
        marked = self.table[first] + self.table[second]
        return np.asarray((marked - 2 * self.matches(first, second)) / np.maximum(marked, 1))

    def matches(self, first: Ints, second: Ints) -> Ints:
        found = np.zeros(len(first), np.int64)
        for block, one, other in self._blocks(first, second):
            matched, _ = self._matched(one, other)
            found[block] = np.bincount(one.pair[matched], minlength=block.stop - block.start)
        return found

    def differences(self, first: Ints, second: Ints) -> Ints:
        """Rows that count, for each pair of ratings, the matches and each kind of difference.

        Of the spans left over, two that overlap differ in boundary if they have one label, and
        otherwise in label. The last row has the rest, which the other rater missed.
        """
        found = np.zeros((4, len(first)), np.int64)
        stages: tuple[Callable[[_Side, _Side], tuple[Bools, Bools]], ...] = (
            self._matched,
            partial(self._overlapping, same_label=True),
            partial(self._overlapping, same_label=False),
        )
        for block, one, other in self._blocks(first, second):
            n_pairs = block.stop - block.start
            for kind, pair_up in enumerate(stages):
                mine, theirs = pair_up(one, other)
                found[kind, block] = np.bincount(one.pair[mine], minlength=n_pairs)
                one, other = one.without(mine), other.without(theirs)
            found[3, block] = np.bincount(np.append(one.pair, other.pair), minlength=n_pairs)
        return found

    def split_by_label(self) -> tuple["SpanDistance", Ints]:
        """A scale with the empty rating and then each rating's spans of each label.

        Also gives, for each but the first, the rating times the number of labels plus the label.
        """
        members = self.members
        whole = np.arange(len(members.size)).repeat(members.size)
        part, keys = dense_ids(whole * len(members.labels) + members.member)
        order, size = np.argsort(part, kind="stable"), np.bincount(part + 1, minlength=1)
        parts = Members(members.labels, size, members.member[order])
        split = replace(self, members=parts, start=self.start[order], end=self.end[order])
        return replace(split, table=size.astype(float)), keys

    def _blocks(self, first: Ints, second: Ints) -> Iterator[tuple[slice, _Side, _Side]]:
        size = self.members.size
        block = (size[first] + size[second]).cumsum() // _SPANS_AT_A_TIME
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(block)) + 1), len(first)]):
            one, other = (
                _Side(*self.members.spread_out(each[start:stop])) for each in (first, second)
            )
            yield slice(start, stop), one, other

    def _matched(self, one: _Side, other: _Side) -> tuple[Bools, Bools]:
        if self.by_overlap:
            return self._overlapping(one, other, same_label=True)
        pair, span = np.concatenate([one, other], axis=1)
        columns = (pair, self.start[span], self.end[span], self.members.member[span])
        ids, _ = combined_ids([(each, int(each.max(initial=0)) + 1) for each in columns])
        twice = np.bincount(ids)[ids] == 2
        return twice[: len(one.pair)], twice[len(one.pair) :]

    def _overlapping(self, one: _Side, other: _Side, *, same_label: bool) -> tuple[Bools, Bools]:
        """The spans of each side that a largest matching of overlapping spans takes in."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import maximum_bipartite_matching

        pair, span = np.concatenate([one, other], axis=1)
        lane, _ = dense_ids(
            pair * len(self.members.labels) + same_label * self.members.member[span]
        )
        # With each lane on a stretch of its own, all of them are searched at once.
        low = (lane << 32) + self.start[span]
        high = np.maximum((lane << 32) + self.end[span], low + 1)
        n = len(one.pair)
        mine, inside_mine = _starting_within(low[:n], high[:n], low[n:])
        theirs, inside_theirs = _starting_within(low[n:] + 1, high[n:], low[:n])
        edges = np.concatenate([[mine, inside_mine], [inside_theirs, theirs]], axis=1)
        graph = csr_array(
            (np.ones(edges.shape[1], bool), tuple(edges.astype(np.int32))),
            (n + 1, len(low) - n + 1),
        )
        partner = maximum_bipartite_matching(graph, perm_type="column")[:n]
        return partner >= 0, np.isin(np.arange(len(low) - n), partner)


def _starting_within(low: Ints, high: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Every pair of a stretch and a start that lies in it."""
    order = np.argsort(starts, kind="stable")
    first, last = np.searchsorted(starts[order], low), np.searchsorted(starts[order], high)
    limits.OVERLAPS.enforce((last - first).sum())
    return np.arange(len(low)).repeat(last - first), order[ranges(first, last - first)]
