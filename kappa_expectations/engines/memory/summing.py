"""Sum columns of continuous scores, where there are too many to be worth keeping."""

from collections.abc import Sequence

import numpy as np

from kappa_expectations.engines.memory.condensing import codes_of
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, combined_ids, example_rows, max_by, sum_by
from kappa_expectations.model.layouts import ScoreRequest, Wide
from kappa_expectations.model.score_sums import ScoreSums, item_features, summed_products
from kappa_expectations.model.states import Coded, Scores, ScoreTally, State, Tally

_MOST_PAIRS_KEPT = 100_000
# Rows summed at a time, so that the temporary arrays stay in the processor's cache.
_BLOCK = 32_768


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

    def block(start: int) -> tuple[ScoreSums, Ints, Reals, int]:
        assert request is not None
        some = slice(start, start + step)
        grid = np.array([own.numbers[some] for own in scores])
        # Scores too large to use show in the ends, and then the sums are not used.
        with np.errstate(all="ignore"):
            return _block(grid, tally.rows[some], group[some], n_groups, request)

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
        words=tuple(frozenset(own.words.values if own.words else ()) - {None} for own in scores),
    )


def _block(
    grid: Reals, weight: Ints, group: Ints, n_groups: int, request: ScoreRequest
) -> tuple[ScoreSums, Ints, Reals, int]:
    """`grid` has a row for each rater, in which NaN is a gap."""
    if request.missing:
        grid[np.isin(grid, request.missing)] = np.nan
    low, high = np.fmin.reduce(grid), np.fmax.reduce(grid)
    ends = np.array([np.fmin.reduce(low, initial=np.nan), np.fmax.reduce(high, initial=np.nan)])
    counts, size = np.full((3, len(grid)), weight.sum()), np.full(len(group), float(len(grid)))
    if (absent := np.isnan(grid)).any():
        size -= absent.sum(axis=0)
        usable = size >= (len(grid) if request.complete_items else 2)
        counts[1:] = ~absent @ weight, ~absent @ (weight * usable)
        grid, size, weight, group, low, high = (
            each[..., usable] for each in (grid, size, weight, group, low, high)
        )
    # Each group is centred on one of its own items, which removes any large offset.
    centres = np.zeros((n_groups, len(grid) if request.complete_items else 1))
    if len(group):
        anchor = example_rows(group, n_groups)
        centres = (grid if request.complete_items else low[None])[:, anchor].T
    grid -= centres[group].T
    totals = np.zeros_like(centres)
    if request.complete_items:
        totals = np.column_stack([sum_by(group, own * weight, n_groups) for own in grid])
    first = np.fmin.reduce(grid)
    gaps = np.fmax(grid - first, 0)
    measures = item_features(size, first, gaps.sum(axis=0), (gaps * gaps).sum(axis=0))
    features = [np.ones(len(size)), *measures]
    products = summed_products([each * weight for each in features], features, group, n_groups)
    extremes = -max_by(group, -low, n_groups), max_by(group, high, n_groups)
    sums = ScoreSums(products, centres, totals, *extremes, len(grid))
    return sums, counts, ends, int(weight @ (low < high))
