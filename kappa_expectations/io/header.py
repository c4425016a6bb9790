"""Find a table's header by the names that are wanted from it."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

ROWS_SEARCHED = 100


class Header(NamedTuple):
    """The better of two headers is the greater by `fit`."""

    row: int
    names: list[str]
    n_wanted: int

    @property
    def fit(self) -> tuple[int, int]:
        return self.n_wanted, len(_filled(self.names))


def folded(name: str) -> str:
    """
    >>> folded(" Vendor A") == folded("vendor_a")
    True
    """
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", name).strip().casefold())


def as_wanted(names: Sequence[str], wanted: Collection[str]) -> list[str]:
    """The names, respelled as they were asked for unless the file has that very spelling."""
    absent = {folded(name): name for name in wanted if name not in names}
    return [name if name in wanted else absent.get(folded(name), name) for name in names]


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> Header | None:
    """The first row with the most wanted names, or None if every row is empty.

    Labels can look like the wanted names. So a row below an equally full one is taken for data,
    unless an empty row parts them and its names do not come again in their columns.
    """
    sought = {folded(name) for name in wanted}
    candidates = []
    fullest_above = fullest_since_gap = 0
    for at, row in enumerate(rows):
        cells = _filled(row)
        if len(cells) > (
            fullest_above if _recurs(row, rows[at + 1 :], sought) else fullest_since_gap
        ):
            candidates.append(Header(at, list(row), len(cells & sought)))
        fullest_above = max(fullest_above, len(cells))
        fullest_since_gap = max(fullest_since_gap, len(cells)) if cells else 0
    return max(candidates, key=lambda header: header.fit, default=None)


def _recurs(row: Sequence[str], below: Sequence[Sequence[str]], sought: set[str]) -> bool:
    places = [at for at, cell in enumerate(row) if folded(cell) in sought]
    return any(row[at] in other[at : at + 1] for at in places for other in below)


def _filled(row: Sequence[str]) -> set[str]:
    return {folded(cell) for cell in row} - {""}
