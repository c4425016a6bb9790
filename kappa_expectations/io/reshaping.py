"""Sheets that are kept by hand, turned into a row for each item."""

import csv
import re
from collections.abc import Sequence

from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.formats import form_of
from kappa_expectations.io.grid import Grid
from kappa_expectations.io.header import Header, Rows, as_wanted
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import ReadOptions, as_text, as_utf8
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.confusion import as_counted_rows
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import listed, quoted

ITEM = "item"
_is_numeral = re.compile(NUMERAL).fullmatch
_is_time = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ,]+\d\d?[:.]\d\d.*)?").fullmatch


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


def from_confusion_table(rows: Rows) -> Grid:
    """Labels head the rows and columns, or the table is bare counts. A blank count is 0."""
    rows = _rectangle([row for row in rows if sum(map(bool, row)) > 1])
    if len(rows) == len(rows[0]) and all(_is_numeral(cell) for row in rows for cell in row):
        labels = [str(at) for at in range(1, len(rows) + 1)]
        cells = as_counted_rows(labels, labels, rows)
    else:
        # A rater's name may stand to the left of the labels, or above them.
        at = next(at for at, cell in enumerate(rows[-1]) if cell)
        at += len(rows[0]) > at + 3 and not _is_numeral(rows[-1][at + 1] or "0")
        top = next((number for number, row in enumerate(rows) if all(row[at + 1 :])), 0)
        counts = [[cell or "0" for cell in row[at + 1 :]] for row in rows[top + 1 :]]
        cells = as_counted_rows([row[at] for row in rows[top + 1 :]], rows[top][at + 1 :], counts)
    return Grid(Header(list(cells)), list(zip(*cells.values(), strict=True)))


def from_raters_as_rows(
    rows: Rows, header: range | None, rater: str | None
) -> tuple[Grid, list[str]]:
    """Also the columns that are about the raters, as the time and name in a form's export are."""
    names, rows = _split_header(rows, header)
    columns = list(zip(*rows, strict=True))
    times = [at for at, cells in enumerate(columns) if _all_times(cells)]
    # Forms put at most an id before their times.
    first = max((at + 1 for at in times if at < 3), default=0)
    if rater is not None:
        if rater not in (spelled := as_wanted(names, [rater])):
            raise UnreadableFileError(f"it has no column {quoted(rater)}, only {listed(names)}")
        first = max(first, (named_in := spelled.index(rater)) + 1)
    else:
        named_in, first = first, first or 1
    while first < len(columns) - 1 and _is_about_raters(columns, first):
        first += 1
    raters = columns[named_in] if named_in < first else [""] * len(rows)
    raters = [name or f"row {number}" for number, name in enumerate(raters, 1)]
    items = [at for at in range(first, len(columns)) if at not in times]
    grid = Grid(Header([ITEM, *raters]), [(names[at], *columns[at]) for at in items])
    return grid, [name for at, name in enumerate(names) if at not in items and name]


def _split_header(rows: Rows, given: range | None) -> tuple[Sequence[str], Rows]:
    if given is None:
        filled = _rectangle([row for row in rows if sum(map(bool, row)) > 1][:2])
        start = next(at for at, row in enumerate(rows) if sum(map(bool, row)) > 1)
        names = [name for name in filled[0] if name]
        if len(set(names)) < len(names):
            raise UnreadableFileError(
                f"row {start + 1}, {quoted(', '.join(names))}, repeats itself, so may be a rater's "
                f"and not the header; give --header none or --header {start + 1}"
            )
        given = range(start, start + 1)
    kept = _rectangle([*rows[given.start : given.stop][:1], *filter(any, rows[given.stop :])])
    return (kept[0], kept[1:]) if given else ([str(at) for at, _ in enumerate(kept[0], 1)], kept)


def _rectangle(rows: Rows) -> Rows:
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


def _all_times(cells: Sequence[str]) -> bool:
    return any(cells) and all(_is_time(cell) for cell in cells if cell)


def _is_about_raters(columns: Sequence[Sequence[str]], at: int) -> bool:
    """Words that differ for each rater and that no later column has, such as names."""
    cells = columns[at]
    if len(set(cells) - {""}) < len(cells) or any(_is_numeral(c.replace(",", ".")) for c in cells):
        return False
    return all(set(cells).isdisjoint(later) for later in columns[at + 1 :])
