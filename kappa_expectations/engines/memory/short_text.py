"""Code a long column of a few short words by reading each as a number, which beats hashing it."""

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import Ints

_FEWEST_ROWS = 1 << 17
_BLOCK, _SAMPLE = 1 << 15, 1 << 12
_MOST_WORDS, _WIDTH, _SLOT_BITS = 16, 8, 12
# UTF-8 has no byte 0xFF, so it can fill the bytes past a word's end, and mark one that is too long.
_FILL = np.array([*((-1 << 8 * size) % 2**64 for size in range(_WIDTH + 1)), 0xFF], np.uint64)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def code_short_text(column: pa.ChunkedArray) -> tuple[Ints, list[object]] | None:
    """Codes and their values, or None if the column is not of that kind."""
    if column.num_chunks != 1 or len(column) < _FEWEST_ROWS or column.null_count:
        return None
    text = column.chunk(0)
    words = text[:_SAMPLE].unique().to_pylist()
    written = [word.encode() for word in words]
    if len(words) > _MOST_WORDS or max(map(len, written)) > _WIDTH:
        return None
    known = np.frombuffer(b"".join(word.ljust(_WIDTH, b"\xff") for word in written), "<u8")
    in_slot = np.zeros(1 << _SLOT_BITS, np.int8)
    in_slot[_slots(known)] = range(len(known))
    expected = known[in_slot]

    _, offsets, data = text.buffers()
    kind = np.int64 if text.type == pa.large_string() else np.int32
    starts: Ints = np.frombuffer(offsets, kind)[text.offset :][: len(text) + 1]
    # Reading eight bytes for the last few cells would pass the end.
    n_read = min(int(np.searchsorted(starts, len(data) - _WIDTH, side="right")), len(text))
    bytes_at = np.ndarray(max(len(data) - _WIDTH + 1, 0), "<u8", data, strides=(1,))
    codes, missed = np.empty(len(text), np.int8), [np.arange(n_read, len(text))]
    for first in range(0, n_read, _BLOCK):
        some = starts[first : min(first + _BLOCK, n_read) + 1]
        cells = bytes_at[some[:-1]]
        cells |= _FILL.take(np.diff(some), mode="clip")
        slots = _slots(cells)
        codes[first : first + len(cells)] = in_slot.take(slots)
        missed.append(first + (expected.take(slots) != cells).nonzero()[0])
        if len(missed[-1]) > _BLOCK // 8:
            return None
    rows = np.concatenate(missed)
    rare = text.take(rows).dictionary_encode()
    index = {word: at for at, word in enumerate(words)}
    table = [index.setdefault(word, len(index)) for word in rare.dictionary.to_pylist()]
    if len(index) > np.iinfo(codes.dtype).max:
        return None
    codes[rows] = np.array(table)[rare.indices.to_numpy()]
    return codes, list(index)


def _slots(cells: Ints) -> Ints:
    slots = cells * _GOLDEN_RATIO
    slots >>= np.uint64(64 - _SLOT_BITS)
    return slots.view(np.int64)
