"""A confusion table as input: the form of every textbook example."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kappa_expectations.model.reasons import Reason, data_error

TABLE_FIELDS = {"column_A": "a", "column_B": "b", "count_column": "n"}
_TOTALS = {"all", "total", "totals", "sum", "grand total"}


def as_counted_rows(
    rows: Sequence[Any], columns: Sequence[Any], counts: Sequence[Sequence[Any]]
) -> dict[str, list[Any]]:
    """A row for each cell, in the columns of `TABLE_FIELDS`. Titled totals are left out.

    >>> as_counted_rows(["x", "Total"], ["x", "y"], [[3, 1], [3, 1]])
    {'a': ['x', 'x'], 'b': ['x', 'y'], 'n': [3, 1]}
    """
    if len(counts) != len(rows) or any(len(row) != len(columns) for row in counts):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"the table must have a count for each of {len(rows)} by {len(columns)} labels",
        )
    try:
        grid = np.array(counts, float).reshape(len(rows), len(columns))
    except (TypeError, ValueError):
        # The count column's own rule names the cell.
        grid = np.full((len(rows), len(columns)), np.nan)
    last_row, last_column = (_ends_in_totals(each) for each in (grid, grid.T))
    n_rows = len(rows) - (last_row and _is_total(rows, columns))
    n_columns = len(columns) - (last_column and _is_total(columns, rows))
    if last_row and last_column and min(grid.shape) > 2 and grid.shape == (n_rows, n_columns):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            "the table's last row and column are the totals of the others; leave them out",
        )
    cells = [(row, column) for row in range(n_rows) for column in range(n_columns)]
    return {
        "a": [rows[row] for row, _ in cells],
        "b": [columns[column] for _, column in cells],
        "n": [counts[row][column] for row, column in cells],
    }


def _ends_in_totals(grid: np.ndarray) -> bool:
    return len(grid) > 1 and np.array_equal(grid[:-1].sum(axis=0), grid[-1])


def _is_total(titles: Sequence[Any], across: Sequence[Any]) -> bool:
    """The last title says so, or is the only one that the other side lacks."""
    own, other = ([str(each).strip().casefold() for each in side] for side in (titles, across))
    return own[-1].rstrip(":") in _TOTALS or (len(own) > 2 and set(own) - set(other) == {own[-1]})
