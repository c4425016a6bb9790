"""A sheet that is kept by hand, as its bare rows, to be turned into a row for each item."""

import csv
from collections.abc import Sequence

from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.formats import form_of
from kappa_expectations.io.header import Rows
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import ReadOptions, as_text, as_utf8
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.wording import quoted


def rows_of(location: Location, options: ReadOptions) -> list[list[str]]:
    """Every row of a small file, any header included, with its cells trimmed."""
    kind, (part, *more) = form_of(location)
    if more:
        raise UnreadableFileError("it has several files, where one is needed")
    reader = kind(part, (), options)
    rows: list[Sequence[str]]
    if isinstance(reader, Delimited):
        with as_utf8(part, options.encoding) as stream:
            try:
                rows = list(reader.dialect.rows(stream.read().decode(), strict=True))
            except csv.Error as error:
                raise UnreadableFileError(f"its quotes do not pair up ({error})") from None
    elif isinstance(reader, Workbook):
        above, width = reader.header.top[: reader.header.rows.stop], len(reader.header.names)
        rows = [*above, *([*row, *[""] * (width - len(row))] for row in reader.rows)]
    else:
        rows = [reader.header.names]
        for table, _ in reader.read(reader.header.names, ()):
            rows += [[as_text(cell) or "" for cell in row.values()] for row in table.to_pylist()]
    return [[cell.strip() for cell in row] for row in rows]


def rectangle(rows: Rows) -> Rows:
    """Without blank columns. R leaves out the corner above its row names."""
    if len(rows) < 2:
        raise UnreadableFileError("it needs at least two rows and two columns")
    rows = [["", *rows[0]], *rows[1:]] if len(rows[0]) == len(rows[1]) - 1 else rows
    for row in rows:
        if len(row) != len(rows[0]):
            raise UnreadableFileError(
                f"the row {quoted(', '.join(row))} has {len(row):,} cells, "
                f"and the first has {len(rows[0]):,}"
            )
    return list(zip(*filter(any, zip(*rows, strict=True)), strict=True))
