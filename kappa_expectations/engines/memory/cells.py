"""Reach a column's own buffers, as a NumPy array or as Arrow chunks, without copying them."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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


def _buffers(column: Any) -> Cells:
    if isinstance(column, pd.Series | pd.Index):
        column = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
    if isinstance(column, np.ma.MaskedArray):
        return np.array(column.tolist(), object)
    if isinstance(column, np.ndarray | pd.Categorical | pa.ChunkedArray):
        return column
    if isinstance(column, pd.arrays.ArrowExtensionArray):
        return column.__arrow_array__()
    if isinstance(
        column, pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray
    ):
        return pa.chunked_array([column.__arrow_array__()])
    if isinstance(column, pd.arrays.DatetimeArray):
        return pa.chunked_array([pa.array(column)])
    if isinstance(column, pd.api.extensions.ExtensionArray):
        return np.asarray(column, dtype=object)
    if isinstance(column, pa.Array):
        return pa.chunked_array([column])
    if hasattr(column, "__arrow_c_stream__"):
        return pa.chunked_array(column)
    if hasattr(column, "__array__"):
        return np.asarray(column)
    return np.fromiter(column, object)


def as_series(cells: Cells) -> pd.Series:
    if isinstance(cells, pa.ChunkedArray):
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        return pd.Series(pd.arrays.ArrowExtensionArray(cells))
    return pd.Series(np.asarray(cells), copy=False)
