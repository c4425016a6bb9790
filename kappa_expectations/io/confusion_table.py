"""A confusion table, as a row for each of its cells."""

import re

from kappa_expectations.io.grid import Grid
from kappa_expectations.io.header import Header, Rows
from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.io.reshaping import rectangle
from kappa_expectations.model.confusion import as_counted_rows
from kappa_expectations.model.values import NUMERAL

_is_numeral = re.compile(NUMERAL).fullmatch


def from_confusion_table(rows: Rows) -> Grid:
    """Labels head the columns, the rows too, or neither. A blank count is 0."""
    rows = rectangle([row for row in rows if sum(map(bool, row)) > 1])
    size, down = len(rows[0]), [row[0] for row in rows[1:]]
    is_bare = all(_is_numeral(cell) for row in rows[-size:] for cell in row)
    if is_bare and len(rows) == size:
        scales = [list(map(str, range(start, start + size - 1))) for start in (0, 1)]
        if size > 2 and down == list(rows[0][1:]) and down in scales:
            raise UnreadableFileError(
                "its first row may be labels or counts; label the table, and leave its corner blank"
            )
        labels = [str(at) for at in range(1, size + 1)]
        cells = as_counted_rows(labels, labels, rows)
    elif is_bare and len(rows) == size + 1 and not set(down) >= set(rows[0][1:]):
        cells = as_counted_rows(rows[0], rows[0], rows[1:])
    else:
        # A rater's name may stand to the left of the labels, or above them.
        at = next(at for at, cell in enumerate(rows[-1]) if cell)
        at += len(rows[0]) > at + 3 and not _is_numeral(rows[-1][at + 1] or "0")
        top = next((number for number, row in enumerate(rows) if all(row[at + 1 :])), 0)
        counts = [[cell or "0" for cell in row[at + 1 :]] for row in rows[top + 1 :]]
        cells = as_counted_rows([row[at] for row in rows[top + 1 :]], rows[top][at + 1 :], counts)
    return Grid(Header(list(cells)), list(zip(*cells.values(), strict=True)))
