"""Leave out the rows that are not items: blank ones, and the header when it comes again."""

import re
from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.header import Header
from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.io.reader import Block
from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.names import folded
from kappa_expectations.model.wording import quoted

_BLANK = r"^\s*$"


class Sieve:
    def __init__(self, header: Header, wanted: Collection[str], *, drops_blank_rows: bool) -> None:
        self.drops_blank_rows = drops_blank_rows
        self.n_blank = self.n_headers = 0
        self.header_rows = [_folded(header.names)] if header.rows else []
        self.header_rows += [_folded(header.top[at]) for at in header.rows[1 : len(header.top)]]
        # A name that could also be a label says nothing of its row.
        telling = [
            at
            for at, name in enumerate(header.names)
            if name.strip() and not header.is_like_data(header.names, at)
        ]
        self.places = [at for at in header.places(wanted) if at in telling]
        self.places = self.places if len(self.places) > 1 else telling
        cells = {cell for row in self.header_rows for cell in row if cell and self.places}
        names = "|".join(re.escape(cell).replace(r"\ ", r"[\s_-]+") for cell in cells)
        self.pattern = rf"(?i)^\s*(?:{names})?\s*$"

    def items(self, block: Block) -> pa.Array | None:
        """Which rows are items, or None if they all are."""
        if not block.whole or not (odd := _rows_matching(block.table, self.pattern)):
            return None
        whole = block.whole(pc.indices_nonzero(odd))
        dropped = _rows_matching(whole, _BLANK) if self.drops_blank_rows else None
        self.n_blank += dropped.true_count if dropped else 0
        if self.header_rows and self.places and (heads := self._headers(whole)):
            self.n_headers += heads.true_count
            dropped = pc.or_(dropped, heads) if dropped else heads
        return pc.invert(pc.replace_with_mask(odd, odd, dropped)) if dropped else None

    def _headers(self, whole: pa.Table) -> pa.Array | None:
        telling = whole.select(self.places)
        if not (named := _rows_matching(telling, self.pattern)):
            return None
        if blank := _rows_matching(telling, _BLANK):
            named = pc.and_not(named, blank)
        if not named.true_count:
            return None
        columns = (column.to_pylist() for column in whole.filter(named).columns)
        found = pa.array([self._is_header(row) for row in zip(*columns, strict=True)])
        return pc.replace_with_mask(named, named, found)

    def _is_header(self, row: Sequence[str]) -> bool:
        cells = [folded(row[at]) for at in self.places]
        if any(cells == [each[at] for at in self.places] for each in self.header_rows):
            return True
        if len({*cells} & {*self.header_rows[0]} - {""}) == len(cells) > 1:
            raise UnreadableFileError(
                f"the row {quoted(', '.join(row))} is the header with its columns in another "
                "order; put the rows below it in a file of their own, and give the folder"
            )
        return False


def _folded(row: Sequence[str]) -> list[str]:
    return list(map(folded, row))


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
