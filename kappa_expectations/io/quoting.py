"""Cut delimited text between rows, checking its quotes.

Arrow takes a quote that is never closed as one long cell, which would hide the rows after it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.header import Header
from kappa_expectations.io.reader import whole_lines

_MOST_LINES_IN_A_CELL = 20_000
_QUOTED = r'"(?:[^"]|"")*'


def row_blocks(stream: BinaryIO, separator: str) -> Iterator[tuple[bytes, bool]]:
    """Blocks of whole rows with no spaces before a quoted cell, and whether each is sound."""
    ends = rf"{re.escape(separator)}\r\n"
    pad = "" if separator == " " else " *"
    # Text after a closing quote does no harm so long as the cell stays on its line.
    quoted = rf'{_QUOTED}"{pad}|"(?:[^"\r\n]|"")*"[^"{ends}][^{ends}]*'
    bare = rf'{pad}(?:[^" {ends}][^{ends}]*)?'
    tight, padded = (rf"(?:{before}(?:{quoted})|{bare})" for before in ("", pad))
    plain, closed, still_open = (
        rf"^(?:{cell}[{ends}])*{last}$"
        for cell, last in ((tight, tight), (padded, padded), (padded, pad + _QUOTED))
    )
    while block := whole_lines(stream):
        if b'"' not in block or _matches(block, plain):
            yield block, True
            continue
        pieces = [unchecked := block]
        while _matches(unchecked, still_open) and len(pieces) <= _MOST_LINES_IN_A_CELL:
            if not (line := stream.readline()):
                break
            pieces.append(line)
            unchecked = b'"' + line
        if _matches(block := b"".join(pieces), plain):
            yield block, True
        else:
            padding = rf'(^|[{ends}]){pad}({_QUOTED}")'
            unpadded = pc.replace_substring_regex(_as_cell(block), padding, r"\1\2")
            yield unpadded[0].as_py(), _matches(block, closed)


def swallowed_lines(
    whole: pa.Table, separator: str, header: Header, places: Sequence[int]
) -> list[str] | None:
    """The lines of a row that would each be an item, were its quotes plain text."""
    n_cells = whole.num_columns
    for column in whole.columns if n_cells > 1 else ():
        separators = pc.count_substring(column, separator).to_numpy()
        broken = np.asarray(pc.match_substring_regex(column, r"[\r\n]"))
        for at in np.flatnonzero(broken & (separators > 0) & (separators % (n_cells - 1) == 0)):
            text = separator.join(cells[at].as_py() for cells in whole.columns)
            lines = re.split(r"[\r\n]+", text)
            rows = [line.split(separator) for line in lines]
            if all(len(row) == n_cells for row in rows) and _are_items(rows, header, places):
                return lines
    return None


def _are_items(rows: Sequence[Sequence[str]], header: Header, places: Sequence[int]) -> bool:
    """Judged by the other rows, or by each other where they are most of the file's top."""
    judges = (header, Header(header.names, top=rows[1:-1]))
    return any(
        sum(all(judge.is_like_data(row, at) for at in places) for row in ends) > 1
        for judge, ends in zip(judges, (rows, (rows[0], rows[-1])), strict=True)
    )


def _matches(text: bytes, pattern: str) -> bool:
    """Arrow's matcher takes linear time, and lets other threads run."""
    return bool(pc.match_substring_regex(_as_cell(text), pattern).true_count)


def _as_cell(text: bytes) -> pa.Array:
    buffers = [None, pa.py_buffer(np.array([0, len(text)], np.int64)), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_binary(), 1, buffers)
