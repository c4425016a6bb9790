"""A sheet with a row for each rater, as forms export it, turned around."""

import re
from collections.abc import Sequence

from kappa_expectations.io.grid import Grid
from kappa_expectations.io.header import Header, Rows, as_wanted
from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.io.reshaping import rectangle
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import listed, quoted

ITEM = "item"
_is_numeral = re.compile(NUMERAL).fullmatch
_is_time = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ,]+\d\d?[:.]\d\d.*)?").fullmatch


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
        named_in, first = first, first or int(_has_names(columns, header))
    while first < len(columns) - 1 and _is_about_raters(columns, first):
        first += 1
    raters = columns[named_in] if named_in < first else [""] * len(rows)
    raters = [name or f"row {number}" for number, name in enumerate(raters, 1)]
    items = [at for at in range(first, len(columns)) if at not in times]
    while times and len(items) > 1 and _is_comments([columns[at] for at in items]):
        items.pop()
    grid = Grid(Header([ITEM, *raters]), [(names[at], *columns[at]) for at in items])
    return grid, [name for at, name in enumerate(names) if at not in items and name]


def _split_header(rows: Rows, given: range | None) -> tuple[Sequence[str], Rows]:
    if given is None:
        filled = rectangle([row for row in rows if sum(map(bool, row)) > 1][:2])
        start = next(at for at, row in enumerate(rows) if sum(map(bool, row)) > 1)
        names = [name for name in filled[0] if name]
        if len(set(names)) < len(names):
            raise UnreadableFileError(
                f"row {start + 1}, {quoted(', '.join(names))}, repeats itself, so may be a rater's "
                f"and not the header; give --header none or --header {start + 1}"
            )
        given = range(start, start + 1)
    kept = rectangle([*rows[given.start : given.stop][:1], *filter(any, rows[given.stop :])])
    return (kept[0], kept[1:]) if given else ([str(at) for at, _ in enumerate(kept[0], 1)], kept)


def _all_times(cells: Sequence[str]) -> bool:
    return any(cells) and all(_is_time(cell) for cell in cells if cell)


def _has_names(columns: Sequence[Sequence[str]], header: range | None) -> bool:
    """Whether the first column names the raters, or is already an item."""
    cells = columns[0]
    if not all(map(_is_numeral, cells)) or len(set(cells)) < len(cells):
        return not set(cells) <= {cell for later in columns[1:] for cell in later}
    if header == range(0):
        raise UnreadableFileError(
            f"its first column, {listed(cells)}, may number the raters or be an item; "
            "give --rater 1, or put a column of names in front"
        )
    return True


def _is_comments(columns: Sequence[Sequence[str]]) -> bool:
    """Whether the last column has phrases that do not repeat, longer than any label before it."""
    cells = list(filter(None, columns[-1]))
    longest = max(cells, key=len, default="")
    is_longer = all(len(longest) > 2 * len(cell) for each in columns[:-1] for cell in each)
    return " " in longest and is_longer and len(set(cells)) == len(cells)


def _is_about_raters(columns: Sequence[Sequence[str]], at: int) -> bool:
    """Words that differ for each rater and that no later column has, such as names."""
    cells = columns[at]
    if len(set(cells) - {""}) < len(cells) or any(_is_numeral(c.replace(",", ".")) for c in cells):
        return False
    return all(set(cells).isdisjoint(later) for later in columns[at + 1 :])
