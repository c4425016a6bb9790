"""Count how many rows hold each pattern of codes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from kappa_expectations.engines.memory.encoding import Encoded
from kappa_expectations.engines.memory.threads import map_in_threads, thread_count
from kappa_expectations.model.arrays import LARGEST_KEY, Ints, narrowest
from kappa_expectations.model.states import Coded, Tally

# Rows combined at a time, so that their keys stay in the processor's cache.
_BLOCK = 1 << 16
_MOST_BINS = 1 << 22


def tally(columns: Mapping[str, Encoded]) -> Tally:
    encoded = list(columns.values())
    n_rows = len(encoded[0].codes)
    span = math.prod(len(column.values) for column in encoded)
    if not n_rows or span > LARGEST_KEY:
        # So many patterns are possible that few rows would share one.
        coded = {name: column.coded() for name, column in columns.items()}
        return Tally(dict(coded), np.ones(n_rows, np.int64))
    if span <= min(_MOST_BINS, 8 * n_rows + 1024):
        bins = _binned(encoded, n_rows, span)
        keys = bins.nonzero()[0]
        rows = bins[keys]
    else:
        keys, rows = np.unique(_keys(encoded, slice(None), span), return_counts=True)
    patterns = {}
    for name, column in reversed(list(columns.items())):
        keys, codes = np.divmod(keys, len(column.values))
        patterns[name] = Coded(
            codes.astype(narrowest(len(column.values))), column.values, column.order
        )
    return Tally({name: patterns[name] for name in columns}, rows)


def _binned(columns: Sequence[Encoded], n_rows: int, span: int) -> Ints:
    starts = range(0, n_rows, max(_BLOCK, 4 * span))

    def count(some_starts: range) -> Ints:
        bins = np.zeros(span, np.int64)
        for start in some_starts:
            keys = _keys(columns, slice(start, start + starts.step), span)
            bins += np.bincount(keys, minlength=span)
        return bins

    threads = thread_count(n_rows)
    parts = map_in_threads(count, [starts[at::threads] for at in range(threads)], n_rows)
    return np.asarray(sum(parts))


def _keys(columns: Sequence[Encoded], rows: slice, span: int) -> Ints:
    """Each row's codes as the digits of one number. Sums that wrap around come right in the end."""
    narrow = span < 1 << 15 and all(column.codes.itemsize <= 2 for column in columns)
    kind = np.int16 if narrow else np.int32 if span < 1 << 31 else np.int64
    keys: Ints = columns[0].codes[rows].astype(kind)
    excess = columns[0].first
    for column in columns[1:]:
        keys *= len(column.values)
        np.add(keys, column.codes[rows], out=keys, dtype=kind, casting="unsafe")
        excess = excess * len(column.values) + column.first
    if excess:
        keys -= np.array(excess % (1 << 64), np.uint64).astype(kind)
    return keys
