"""Sum columns of continuous scores, where there are too many to be worth keeping."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model.arrays import Ints, Reals, max_by, sum_by
from kappa_expectations.model.layouts import ScoreRequest
from kappa_expectations.model.score_sums import ScoreSums, item_features, summed_products

# Rows summed at a time, so that the temporary arrays stay in the processor's cache.
_BLOCK = 32_768


class ColumnSummer:
    """All that it sums is centred on the first usable item it meets, so that parts can be added."""

    def __init__(self, n_raters: int, request: ScoreRequest) -> None:
        self.request = request
        self.needed = n_raters if request.complete_items else 2
        self.centres = np.zeros(n_raters if request.complete_items else 1)
        self.found_an_item = False

    def sum(self, columns: Sequence[Reals], group: Ints, n_groups: int) -> tuple[ScoreSums, Ints]:
        """The sums, and two rows: each rater's scores given, and those compared. NaN is a gap."""
        step = max(_BLOCK, 4 * n_groups)
        blocks = [slice(start, start + step) for start in range(0, len(group) or 1, step)]

        def work(rows: slice) -> tuple[ScoreSums, Ints]:
            return self._block([column[rows] for column in columns], group[rows], n_groups)

        parts = []
        while blocks and not self.found_an_item:
            parts.append(work(blocks.pop(0)))
        parts += map_in_threads(work, blocks, len(group))
        sums = [each for each, _ in parts]
        whole = replace(
            sums[-1],
            products=np.sum([each.products for each in sums], axis=0),
            rater_totals=np.sum([each.rater_totals for each in sums], axis=0),
            low=np.min([each.low for each in sums], axis=0),
            high=np.max([each.high for each in sums], axis=0),
        )
        return whole, np.sum([counts for _, counts in parts], axis=0)

    def _block(
        self, columns: Sequence[Reals], group: Ints, n_groups: int
    ) -> tuple[ScoreSums, Ints]:
        grid = np.array(columns)
        if self.request.missing:
            grid[np.isin(grid, self.request.missing)] = np.nan
        absent = np.isnan(grid)
        given, size = np.full(len(grid), len(group)), np.full(len(group), float(len(grid)))
        compared = given
        if absent.any():
            given, size = given - absent.sum(axis=1), size - absent.sum(axis=0)
            usable = size >= self.needed
            compared = np.count_nonzero(~absent & usable, axis=1)
            grid, size, group = grid[:, usable], size[usable], group[usable]
        low, high = np.fmin.reduce(grid), np.fmax.reduce(grid)
        if len(size) and not self.found_an_item:
            self.centres = grid[:, 0].copy() if self.request.complete_items else low[:1].copy()
            self.found_an_item = True
        totals = np.zeros((n_groups, 1))
        # Scores too large to use are refused by the caller, who sees them in `low` and `high`.
        with np.errstate(all="ignore"):
            grid -= self.centres[:, None]
            if self.request.complete_items:
                totals = np.column_stack([sum_by(group, own, n_groups) for own in grid])
            first = np.fmin.reduce(grid)
            gaps = np.fmax(grid - first, 0)
            measures = item_features(size, first, gaps.sum(axis=0), (gaps * gaps).sum(axis=0))
            features = [np.ones(len(size)), *measures]
            products = summed_products(features, features, group, n_groups)
        extremes = -max_by(group, -low, n_groups), max_by(group, high, n_groups)
        centres = np.tile(self.centres, (n_groups, 1))
        return ScoreSums(products, centres, totals, *extremes, len(grid)), np.array(
            [given, compared]
        )
