"""Read a column for each rater, as one run of cells."""

from collections.abc import Mapping

import numpy as np

from kappa_expectations.model.arrays import Ints, dense_ids, narrowest
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.states import Coded, Column
from kappa_expectations.model.wording import quoted
from kappa_expectations.resolve.columns import Cells, read_columns
from kappa_expectations.resolve.labels import MISSING

_FEWEST_CELLS_NARROWED = 1 << 21


def read_grid(columns: Mapping[str, Column], n_rows: int, policy: Policy) -> tuple[Ints, Cells]:
    """The rater and the reading of each cell, row by row."""
    coded = {name: column for name, column in columns.items() if isinstance(column, Coded)}
    is_large = len(columns) * n_rows >= _FEWEST_CELLS_NARROWED
    if is_large and len(coded) == len(columns) and policy.reading is not Reading.SCORE:
        return _read_narrowly(coded, n_rows, policy)
    return _read(columns, n_rows, policy)


def _read(columns: Mapping[str, Column], n_rows: int, policy: Policy) -> tuple[Ints, Cells]:
    raters = list(columns)
    rater = np.tile(np.arange(len(raters)), n_rows)
    return rater, read_columns(
        list(columns.values()), rater, raters, lambda at: f"column {quoted(raters[at])}", policy
    )


def _read_narrowly(columns: Mapping[str, Coded], n_rows: int, policy: Policy) -> tuple[Ints, Cells]:
    """The label rules see each column's values once, and a cell then takes a byte or two."""
    used = {name: dense_ids(column.codes, narrow=True)[1] for name, column in columns.items()}
    most = max(map(len, used.values()))
    once = {
        name: Coded(np.resize(used[name], most), column.values, column.order)
        for name, column in columns.items()
    }
    _, cells = _read(once, most, policy)
    # There is room for a product, as where two labels or two raters make one number.
    kind = narrowest(len(cells.scale.labels) ** 2)
    label = np.empty((n_rows, len(columns)), kind)
    for at, (name, column) in enumerate(columns.items()):
        table = np.zeros(len(column.values), kind)
        table[once[name].codes] = cells.label[at :: len(columns)]
        label[:, at] = table[column.codes]
    rater = np.tile(np.arange(len(columns), dtype=narrowest(len(columns) ** 2)), n_rows)
    return rater, cells._replace(label=label.ravel(), present=label.ravel() != MISSING)
