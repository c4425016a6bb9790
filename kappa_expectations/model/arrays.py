"""Grouped array operations. The sums take floats, or Fractions where a verdict must be exact."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Reals: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]

LARGEST_KEY = 2**63 - 1
_SAMPLE = 4096


def sum_by(index: Ints, values: Reals, size: int) -> Reals:
    if size == 1 and len(values):
        return np.array([values.sum()], object if values.dtype == object else float)
    if values.dtype != object:
        return np.bincount(index, values, size).astype(float, copy=False)
    totals = np.full(size, Fraction(0), object)
    np.add.at(totals, index, values)
    return totals


def max_by(index: Ints, values: Reals, size: int) -> Reals:
    if size == 1 and len(values):
        return np.array([values.max()], float)
    largest = np.full(size, -np.inf)
    np.maximum.at(largest, index, values.astype(float, copy=False))
    return largest


def narrowest(most: int) -> np.dtype[Any]:
    """The smallest signed type that holds numbers up to this."""
    return np.min_scalar_type(-most - 1)


def fractions(values: Reals) -> Reals:
    """Each number as the decimal that it prints as, so 0.1 is one tenth."""
    exact = [Fraction(str(value)) for value in values.ravel().tolist()]
    return np.array(exact, object).reshape(values.shape)


def dense_ids(keys: Ints, *, narrow: bool = False) -> tuple[Ints, Ints]:
    """Number non-negative keys 0, 1, ... by size. Returns each key's id and each id's key.

    The ids have 64 bits, or with `narrow` need have no more than the keys.
    """
    span, kind = int(keys.max(initial=0)) + 1, keys.dtype if narrow else np.int64
    if span > 4 * len(keys) + 1024:
        return _sparse_ids(keys)
    present = np.zeros(span, bool)
    present[keys[:_SAMPLE]] = True
    if not present.all():
        present[keys] = True
    distinct = present.nonzero()[0]
    if len(distinct) == span:
        return keys.astype(kind, copy=False), distinct
    return (present.cumsum() - 1).astype(kind, copy=False)[keys], distinct


def _sparse_ids(keys: Ints) -> tuple[Ints, Ints]:
    """Hashing is quicker when few keys are distinct, and sorting when many are."""
    sample = keys[:: len(keys) // _SAMPLE + 1]
    if len(np.unique(sample)) * 2 < len(sample):
        hashed = pa.array(keys).dictionary_encode()
        distinct, ids = np.unique(hashed.dictionary.to_numpy(), return_inverse=True)
        return ids[hashed.indices.to_numpy()], distinct
    ordered, order = sorted_with_order(keys.astype(np.int64, copy=False))
    heads, ids = run_heads(ordered), np.empty(len(keys), np.int64)
    ids[order] = heads.cumsum() - 1
    return ids, ordered[heads]


def combined_ids(columns: Sequence[tuple[Ints, int]]) -> tuple[Ints, Ints]:
    """Number the distinct rows of (codes, size) columns. Returns the ids and one row for each."""
    keys, span = columns[0]
    for codes, size in columns[1:]:
        if span * size > LARGEST_KEY:
            keys, distinct = dense_ids(keys)
            span = len(distinct)
        keys, span = keys.astype(np.int64, copy=False) * size + codes, span * size
    ids, distinct = dense_ids(keys)
    return ids, example_rows(ids, len(distinct))


def example_rows(ids: Ints, size: int) -> Ints:
    rows = np.zeros(size, np.int64)
    rows[ids] = np.arange(len(ids))
    return rows


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """The non-negative keys in order, and the row that each came from."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)) > LARGEST_KEY >> bits:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting keys that carry their row is several times faster than argsort.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def run_heads(ordered: Ints) -> Bools:
    """True where a run of equal values begins."""
    heads = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=heads[1:])
    return heads


def count_keys(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct non-negative keys in order, and how often each occurs."""
    if int(keys.max(initial=0)) > 2 * len(keys) + 1024:
        distinct, counts = np.unique(keys, return_counts=True)
        return distinct, counts
    counts = np.bincount(keys)
    distinct = counts.nonzero()[0]
    return distinct, counts[distinct]


def first_in_order(table: pa.Table, rows: Ints) -> int:
    """Of these rows, the one whose cells sort first."""
    by = [(name, "ascending") for name in table.column_names]
    return int(rows[pc.select_k_unstable(table.take(rows), 1, by)[0].as_py()])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The concatenation of range(start, start + size) for each start and size."""
    shifts = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
    shifts += np.arange(len(shifts), dtype=narrowest(len(shifts)))
    return np.asarray(shifts)


def pairs_within(bucket: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every (earlier, later) pair of places in one sorted bucket, in batches of linear size."""
    earlier = np.arange(len(bucket))
    padded = np.append(bucket, -1)
    for gap in range(1, len(bucket)):
        earlier = earlier[padded[earlier + gap] == bucket[earlier]]
        if not len(earlier):
            return
        yield earlier, earlier + gap
