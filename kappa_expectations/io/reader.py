"""What the readers of the formats share."""

import codecs
import gzip
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol, TextIO, TypeVar

import pyarrow as pa

from kappa_expectations.io.locations import UnreadableFileError as UnreadableFileError
from kappa_expectations.model.values import plain

BLOCK_CHARACTERS = 1 << 20
# Each thread holds a block, so this also bounds memory.
_MOST_THREADS = 4

T = TypeVar("T")
R = TypeVar("R")


class Reader(Protocol):
    """`names` are as the file spells them. `empty_rows` were left out of the last reading."""

    names: list[str]
    empty_rows: int

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        """The rows in order. The `repetitive` columns may come dictionary-encoded."""
        ...


def open_text(path: Path, encoding: str) -> TextIO:
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding=encoding, newline="")
    return path.open(encoding=encoding, newline="")


def whole_lines(text: TextIO) -> str:
    return text.read(BLOCK_CHARACTERS) + text.readline()


def count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def as_text(cell: object) -> str | None:
    """A typed cell as a CSV file would have it, so that a column can mix numbers and words."""
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, float) and not cell.is_integer():
        return repr(cell)
    return str(cell).lower() if isinstance(cell, bool) else str(plain(cell))


def map_ahead(work: Callable[[T], R], parts: Iterable[T]) -> Iterator[R]:
    """`map` in threads, taking only a few parts ahead of the consumer."""
    threads = min(int(pa.cpu_count()), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for part in parts:
            pending.append(pool.submit(work, part))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
