"""Number the items that key columns name.

Outer spaces are ignored, a typed whole number is its plain text, and a blank key is no key.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.engines.memory.cells import Cells, cells_of
from kappa_expectations.model.arrays import Bools, Ints, combined_ids, dense_ids
from kappa_expectations.model.arrow_types import is_number, is_text
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.values import UnsupportedValueError, plain
from kappa_expectations.model.wording import quoted


class Keyed(NamedTuple):
    """Each row's unit, and each unit's key. A row with no key is a unit of its own."""

    unit: Ints
    null_key: Bools
    ids: pa.Table


def number_keys(columns: Mapping[str, pa.ChunkedArray]) -> Keyed:
    """The columns must come from `key_column`."""
    encoded = {name: _encode(column) for name, column in columns.items()}
    if len(encoded) == 1 and not any(column.null_count for column in columns.values()):
        [(name, (unit, distinct))] = encoded.items()
        return Keyed(unit, np.zeros(len(distinct), bool), pa.table({name: distinct}))
    keyless = np.logical_or.reduce([codes == len(keys) for codes, keys in encoded.values()])
    parts = [(codes, len(distinct) + 1) for codes, distinct in encoded.values()]
    if keyless.any():
        parts.append((keyless.cumsum() * keyless, int(keyless.sum()) + 1))
    unit, rows = combined_ids(parts)
    return Keyed(unit, keyless[rows], pa.table(dict(columns)).take(rows))


def _encode(column: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Codes and distinct keys. A null gets the code after the last."""
    if pa.types.is_integer(column.type) and len(column) and not column.null_count:
        numbers = column.to_numpy()
        lowest = int(numbers.min())
        if int(numbers.max()) - lowest < 4 * len(numbers):
            codes, distinct = dense_ids(numbers - lowest if lowest else numbers)
            return codes, pa.array(distinct + lowest)
    encoded = column.combine_chunks().dictionary_encode()
    codes = pc.fill_null(encoded.indices, len(encoded.dictionary))
    return codes.to_numpy(), encoded.dictionary


def stacked(sides: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Key columns end to end, as text unless all are whole numbers."""
    kind = pa.int64() if all(side.type == pa.int64() for side in sides) else pa.large_string()
    return pa.chunked_array([chunk for side in sides for chunk in side.cast(kind).chunks], kind)


def loosened(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Keys without their letter case and leading zeros."""
    return pc.utf8_ltrim(pc.utf8_lower(column), "0") if is_text(column.type) else column


def key_column(name: str, cells: Cells) -> pa.ChunkedArray:
    """The column as 64-bit whole numbers, or else as trimmed text."""
    column = arrow_column(name, cells)
    if is_number(column.type) or pa.types.is_null(column.type):
        if pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_nan(column), None, column)
        try:
            return column.cast(pa.int64())
        except pa.ArrowInvalid:
            pass
    if not is_text(column.type):
        distinct = column.combine_chunks().dictionary_encode()
        column = _as_text(name, distinct.dictionary.to_pylist()).take(distinct.indices)
    text = pc.ascii_trim(column.cast(pa.large_string()), " ")
    blank = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(blank, None, text) if pc.any(blank).as_py() else text


def arrow_column(name: str, cells: Cells) -> pa.ChunkedArray:
    """The column in Arrow, with no dictionary. Mixed objects become text."""
    if not isinstance(cells, pa.ChunkedArray):
        try:
            cells = cells_of(pa.array(cells, from_pandas=True))
        except (ArithmeticError, TypeError, ValueError, pa.ArrowException):
            return _as_text(name, np.asarray(cells, dtype=object).tolist())
    assert not isinstance(cells, np.ndarray | pd.Categorical)
    if pa.types.is_nested(cells.type):
        raise _unsupported(name, f"values of type {cells.type}")
    if isinstance(cells.type, pa.BaseExtensionType):
        return _as_text(name, cells.to_pylist())
    return cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells


def _as_text(name: str, values: Sequence[object]) -> pa.ChunkedArray:
    try:
        keys = [value.hex() if isinstance(value, bytes) else plain(value) for value in values]
    except UnsupportedValueError as error:
        raise _unsupported(name, quoted(error.args[0])) from None
    return pa.chunked_array([[None if key is None else str(key) for key in keys]], pa.string())


def _unsupported(name: str, what: str) -> DataError:
    return data_error(
        Reason.UNSUPPORTED_VALUES,
        f"column {quoted(name)} holds {what}; an id must be text, a finite number or a date",
    )
