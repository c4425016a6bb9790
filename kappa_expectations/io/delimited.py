"""CSV and TSV."""

import csv
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv as arrow_csv

from kappa_expectations.io.dialect import sniff
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.quoting import row_blocks, swallowed_lines
from kappa_expectations.io.reader import (
    Block,
    ReadOptions,
    as_utf8,
    count_lines,
    map_ahead,
    whole_lines,
)
from kappa_expectations.model.wording import counted, listed, quoted

_CODED = pa.dictionary(pa.int32(), pa.string())


class Delimited:
    def __init__(self, location: Location, wanted: Collection[str], options: ReadOptions) -> None:
        self.location, self.options = location, options
        self.dialect, self.header, self._above = sniff(location, wanted, options)

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        names = self.header.names
        kinds = {
            names.index(name): _CODED if name in repetitive else pa.string() for name in columns
        }
        places = list(kinds)
        # Another column shows most unrated items to be items, and saves parsing them all.
        if any(not "".join(row[at : at + 1]) for row in self.header.below for at in places):
            kinds |= {at: pa.string() for at in islice({*range(len(names))} - {*places}, 1)}

        def parse(numbered: tuple[int, tuple[bytes, bool]]) -> Block:
            number, (block, sound) = numbered
            if not block.isascii():
                block.decode()
            try:
                if sound:
                    table = self._parsed(block, kinds)
                    self._refuse_stray_quotes(block, len(table), places)
                    return Block(table, partial(self._whole, block))
            except pa.ArrowInvalid:
                pass
            raise UnreadableFileError(self._fault(number, block))

        return map_ahead(parse, enumerate(self._blocks()))

    def _blocks(self) -> Iterator[tuple[bytes, bool]]:
        with as_utf8(self.location, self.options.encoding) as stream:
            stream.read(len(self._above))
            if self.dialect.has_quotes:
                yield from row_blocks(stream, self.dialect.separator)
            else:
                yield from ((block, True) for block in iter(lambda: whole_lines(stream), b""))

    def _parsed(self, block: bytes, kinds: dict[int, pa.DataType]) -> pa.Table:
        def on_uneven_row(row: Any) -> str:
            return "error" if row.text.replace(self.dialect.separator, "").strip() else "skip"

        is_quoted = self._is_quoted(block)
        return arrow_csv.read_csv(
            pa.BufferReader(block),
            arrow_csv.ReadOptions(
                column_names=[str(at) for at in range(len(self.header.names))],
                block_size=len(block) + 1,
                use_threads=False,
            ),
            arrow_csv.ParseOptions(
                delimiter=self.dialect.separator,
                quote_char='"' if is_quoted else False,
                newlines_in_values=is_quoted,
                # In a single column, an empty line is how a missing label is written.
                ignore_empty_lines=len(self.header.names) > 1 or not self.options.numbers_rows,
                invalid_row_handler=on_uneven_row,
            ),
            arrow_csv.ConvertOptions(
                column_types={str(at): kind for at, kind in kinds.items()},
                include_columns=list(map(str, kinds)),
                check_utf8=False,
            ),
        )

    def _is_quoted(self, block: bytes) -> bool:
        return self.dialect.has_quotes and b'"' in block

    def _whole(self, block: bytes, rows: pa.Array | None = None) -> pa.Table:
        table = self._parsed(block, dict.fromkeys(range(len(self.header.names)), pa.string()))
        return table if rows is None else table.take(rows)

    def _refuse_stray_quotes(self, block: bytes, n_rows: int, places: Sequence[int]) -> None:
        if self.options.quoting or not self._is_quoted(block):
            return
        n_lines = (block.count(b"\n") or block.count(b"\r")) + (block[-1] not in b"\r\n")
        separator = self.dialect.separator
        if n_lines > n_rows and (
            lines := swallowed_lines(self._whole(block), separator, self.header, places)
        ):
            raise UnreadableFileError(
                f"quotes make one row of {len(lines):,} lines that look like items, "
                f"{listed(lines, most=2)}; give --quoting none if quotes are plain text in this "
                "file, or --quoting csv if they do enclose a cell"
            )

    def _fault(self, number: int, block: bytes) -> str:
        """Lines are counted only now, which spares every sound file the work."""
        earlier = sum(count_lines(lines) for lines, _ in islice(self._blocks(), number))
        first = line = count_lines(self._above) + earlier + 1
        rows, separator = self.dialect.rows(block.decode(), strict=True), self.dialect.separator
        n_names = len(self.header.names)
        try:
            for row in rows:
                if len(row) != n_names and "".join(row).strip():
                    return (
                        f"line {line:,} has {counted(len(row), 'cell')} where the header has "
                        f"{n_names:,}: {quoted(separator.join(row))}; give every row a cell for "
                        f"each name, and quote any cell that holds {quoted(separator)}"
                    )
                line = first + rows.line_num
        except csv.Error:
            pass
        return (
            f"line {line:,} opens a quote that does not close at the end of its cell; the file is "
            "cut short, or a quote inside a cell needs doubling, or it needs --quoting none"
        )
