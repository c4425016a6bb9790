"""A column per rater, in memory."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from kappa_expectations.engines.memory.frame import Frame, trait_limits
from kappa_expectations.engines.memory.summing import ColumnSummer
from kappa_expectations.engines.memory.tallying import tally
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Column, Scores, ScoreTally, Tally
from kappa_expectations.model.values import LARGEST_NUMBER

_SAMPLE = 2000
_MOST_PAIR_SCORES_KEPT = 200_000
_MOST_PANEL_SCORES_KEPT = 2_000_000


def count_wide(frame: Frame, layout: Wide) -> Tally | ScoreTally:
    if not layout.scores or _few_distinct_numbers(frame, layout.raters):
        try:
            return tally(frame.encoded(wide_limits(layout)))
        except DataError:
            if not layout.scores:
                raise
    columns = wide_columns(frame, layout)
    return _summed(columns, layout) or Tally(columns, np.ones(frame.n_rows, np.int64))


def _few_distinct_numbers(frame: Frame, raters: Sequence[str]) -> bool:
    """Scores on a short scale are counted as labels are. A sample is enough to try that."""
    columns = [frame.cells[name] for name in raters]
    return frame.n_rows > _SAMPLE and all(
        isinstance(cells, np.ndarray)
        and cells.dtype in (np.int64, np.float64)
        and len(pd.unique(cells[:: frame.n_rows // _SAMPLE].ravel())) <= _SAMPLE // 10
        for cells in columns
    )


def _summed(columns: Mapping[str, Column], layout: Wide) -> ScoreTally | None:
    """None where the scores are few enough to keep, or need a closer look than sums allow."""
    request = layout.scores
    scores = [own for own in map(columns.get, layout.raters) if isinstance(own, Scores)]
    if not request or not request.may_sum or len(columns) > len(scores):
        return None
    n_rows = len(scores[0].numbers)
    # Keeping them lets a result say which of several raters is the weakest.
    most_kept = _MOST_PANEL_SCORES_KEPT if len(scores) > 2 else _MOST_PAIR_SCORES_KEPT
    if n_rows * len(scores) <= most_kept or any(own.words for own in scores):
        return None
    summer = ColumnSummer(len(scores), request)
    numbers = [own.numbers for own in scores]
    sums, (given, compared) = summer.sum(numbers, np.broadcast_to(0, n_rows), 1)
    # The sums saw only the scores that were compared.
    unseen = (own for own, lone in zip(numbers, given > compared, strict=True) if lone)
    largest = max(-sums.low[0], sums.high[0], *(np.fmax.reduce(np.abs(own)) for own in unseen))
    if not summer.found_an_item or largest > LARGEST_NUMBER:
        return None
    return ScoreTally(
        layout.raters, {}, sums, np.array([n_rows]), np.full(len(given), n_rows), given, compared
    )


def wide_limits(layout: Wide) -> dict[str, Limit]:
    roles = dict.fromkeys(layout.raters, limits.LABELS)
    roles |= trait_limits(layout)
    return roles if layout.count_column is None else {**roles, layout.count_column: limits.PATTERNS}


def wide_columns(frame: Frame, layout: Wide) -> dict[str, Column]:
    """Every row of the layout's columns, uncounted."""
    others = {
        name: limit for name, limit in wide_limits(layout).items() if name not in layout.raters
    }
    columns = {name: frame.ratings(name, layout.scores) for name in layout.raters}
    return columns | {name: column.coded() for name, column in frame.encoded(others).items()}
