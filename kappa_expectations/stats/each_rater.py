"""Turn one sample into a group for each rater, who is paired with each other rating of an item.

An item counts once. The work goes a block of units at a time, so memory does not grow with them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_expectations.model.arrays import ranges, sum_by
from kappa_expectations.model.ratings import Ratings, paired
from kappa_expectations.model.score_sums import ScoreSums
from kappa_expectations.model.summing import score_sums
from kappa_expectations.stats.regrouping import merged_pairs

_RATINGS_AT_A_TIME = 200_000
_MOST_LABELS_TO_TABULATE = 12
_MOST_CELLS = 200_000


def comparisons_by_rater(ratings: Ratings) -> int:
    if ratings.n_labels is None:
        return int(ratings.size @ ratings.size)
    return sum(int(np.bincount(block.cells.unit) @ block.size) for block in _blocks(ratings))


def by_rater(ratings: Ratings, only: int | None = None) -> Ratings:
    """With `only`, the other raters' groups may be left empty."""
    n_labels = ratings.n_labels or np.inf
    is_small = (
        n_labels <= _MOST_LABELS_TO_TABULATE and ratings.n_raters * n_labels**2 <= _MOST_CELLS
    )
    if is_small and not ratings.is_drawn_unevenly:
        return _tabulated(ratings)
    parts = [_paired_off(block, only) for block in _blocks(ratings)]
    names = ("size", "weight", "group", "rater", "label", "cluster", "sampling")
    given = [name for name in names if getattr(parts[0], name) is not None]
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts]) for name in given
    }
    return replace(parts[0], **joined).compressed(keep_raters=True)


def summed_by_rater(scores: Ratings, *, complete_items: bool) -> ScoreSums:
    """Pairs of scores cannot be merged, so each block's are summed."""
    pairs = (_paired_off(block, None) for block in _blocks(scores))
    parts = [score_sums(each, complete_items=complete_items) for each in pairs]
    rater = np.tile(np.arange(scores.n_raters), len(parts))
    return ScoreSums.stacked(parts).merged(rater, scores.n_raters)


def _blocks(ratings: Ratings) -> Iterator[Ratings]:
    at_a_time = max(_RATINGS_AT_A_TIME, 20 * ratings.n_raters)
    return ratings.blocks(max(at_a_time * len(ratings.size) // len(ratings.label), 1))


def _paired_off(ratings: Ratings, only: int | None) -> Ratings:
    if ratings.n_labels is None:
        unit, label, times = ratings.unit, ratings.label, np.ones(len(ratings.label), np.int64)
    else:
        unit, label, times = ratings.cells
    width = np.bincount(unit)
    choices = width[ratings.unit] * (True if only is None else ratings.rater == only)
    own = np.arange(len(ratings.label)).repeat(choices)
    other = ranges((width.cumsum() - width)[ratings.unit], choices)
    itself = own == other if ratings.n_labels is None else ratings.label[own] == label[other]
    weight = (ratings.weight / (ratings.size - 1))[unit[other]] * (times[other] - itself)
    own, other, weight = own[weight > 0], other[weight > 0], weight[weight > 0]
    return merged_pairs(ratings, own, label[other], weight, ratings.rater[own], ratings.n_raters)


def _tabulated(ratings: Ratings) -> Ratings:
    """With few labels, a pass for each is several times quicker than listing the pairs."""
    n_labels = ratings.n_labels or 0
    table = np.zeros((ratings.n_raters * n_labels, n_labels))
    for block in _blocks(ratings):
        row = block.rater.astype(np.int64) * n_labels + block.label
        share = block.per_rating(block.weight / (block.size - 1))
        for label in range(n_labels):
            itself = (block.label == label).astype(float)
            others = block.per_rating(block.by_unit(itself)) - itself
            table[:, label] += sum_by(row, share * others, len(table))
    row, second = table.nonzero()
    rater, first = np.divmod(row, n_labels)
    return paired(first, second, table[row, second], rater, ratings.n_raters, n_labels)
