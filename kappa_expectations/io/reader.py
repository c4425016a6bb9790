"""What the readers of the formats share."""

import codecs
import io
import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple, Protocol, TypeVar

import pyarrow as pa

from kappa_expectations.io.header import Header
from kappa_expectations.io.locations import Location
from kappa_expectations.model.lists import list_as_text
from kappa_expectations.model.values import plain

BLOCK_BYTES = 1 << 21
# Each thread holds a block, so this also bounds memory.
_MOST_THREADS = 4

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class ReadOptions:
    """`on_progress` is told a file and how many of its rows have been read.

    `header` is the rows that are the header, from 0, and is empty for none. `quoting` is "csv" or
    "none". Both are worked out from the file if they are not given.
    `numbers_rows` gives the rows a column of their numbers, and keeps the blank ones in place.
    """

    encoding: str = "utf-8"
    sheet: str | None = None
    decimal_comma: bool = False
    on_progress: Callable[[Location, int], None] | None = None
    header: range | None = None
    quoting: str | None = None
    numbers_rows: bool = False


class Block(NamedTuple):
    """Some rows. `whole` gives every column of those at some places, if they may not be items."""

    table: pa.Table
    whole: Callable[[pa.Array], pa.Table] | None = None


class Reader(Protocol):
    """The header has the names as the file spells them."""

    header: Header

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        """The rows in order, with these columns first. The `repetitive` ones may be coded."""
        ...


def as_utf8(location: Location, encoding: str) -> BinaryIO:
    """Without a byte-order mark. Bytes that should already be UTF-8 are not checked."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    stream = location.stream()
    if name != "utf-8":
        stream = io.BufferedReader(
            pa.transcoding_input_stream(pa.input_stream(stream), name, "utf-8")
        )
    assert isinstance(stream, io.BufferedReader)
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    return stream


def whole_lines(stream: BinaryIO) -> bytes:
    """Without the byte-order marks that files put end to end bring along."""
    lines = stream.read(BLOCK_BYTES) + stream.readline()
    # One byte is far quicker to look for than four.
    if codecs.BOM_UTF8[0] not in lines:
        return lines
    return lines.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


def as_text(cell: object) -> str | None:
    """A typed cell as a CSV file would have it, so that a column can mix numbers and words."""
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return str(list_as_text(cell))
    if isinstance(cell, bool | dict):
        return json.dumps(cell)
    if isinstance(cell, float) and not cell.is_integer():
        return repr(cell) if cell == cell else None
    return str(plain(cell))


def text_table(names: Sequence[str], columns: Iterable[Sequence[str | None]]) -> pa.Table:
    return pa.table([pa.array(cells, pa.string()) for cells in columns], list(names))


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
