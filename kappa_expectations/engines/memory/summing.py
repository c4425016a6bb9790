"""Sum columns of continuous scores, where there are too many to be worth keeping."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from kappa_expectations.engines.memory.condensing import codes_of
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, combined_ids, dense_ids, sum_by
from kappa_expectations.model.layouts import ScoreRequest, Wide
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.score_sums import ScoreSums
from kappa_expectations.model.states import Coded, Scores, ScoreTally, State, Tally
from kappa_expectations.model.summing import score_sums

_MOST_PAIRS_KEPT = 100_000
# Rows summed at a time, so that the temporary arrays stay in the processor's cache.
_BLOCK = 32_768
# A pair's features in terms of 1, its total, the square of that, and its squared difference.
_PAIR_FEATURES = np.array(
    [[1, 0, 0, 0], [2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0.5, 0.5], [0, 0, 0, 2]]
)


class _Block(NamedTuple):
    sums: ScoreSums
    counts: Ints
    ends: Reals
    n_disputed: int


def summed_if_many(parts: Sequence[State], layout: Wide) -> Sequence[State]:
    width = len(layout.raters)
    most = _MOST_PAIRS_KEPT if width == 2 else limits.PATTERNS.most // width
    kept = [part for part in parts if isinstance(part, Tally)]
    if len(kept) == len(parts) and sum(part.size for part in kept) <= most:
        return parts
    return [_summed(part, layout) if isinstance(part, Tally) else part for part in parts]


def _summed(tally: Tally, layout: Wide) -> ScoreTally:
    request, n_rows = layout.scores, tally.size
    scores = [own for own in map(tally.columns.get, layout.raters) if isinstance(own, Scores)]
    traits = {name: own for name, own in tally.columns.items() if isinstance(own, Coded)}
    group, rows = np.broadcast_to(0, n_rows), np.zeros(1, np.int64)
    if traits:
        group, rows = combined_ids(codes_of(traits.values()))
    n_groups = len(rows)
    step = max(_BLOCK, 4 * n_groups)

    def block(start: int) -> _Block:
        assert request is not None
        some = slice(start, start + step)
        columns = [own.numbers[some] for own in scores]
        # Scores too large to use show in the ends, and then the sums are not used.
        with np.errstate(all="ignore"):
            return _block(columns, tally.rows[some], group[some], n_groups, request)

    blocks = map_in_threads(block, range(0, n_rows or 1, step), n_rows)
    sums, counts, ends, disputed = zip(*blocks, strict=True)
    merged = ScoreSums.stacked(sums).merged(np.tile(np.arange(n_groups), len(blocks)), n_groups)
    return ScoreTally(
        raters=layout.raters,
        traits={name: column.take(rows) for name, column in traits.items()},
        sums=merged,
        items=sum_by(group, tally.rows, n_groups).astype(np.int64),
        counts=np.sum(counts, axis=0),
        ends=np.concatenate(ends),
        n_disputed=sum(disputed),
        words=tuple(_in_use(own.words) if own.words else frozenset() for own in scores),
    )


def _in_use(words: Coded) -> frozenset[object]:
    return frozenset(words.values[at] for at in dense_ids(words.codes)[1].tolist()) - {None}


def _block(
    columns: Sequence[Reals], weight: Ints, group: Ints, n_groups: int, request: ScoreRequest
) -> _Block:
    """NaN is a gap. `weight` is how many items each row stands for."""
    if request.missing:
        columns = [np.where(np.isin(own, request.missing), np.nan, own) for own in columns]
    # Rows that were not counted share a single weight of 1.
    is_plain = len(columns) == 2 and n_groups == 1 and len(weight) and not any(weight.strides)
    if is_plain and (block := _pairs(columns[0], columns[1], request)):
        return block
    grid = np.array(columns)
    given = ~np.isnan(grid)
    size = given.sum(axis=0)
    usable = size >= (len(grid) if request.complete_items else 2)
    counts = np.array([np.full(len(grid), weight.sum()), given @ weight, given @ (weight * usable)])
    low, high = np.fmin.reduce(grid), np.fmax.reduce(grid)
    ends = np.array([np.fmin.reduce(low, initial=np.nan), np.fmax.reduce(high, initial=np.nan)])
    if is_plain and usable.any():
        block = _pairs(grid[0, usable], grid[1, usable], request)
        assert block is not None
        return block._replace(counts=counts, ends=ends)
    kept = (given & usable).T
    rater, scores = kept.nonzero()[1], grid.T[kept]
    ratings = Ratings(
        size[usable], weight[usable] * 1.0, group[usable], rater, scores, n_groups, len(grid), None
    )
    sums = score_sums(ratings, complete_items=request.complete_items)
    return _Block(sums, counts, ends, int(weight @ (usable & (low < high))))


def _pairs(first: Reals, second: Reals, request: ScoreRequest) -> _Block | None:
    """The usual case in few passes, or None if it has gaps."""
    ends = np.array([first.min(), second.min(), first.max(), second.max()])
    if np.isnan(ends).any():
        return None
    centres = np.array([first[0], second[0]][: 1 + request.complete_items])
    total, gap = first - centres[0], second - centres[-1]
    total, gap = total + gap, np.subtract(total, gap, out=gap)
    n, sums = len(total), (total.sum(), gap.sum() if request.complete_items else 0)
    terms = total, total * total, np.multiply(gap, gap, out=gap)
    products = np.zeros((4, 4))
    for i, j in combinations_with_replacement(range(3), 2):
        # Unlike a matrix product, this starts no threads of its own.
        products[i + 1, j + 1] = products[j + 1, i + 1] = np.einsum("i,i->", terms[i], terms[j])
    products[0] = products[:, 0] = n, sums[0], products[1, 1], terms[2].sum()
    totals = np.array([sums[0] + sums[1], sums[0] - sums[1]])[: len(centres)] / 2
    features = _PAIR_FEATURES @ products @ _PAIR_FEATURES.T
    low, high = ends.min(keepdims=True), ends.max(keepdims=True)
    summed = ScoreSums(features[None], centres[None], totals[None], low, high, 2)
    return _Block(summed, np.full((3, 2), n), ends, int(np.count_nonzero(first != second)))
