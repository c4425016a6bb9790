"""NumPy and Arrow release the interpreter lock, so large columns are worked on side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

_FEWEST_ROWS_FOR_THREADS = 100_000
_MOST_THREADS = 8

T = TypeVar("T")
R = TypeVar("R")


def thread_count(n_rows: int) -> int:
    return 1 if n_rows < _FEWEST_ROWS_FOR_THREADS else min(int(pa.cpu_count()), _MOST_THREADS)


def map_in_threads(work: Callable[[T], R], parts: Sequence[T], n_rows: int) -> list[R]:
    threads = min(thread_count(n_rows), len(parts))
    if threads <= 1:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))
