"""One sheet of an Excel workbook."""

from collections.abc import Collection

from kappa_expectations.io.grid import Grid
from kappa_expectations.io.header import ROWS_SAMPLED, Header, confirmed, find_header
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import ReadOptions
from kappa_expectations.io.sheets import read_sheets
from kappa_expectations.model.wording import listed


class Workbook(Grid):
    """Unless a sheet is named, the one that has the wanted columns."""

    def __init__(self, location: Location, wanted: Collection[str], options: ReadOptions) -> None:
        sheets = read_sheets(location, options.sheet)
        self.sheet_names = list(sheets)
        headers: dict[str, Header] = {}
        for name, sheet in sheets.items():
            width = max(map(len, sheet.rows), default=0)
            top = [[*row, *[""] * (width - len(row))] for row in sheet.rows[:ROWS_SAMPLED]]
            if header := find_header(top, wanted, options.header):
                headers[name] = header
        if not headers:
            raise UnreadableFileError("it is empty")
        fits = {name: header.fit(wanted) for name, header in headers.items()}
        self.sheet = max(fits, key=fits.__getitem__)
        alike = [name for name, fit in fits.items() if fit[0] == fits[self.sheet][0]]
        if len(alike) > 1 and (fits[self.sheet][0] or not wanted):
            raise UnreadableFileError(
                f"the sheets {listed(alike)} could each be meant; choose one with --sheet, or "
                "give --sheet for each rater's sheet, with --key and one --column"
            )
        header = headers[self.sheet]
        header = confirmed(header, wanted) if options.header is None else header
        super().__init__(header, sheets[self.sheet].filled(header.rows.stop))
