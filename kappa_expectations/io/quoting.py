"""Cut delimited text between rows, checking its quotes.

Arrow takes a quote that is never closed as one long cell, which would hide the rows after it.
"""

import re
from collections.abc import Iterator
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.reader import whole_lines

_MOST_LINES_IN_A_CELL = 20_000


def row_blocks(text: TextIO, separator: str) -> Iterator[tuple[str, bool]]:
    """Blocks of whole rows, and whether the quotes in each are sound."""
    ends = rf"{re.escape(separator)}\r\n"
    quoted = r'"(?:[^"]|"")*'
    bare = rf'[^"{ends}][^{ends}]*'
    # Text after a closing quote does no harm so long as the cell stays on its line.
    cell = rf'(?:{quoted}" *|(?:"(?:[^"\r\n]|"")*")?{bare})?'
    closed, still_open = (rf"^(?:{cell}[{ends}])*{last}$" for last in (cell, quoted))

    def unpadded(lines: str) -> str:
        return lines.replace(f'{separator} "', f'{separator}"')

    while block := whole_lines(text):
        if '"' not in block:
            yield block, True
            continue
        pieces = [unchecked := unpadded(block)]
        while not (sound := matches(unchecked, closed)) and matches(unchecked, still_open):
            if len(pieces) > _MOST_LINES_IN_A_CELL or not (line := unpadded(text.readline())):
                break
            pieces.append(line)
            unchecked = f'"{line}'
        yield "".join(pieces), sound


def matches(text: str, pattern: str) -> bool:
    """Arrow's matcher takes linear time, and lets other threads run."""
    cell = pa.scalar(text.encode(), pa.binary())
    return bool(pc.match_substring_regex(cell, pattern).as_py())
