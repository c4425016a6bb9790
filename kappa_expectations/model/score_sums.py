"""The sums that interval alpha and the ICC need, whose size does not grow with the items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, example_rows, max_by, sum_by

ITEM, SIZE, TOTAL, SQUARES, SPREAD = range(5)
_HANDFUL, _LARGE_SHARE = 5, 0.25


def item_features(size: Any, first: Any, gaps: Any, squared_gaps: Any) -> list[Any]:
    """An item's SIZE, TOTAL, SQUARES and SPREAD, from arrays or from an engine's expressions.

    `first` is one of the item's centred scores and the gaps are summed from it, so that equal
    scores give a spread of exactly zero. SPREAD is size times the mean squared difference.
    """
    total = size * first + gaps
    squares = squared_gaps + first * (total + gaps)
    return [size, total, squares, 2 * (size * squared_gaps - gaps * gaps) / (size - 1)]


def summed_products(
    weighted: Sequence[Reals], features: Sequence[Reals], group: Ints, n_groups: int
) -> Reals:
    """`weighted` is each of the features times the items that a row stands for."""
    products = np.zeros((n_groups, 5, 5), features[0].dtype)
    for i, j in combinations_with_replacement(range(5), 2):
        if n_groups == 1 and products.dtype != object:
            # Unlike a matrix product, this starts no threads of its own.
            total = np.einsum("i,i->", weighted[i], features[j])
        else:
            total = sum_by(group, weighted[i] * features[j], n_groups)
        products[:, i, j] = products[:, j, i] = total
    return products


@dataclass(frozen=True)
class ScoreSums:
    """For each group, the summed products of every two item features, with ITEM being 1.

    Scores are centred first. For complete items each rater has a centre and a total of their own;
    otherwise there is one centre. `low` and `high` are the extreme scores, not centred.
    """

    products: Reals
    centres: Reals
    rater_totals: Reals
    low: Reals
    high: Reals
    n_raters: int

    @classmethod
    def stacked(cls, parts: Sequence["ScoreSums"]) -> "ScoreSums":
        """The groups of them all."""
        arrays = ((own.products, own.centres, own.rater_totals, own.low, own.high) for own in parts)
        products, centres, totals, low, high = map(np.concatenate, zip(*arrays, strict=True))
        return cls(products, centres, totals, low, high, parts[0].n_raters)

    def merged(self, group: Ints, n_groups: int) -> "ScoreSums":
        """Add up the parts of each group, about the centres of its largest."""

        def added(parts: Reals) -> Reals:
            merged = np.zeros((n_groups, *parts.shape[1:]))
            np.add.at(merged, group, parts)
            return merged

        by_size = self.products[:, ITEM, ITEM].argsort()
        centres = self.centres[by_size[example_rows(group[by_size], n_groups)]]
        with np.errstate(all="ignore"):
            moved = self._about(centres[group])
            products, totals = added(moved.products), added(moved.rater_totals)
        extremes = -max_by(group, -self.low, n_groups), max_by(group, self.high, n_groups)
        return ScoreSums(products, centres, totals, *extremes, self.n_raters)

    def _about(self, centres: Reals) -> "ScoreSums":
        """With other centres, which make each feature a weighted sum of the old ones.

        Where the raters' centres move apart, an item's SQUARES and SPREAD gain an amount that is
        known only on average. The ICC uses it only in sums, or where it cancels.
        """
        n, k = self.products[:, ITEM, ITEM, None], centres.shape[1]
        moves = self.centres - centres
        common = moves.mean(axis=1)
        apart = moves - common[:, None]
        gain = (apart * (2 * self.rater_totals / np.maximum(n, 1) + apart)).sum(axis=1)
        change = np.tile(np.eye(5), (len(n), 1, 1))
        change[:, TOTAL, SIZE] = common
        change[:, SQUARES, TOTAL], change[:, SQUARES, SIZE] = 2 * common, common**2
        change[:, SQUARES, ITEM], change[:, SPREAD, ITEM] = gain, 2 * k * gain / max(k - 1, 1)
        products = change @ self.products @ change.transpose(0, 2, 1)
        totals = self.rater_totals + n * moves
        return replace(self, products=products, centres=centres, rater_totals=totals)

    def may_rest_on_outliers(self) -> bool:
        """Whether a few items, or many at one far-out score, could hold much of the variance.

        For a single group.
        """
        n, count, total = self.products[0, ITEM, :3]
        mean = self.centres.mean() + total / count
        products = self._about(np.full_like(self.centres, mean)).products[0]
        second = products[ITEM, SQUARES] / count
        third, fourth = products[[TOTAL, SQUARES], SQUARES] / products[SIZE, SIZE]
        ends = self.low[0] - mean, self.high[0] - mean
        # Subtotals are few and hold half the sum, so they set the mean square.
        top = self.high[0] * mean
        if self.low[0] >= 0 and fourth > 4 * second**2 and second + mean**2 >= _LARGE_SHARE * top:
            return True
        for near, far in (ends, ends[::-1]):
            # This is above zero only between the far end and the third of the range at the other.
            between = -np.poly([near, near, near + (far - near) / 3, far])
            is_cut_off = between @ [fourth, third, second, 0, 1] <= 0
            held = max(_HANDFUL * far**2 / n, fourth / far**2 if is_cut_off and far else 0)
            if held >= _LARGE_SHARE * second:
                return True
        return False
