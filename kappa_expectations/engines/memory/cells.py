"""Reach a column's own buffers, as a NumPy array or as Arrow chunks, without copying them."""

import sys
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kappa_expectations.model.arrow_types import decoded
from kappa_expectations.model.keys import as_text

if TYPE_CHECKING:
    import pandas as pd

Cells: TypeAlias = "NDArray[Any] | pd.Categorical | pa.ChunkedArray"

_WIDER = {
    pa.float16(): pa.float32(),
    pa.string_view(): pa.large_string(),
    pa.binary_view(): pa.large_binary(),
}


def cells_of(column: Any) -> Cells:
    """Only the rare types that Arrow and pandas cannot sort or take from are converted."""
    cells = _buffers(column)
    if isinstance(cells, np.ndarray):
        if cells.dtype == np.float16:
            return cells.astype(np.float32)
        return cells if cells.dtype.isnative else cells.astype(cells.dtype.newbyteorder("="))
    if isinstance(cells, pa.ChunkedArray):
        if pa.types.is_run_end_encoded(cells.type):
            return cells_of(pc.run_end_decode(cells))
        if not isinstance(cells.type, pa.BaseExtensionType) and cells.type in _WIDER:
            return cells.cast(_WIDER[cells.type])
    return cells


def is_pandas(value: object, *kinds: str) -> bool:
    """Only a program that has loaded pandas can hold its objects, and loading it takes long."""
    if "pandas" not in sys.modules:
        return False
    import pandas as pd  # This waits if another thread is still loading it.

    return isinstance(value, tuple(getattr(pd, kind) for kind in kinds))


def _buffers(column: Any) -> Cells:
    if is_pandas(column, "Series", "Index"):
        column = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
    if isinstance(column, np.ma.MaskedArray):
        return np.array(column.tolist(), object)
    if isinstance(column, np.ndarray | pa.ChunkedArray) or is_pandas(column, "Categorical"):
        return column
    if isinstance(column, pa.Array):
        return pa.chunked_array([column])
    if hasattr(column, "__arrow_c_stream__"):
        return pa.chunked_array(column)
    # Of pandas' own arrays, those of numbers, booleans and times, and any that Arrow backs.
    dtype = getattr(column, "dtype", None)
    if getattr(dtype, "storage", "").startswith("pyarrow") or (
        (hasattr(column, "__arrow_array__") and column.dtype.kind in "iufb") or hasattr(dtype, "tz")
    ):
        return _buffers(pa.array(column))
    if hasattr(column, "__array__"):
        return np.asarray(column)
    return np.fromiter(column, object)


def as_arrow(name: str, cells: Cells) -> pa.ChunkedArray:
    """The column in Arrow, with no dictionary. Mixed objects become text."""
    column: Any = cells
    if not isinstance(cells, pa.ChunkedArray):
        try:
            column = cells_of(pa.array(cells, from_pandas=True))
        except (ArithmeticError, TypeError, ValueError, pa.ArrowException):
            return as_text(name, np.asarray(cells, dtype=object).tolist())
    if isinstance(column.type, pa.BaseExtensionType):
        return as_text(name, column.to_pylist())
    return decoded(column)
