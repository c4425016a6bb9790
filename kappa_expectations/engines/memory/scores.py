"""Read a column as continuous scores, without listing its distinct numbers."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.engines.memory.cells import Cells
from kappa_expectations.engines.memory.encoding import Encoder
from kappa_expectations.model.arrow_types import is_number, is_text, matching
from kappa_expectations.model.states import Scores
from kappa_expectations.model.values import NUMERAL


def as_scores(cells: Cells, encode: Encoder) -> Scores:
    """Whatever is not a plain number is left, as `words`, to the label rules."""
    if isinstance(cells, np.ndarray) and cells.ndim == 1:
        if cells.dtype.kind in "iuf":
            return Scores(cells.astype(float, copy=False))
        if cells.dtype.kind in "OU":
            cells = _as_arrow(cells)
    if isinstance(cells, pa.ChunkedArray):
        if pa.types.is_dictionary(cells.type) and not cells.type.ordered:
            cells = cells.cast(cells.type.value_type)
        if is_number(cells.type):
            return Scores(cells.cast(pa.float64(), safe=False).to_numpy())
        if is_text(cells.type):
            return _from_text(cells.cast(pa.large_string()), encode)
    return Scores(np.full(len(cells), np.nan), encode(cells).coded())


def _from_text(text: pa.ChunkedArray, encode: Encoder) -> Scores:
    text = pc.utf8_trim_whitespace(text)
    numerals = matching(text, NUMERAL)
    words = pc.if_else(numerals.is_null(), text, None)
    numbers = numerals.cast(pa.float64()).to_numpy()
    return Scores(numbers, None if words.null_count == len(words) else encode(words).coded())


def _as_arrow(cells: np.ndarray) -> Cells:
    import pandas as pd

    kind = pd.api.types.infer_dtype(cells)
    column = pd.Series(cells, dtype=object)
    # A cell that will not convert leaves its column to the label rules, which can name it.
    with suppress(ArithmeticError, TypeError, ValueError):
        if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
            return pa.chunked_array([pa.array(column.astype("Float64"))])
        if kind in ("string", "mixed", "mixed-integer") and all(
            issubclass(held, (str, int, float, type(None), type(pd.NA)))
            for held in set(map(type, cells))
        ):
            return pa.chunked_array([pa.array(column.astype("string"))])
    return cells
