"""When two ids are the same, whatever type or file they came in.

Outer spaces are ignored and a blank is no id. A typed whole number is its plain text, and a time
is its instant. Anything else must be spelled alike, so 7 and 007 are two ids.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrow_types import decoded, is_number, is_text, matching
from kappa_expectations.model.ordering import comparable, instants
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.values import UnsupportedValueError, plain
from kappa_expectations.model.wording import quoted

TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}[0-9:.]* ?(Z|[+-][0-9:]+)?"
WHOLE_FLOAT = r"(-?[0-9]+)\.0"
DOTTED_CODE = r"[0-9]+\.([1-9]|[0-9][0-9.]+)"


def as_keys(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column as 64-bit whole numbers, or else as text."""
    column, types = decoded(column), pa.types
    if types.is_timestamp(column.type) or types.is_date(column.type):
        return _time_text(comparable(column, name))
    if is_number(column.type) or types.is_null(column.type):
        with suppress(pa.ArrowInvalid):
            floats = types.is_floating(column.type)
            return (comparable(column, name) if floats else column).cast(pa.int64())
    if types.is_nested(column.type):
        raise _unsupported(name, f"values of type {column.type}")
    if not is_text(column.type):
        distinct = column.combine_chunks().dictionary_encode()
        column = as_text(name, distinct.dictionary.to_pylist()).take(distinct.indices)
    text = pc.ascii_trim(column.cast(pa.large_string()), " ")
    if _holds(text, ":") and (times := matching(text, TIME)).null_count < len(text):
        text = pc.coalesce(_time_text(instants(times)), text)
    blank = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(blank, None, text) if pc.any(blank).as_py() else text


def stacked_keys(feeds: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Columns from `as_keys` end to end, in which equal ids are equal cells.

    1001.0 is how an export writes 1001, unless codes such as 1.1 show that the dot is meant.

    >>> stacked_keys([pa.chunked_array([["1001.0"]]), pa.chunked_array([[1001]])]).to_pylist()
    ['1001', '1001']
    """
    kind = pa.int64() if all(feed.type == pa.int64() for feed in feeds) else pa.large_string()
    keys = pa.chunked_array([chunk for feed in feeds for chunk in feed.cast(kind).chunks], kind)
    if is_text(kind) and _holds(keys, ".") and matching(keys, DOTTED_CODE).null_count == len(keys):
        return pc.replace_substring_regex(keys, f"^{WHOLE_FLOAT}$", r"\1")
    return keys


def loosened(keys: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without letter case and leading zeros, to tell a user why few keys match."""
    return pc.utf8_ltrim(pc.utf8_lower(keys), "0") if is_text(keys.type) else keys


def rater_identity(name: object) -> str:
    """What the spellings of one rater's name share. People type these, unlike keys.

    >>> rater_identity("Coder  A"), rater_identity("7.0"), rater_identity("007")
    ('coder a', '7', '007')
    """
    text = " ".join(str(name).casefold().split())
    return text[:-2] if text.endswith(".0") and re.fullmatch(WHOLE_FLOAT, text) else text


def as_text(name: str, values: Sequence[object]) -> pa.ChunkedArray:
    """Python's values, of any mix of types."""
    try:
        keys = [value.hex() if isinstance(value, bytes) else plain(value) for value in values]
    except UnsupportedValueError as error:
        raise _unsupported(name, quoted(error.args[0])) from None
    return pa.chunked_array([[None if key is None else str(key) for key in keys]], pa.string())


def _time_text(times: pa.ChunkedArray) -> pa.ChunkedArray:
    """As Python's `isoformat` has it, and midnight as a date."""
    times = times if times.type.unit == "ns" else times.cast(pa.timestamp("us"))
    text = pc.replace_substring(times.cast(pa.large_string()), " ", "T")
    return pc.replace_substring_regex(text, r"(?:T00:00:00)?\.0+$|(\.[0-9]{6})000$", r"\1")


def _holds(text: pa.ChunkedArray, character: str) -> bool:
    """Whether any cell may hold it. Looking through the bytes is far quicker than a pattern."""
    buffers = (chunk.buffers()[2] for chunk in text.chunks)
    return any(data and ord(character) in np.frombuffer(data, np.uint8) for data in buffers)


def _unsupported(name: str, what: str) -> DataError:
    return data_error(
        Reason.UNSUPPORTED_VALUES,
        f"column {quoted(name)} holds {what}; an id must be text, a finite number or a date",
    )
