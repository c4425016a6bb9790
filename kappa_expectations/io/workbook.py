"""One sheet of an Excel workbook."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from kappa_expectations.io.header import ROWS_SEARCHED, find_header
from kappa_expectations.io.numbers import refuse_totals
from kappa_expectations.io.reader import UnreadableFileError, as_text
from kappa_expectations.model.wording import listed, quoted


class Workbook:
    """Without a `sheet`, the one that has the wanted columns."""

    def __init__(self, path: Path, wanted: Collection[str], sheet: str | None) -> None:
        try:
            book = CalamineWorkbook.from_path(str(path))
            if sheet is not None and sheet not in book.sheet_names:
                raise UnreadableFileError(
                    f"it has no sheet {quoted(sheet)}, only {listed(book.sheet_names, most=10)}"
                )
            names = book.sheet_names if sheet is None else [sheet]
            sheets = {name: book.get_sheet_by_name(name) for name in names}
            book.close()
        except CalamineError as error:
            raise UnreadableFileError(f"it is not a sound workbook ({error})") from error
        headers = {}
        for name, cells in sheets.items():
            top = cells.to_python(skip_empty_area=False, nrows=ROWS_SEARCHED)
            if header := find_header([_texts(row) for row in top], wanted):
                headers[name] = header
        if not headers:
            raise UnreadableFileError("it is empty")
        self.sheet = max(headers, key=lambda name: headers[name].fit)
        self.header_row, self.names, n_wanted = headers[self.sheet]
        alike = [name for name, header in headers.items() if header.n_wanted == n_wanted]
        if n_wanted and len(alike) > 1:
            raise UnreadableFileError(
                f"the sheets {listed(alike)} have the same columns; choose one with --sheet"
            )
        self._cells = sheets[self.sheet]
        self.empty_rows = 0

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        below = self._cells.to_python(skip_empty_area=False)[self.header_row + 1 :]
        rows = [row for row in below if any(str(cell).strip() for cell in row)]
        self.empty_rows = len(below) - len(rows)
        places = {name: self.names.index(name) for name in columns}
        cells = {name: _texts([row[at] for row in rows]) for name, at in places.items()}
        table = pa.table({name: pa.array(column, pa.string()) for name, column in cells.items()})
        if rows:
            refuse_totals(_texts(rows[-1]), table)
        yield table


def _texts(cells: Sequence[object]) -> list[str]:
    return [as_text(cell) or "" for cell in cells]
