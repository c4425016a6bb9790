"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from kappa_expectations.io.header import ROWS_SEARCHED, find_header
from kappa_expectations.io.numbers import refuse_totals
from kappa_expectations.io.quoting import matches, row_blocks
from kappa_expectations.io.reader import (
    UnreadableFileError,
    count_lines,
    map_ahead,
    open_text,
)
from kappa_expectations.model.wording import counted, quoted

_SEPARATORS = ",;\t|"
_CODED = pa.dictionary(pa.int32(), pa.string())
# Within the longest cell that the csv module takes.
_CHARACTERS_SEARCHED = 130_000


class Delimited:
    def __init__(self, path: Path, wanted: Collection[str], encoding: str) -> None:
        self.path, self.encoding, self.empty_rows = path, encoding, 0
        with open_text(path, encoding) as text:
            top = text.read(_CHARACTERS_SEARCHED)
        if "\0" in top[:4]:
            raise UnicodeError
        headers = {
            separator: header
            for separator in _SEPARATORS
            if (header := find_header(list(islice(_rows(top, separator), ROWS_SEARCHED)), wanted))
        }
        if not headers:
            raise UnreadableFileError("it is empty")
        self.separator = max(headers, key=lambda separator: headers[separator].fit)
        self.header_row, self.names, _ = headers[self.separator]
        rows = _rows(top, self.separator)
        list(islice(rows, self.header_row + 1))
        self._lines_above: int = rows.line_num

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        kinds = {
            str(self.names.index(name)): _CODED if name in repetitive else pa.string()
            for name in columns
        }

        def parse(numbered: tuple[int, tuple[str, bool]]) -> tuple[str, pa.Table, int]:
            number, (block, sound) = numbered
            try:
                if sound:
                    return block, *self._without_empty_rows(block, self._parsed(block, kinds))
            except pa.ArrowInvalid:
                pass
            raise UnreadableFileError(self._fault(number, block))

        self.empty_rows = 0
        last = None
        for block, table, n_empty in map_ahead(parse, enumerate(self._blocks())):
            self.empty_rows += n_empty
            last = (block, table) if len(table) else last
            yield table.rename_columns(list(columns))
        if last:
            ending = last[0][-2000:].rstrip(f'{self.separator}" \r\n').splitlines()
            refuse_totals(next(_rows("".join(ending[-1:]), self.separator), []), last[1])

    def _blocks(self) -> Iterator[tuple[str, bool]]:
        with open_text(self.path, self.encoding) as text:
            for _ in range(self._lines_above):
                text.readline()
            yield from row_blocks(text, self.separator)

    def _parsed(self, block: str, kinds: dict[str, pa.DataType]) -> pa.Table:
        def on_uneven_row(row: Any) -> str:
            return "error" if row.text.replace(self.separator, "").strip() else "skip"

        data = block.encode()
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=[str(at) for at in range(len(self.names))],
                block_size=len(data) + 1,
                use_threads=False,
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=True, invalid_row_handler=on_uneven_row
            ),
            arrow_csv.ConvertOptions(
                column_types=kinds, include_columns=list(kinds), check_utf8=False
            ),
        )

    def _without_empty_rows(self, block: str, table: pa.Table) -> tuple[pa.Table, int]:
        """A row with an id and no labels is an item, so only the whole row can tell."""
        separator = re.escape(self.separator)
        bare_separators = rf'(?:^|[\r\n])[ "]*{separator}[{separator} "]*(?:[\r\n]|$)'
        if _blank_rows(table) is None or not matches(block, bare_separators):
            return table, 0
        every_column = {str(at): pa.string() for at in range(len(self.names))}
        empty = _blank_rows(self._parsed(block, every_column))
        kept = table if empty is None else table.filter(pc.invert(empty))
        return kept, len(table) - len(kept)

    def _fault(self, number: int, block: str) -> str:
        """Lines are counted only now, which spares every sound file the work."""
        earlier = sum(count_lines(lines) for lines, _ in islice(self._blocks(), number))
        first = line = self._lines_above + earlier + 1
        rows = _rows(block, self.separator, strict=True)
        try:
            for row in rows:
                if len(row) != len(self.names) and "".join(row).strip():
                    return (
                        f"line {line:,} has {counted(len(row), 'cell')} where the header has "
                        f"{len(self.names):,}: {quoted(self.separator.join(row))}; correct or "
                        f"remove it, and quote any cell that holds {quoted(self.separator)}"
                    )
                line = first + rows.line_num
        except csv.Error:
            pass
        return (
            f"line {line:,} opens a quote that does not close at the end of its cell; "
            "the file is cut short, or a quote inside a cell needs doubling"
        )


def _rows(text: str, separator: str, *, strict: bool = False) -> Any:
    # Before Python 3.11 the csv module refuses a NUL.
    lines = io.StringIO(text.replace("\0", "\ufffd"), newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _blank_rows(table: pa.Table) -> pa.Array | None:
    """Where every cell is blank, or None if nowhere."""
    blank = None
    for column in table.columns:
        cells = column.combine_chunks()
        coded = pa.types.is_dictionary(cells.type)
        own = pc.equal(pc.ascii_trim_whitespace(cells.dictionary if coded else cells), "")
        if not own.true_count:
            return None
        own = own.take(cells.indices) if coded else own
        blank = own if blank is None else pc.and_(blank, own)
    return blank if blank is not None and blank.true_count else None
