"""Leave out the rows that are not items: blank ones, and the header when it comes again."""

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.header import Header
from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.io.reader import Block
from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.names import folded
from kappa_expectations.model.wording import quoted

_BLANK = r"^\s*$"
_COLUMNS_COMPARED = 50


class Sieve:
    """`places` are those of the columns that are read."""

    def __init__(self, header: Header, places: Sequence[int], *, drops_blank_rows: bool) -> None:
        self.drops_blank_rows = drops_blank_rows
        self.n_blank = self.n_headers = self._n_named = 0
        # These and the first few are enough to know a header by, however wide it is.
        self.places = sorted({*places, *range(len(header.names))[:_COLUMNS_COMPARED]})
        rows = [header.names, *header.top[header.rows.start + 1 : header.rows.stop]]
        self._rows = [self._cells(row) for row in rows if len(row) > self.places[-1]]
        # A name that could also be a label says nothing of its row.
        named = (at for at in self.places if header.names[at].strip())
        if not header.rows or all(header.is_like_data(header.names, at) for at in named):
            self._rows = []
        self._is_all_read = len(self.places) == len(places)
        cells = (re.escape(cell) for row in self._rows for cell in row if cell)
        names = "|".join(cells).replace(r"\ ", r"[\s_-]+")
        self._name, self._odd = (rf"(?i)^\s*(?:{names}){each}\s*$" for each in ("", "?"))

    def items(self, block: Block) -> pa.Array | None:
        """Which rows are items, or None if they all are."""
        if self._rows and self._is_all_read:
            named = _rows_matching(block.table.select([0]), self._name)
            self._n_named += named.true_count - block.table[0].null_count if named else 0
        if not block.whole or not (odd := _rows_matching(block.table, self._odd)):
            return None
        whole = block.whole(pc.indices_nonzero(odd))
        dropped = _rows_matching(whole, _BLANK) if self.drops_blank_rows else None
        self.n_blank += dropped.true_count if dropped else 0
        if self._rows and (heads := self._headers(whole)):
            self.n_headers += heads.true_count
            dropped = pc.or_(dropped, heads) if dropped else heads
        return pc.invert(pc.replace_with_mask(odd, odd, dropped)) if dropped else None

    def refuse_doubt(self) -> None:
        if 0 < self.n_headers < self._n_named:
            raise UnreadableFileError(
                f"the columns' names are labels too, so a row {quoted(', '.join(self._rows[0]))} "
                "may be an item or the header again; rename the columns"
            )

    def _headers(self, whole: pa.Table) -> pa.Array | None:
        near = whole.select(self.places)
        named, blank = (_rows_matching(near, pattern) for pattern in (self._odd, _BLANK))
        named = pc.and_not(named, blank) if blank else named
        if not named or not named.true_count:
            return None
        columns = (column.to_pylist() for column in whole.filter(named).columns)
        found = pa.array([self._is_header(row) for row in zip(*columns, strict=True)])
        return pc.replace_with_mask(named, named, found)

    def _is_header(self, row: Sequence[str]) -> bool:
        cells = self._cells(row)
        if cells not in self._rows and all(cells) and sorted(cells) == sorted(self._rows[0]):
            raise UnreadableFileError(
                f"the row {quoted(', '.join(row))} is the header with its columns in another "
                "order; put the rows below it in a file of their own, and give the folder"
            )
        return cells in self._rows and any(cells)

    def _cells(self, row: Sequence[str]) -> list[str]:
        return [folded(row[at]) for at in self.places]


def _rows_matching(table: pa.Table, pattern: str) -> pa.Array | None:
    """Where every cell is null or matches, or None if nowhere."""
    rows = None
    # A dictionary is the quickest to search, and usually ends the search.
    for column in sorted(table.columns, key=lambda each: not pa.types.is_dictionary(each.type)):
        cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        coded = pa.types.is_dictionary(cells.type)
        values = cells.dictionary if coded else cells
        own = pc.match_substring_regex(values, pattern) if is_text(values.type) else None
        if not cells.null_count and not (own and own.true_count):
            return None
        nulls = pc.is_null(cells)
        own = pc.or_kleene(own.take(cells.indices) if coded else own, nulls) if own else nulls
        rows = own if rows is None else pc.and_(rows, own)
        if not rows.true_count:
            return None
    return rows
