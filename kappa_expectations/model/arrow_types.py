"""The families of Arrow's types, and two steps that many readings of a column begin with."""

import pyarrow as pa
import pyarrow.compute as pc


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_number(kind: pa.DataType) -> bool:
    types = pa.types
    return bool(types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind))


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """With no dictionary."""
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def matching(text: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    """With null in place of the cells that the pattern does not match in full."""
    return pc.if_else(pc.match_substring_regex(text, f"^(?:{pattern})$"), text, None)
