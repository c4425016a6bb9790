"""Find a table's header by the names that are wanted from it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.model.names import candidates, folded
from kappa_expectations.model.wording import quoted

Rows: TypeAlias = Sequence[Sequence[str]]

ROWS_SEARCHED = 100
# A header is judged by the rows below it.
ROWS_SAMPLED = 2 * ROWS_SEARCHED
_FEWEST_TO_JUDGE_BY = 5
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Header:
    """`rows` are the header's places among `top`, the file's first rows.

    There are none where the names come from elsewhere, as in JSON and Parquet.
    """

    names: list[str]
    rows: range = range(0)
    top: Rows = ()

    def places(self, wanted: Collection[str]) -> list[int]:
        return [at for at, name in enumerate(as_wanted(self.names, wanted)) if name in wanted]

    def fit(self, wanted: Collection[str]) -> tuple[int, int]:
        """The better of two headers has the greater fit."""
        filled = _filled(self.names)
        return len(filled & _filled(wanted)), len(filled)

    @cached_property
    def below(self) -> Rows:
        own = self.top[self.rows.start : self.rows.stop]
        return [row for row in self.top[self.rows.stop :] if _filled(row) and row not in own]

    @property
    def is_confusion_table(self) -> bool:
        """Whether the first column repeats the first row, beside counts."""
        first, *rows = [row for row in self.top if len(_filled(row)) > 1] or [[]]
        labels = [folded(row[0]) for row in rows]
        counts = all(cell.strip().isdigit() for row in rows for cell in row[1:])
        return len(rows) > 1 and counts and labels == list(map(folded, first[-len(rows) :]))

    def is_like_data(self, row: Sequence[str], at: int) -> bool:
        """Whether a cell is like one lower in its column, digits aside."""
        return bool(_shape(row, at)) and _shape(row, at) in self._shapes[at]

    def lacks_digits(self, row: Sequence[str], at: int) -> bool:
        """Whether a cell has no digit, where every one lower in its column has."""
        shapes = self._shapes[at]
        return bool(shapes) and all("0" in each for each in shapes) and "0" not in _shape(row, at)

    @cached_property
    def _shapes(self) -> list[set[str]]:
        return [{_shape(row, at) for row in self.below} - {""} for at in range(len(self.names))]


def as_wanted(names: Sequence[str], wanted: Collection[str]) -> list[str]:
    """The names, respelled as they were asked for."""
    asked = {own: name for name in wanted for own in candidates(name, names)}
    return [name if name in wanted else asked.get(name, name) for name in names]


def find_header(top: Rows, wanted: Collection[str], given: range | None) -> Header | None:
    """The first row with the most wanted names, or None if every row is empty.

    Labels can look like the wanted names. So a row below an equally full one is taken for data,
    unless an empty row parts them and its names do not come again in their columns.
    """
    if given is not None:
        first = next((row for row in top[given.start :] if given or _filled(row)), None)
        numbers = [str(at) for at, _ in enumerate(first or (), 1)]
        return Header(list(first) if given else numbers, given, top) if first else None
    found, sought = [], _filled(wanted)
    fullest_above = fullest_since_gap = 0
    for at, row in enumerate(top[:ROWS_SEARCHED]):
        header = Header(list(row), range(at, at + 1), top)
        n_wanted, size = header.fit(wanted)
        if not n_wanted or not _recurs(row, top[at + 1 :], sought):
            found += [header] * (size > fullest_since_gap)
        elif size > fullest_above and all(each.fit(wanted)[0] < n_wanted for each in found):
            found.append(header)
        fullest_above = max(fullest_above, size)
        fullest_since_gap = max(fullest_since_gap, size) if size else 0
    return max(found, key=lambda header: header.fit(wanted), default=None)


def confirmed(header: Header, wanted: Collection[str]) -> Header:
    """A header that was found, with the rows that continue it. Refuses one that is in doubt."""
    first, places = header.rows.start, header.places(wanted)
    # Qualtrics puts each question's text and then its id under the names.
    if any('{"ImportId"' in cell for row in header.top[first + 2 : first + 3] for cell in row):
        return Header(header.names, range(first, first + 3), header.top)
    if not places:
        return header
    if header.is_confusion_table and len(header.below) >= len(header.names) - 1:
        remedy = f"give --table, or --header {first + 1} if the rows are items"
        raise _in_doubt(header, first, f"heads what looks like a confusion table; {remedy}")
    for at, row in enumerate(header.top[:first]):
        if _is_item(header, row, places) or _heads_rows(header, at, wanted):
            raise _in_doubt(
                header,
                at,
                f"belongs to a table above the header in row {first + 1}; "
                f"give the two tables one header, or --header {first + 1} to leave the first out",
            )
    every = range(len(header.names))
    by_number = {header.names[at].strip() for at in places} <= {str(at + 1) for at in every}
    if by_number and _is_item(header, header.names, every):
        remedy = f"give --header {first + 1} or --header none"
        raise _in_doubt(header, first, f"may be the header or an item; {remedy}")
    if _has_second_row(header, places):
        remedy = f"give --header {first + 1}-{first + 2} if so, or else --header {first + 1}"
        raise _in_doubt(header, first + 1, f"may be a second row of the header; {remedy}")
    return header


def _is_item(header: Header, row: Sequence[str], places: Sequence[int]) -> bool:
    unlike = any(header.lacks_digits(row, at) for at in range(len(header.names)))
    return not unlike and all(header.is_like_data(row, at) for at in places)


def _heads_rows(header: Header, at: int, wanted: Collection[str]) -> bool:
    names = _filled(header.names) & _filled(wanted)
    between = header.top[at + 1 : header.rows.start]
    return len(names) > 1 and names <= _filled(header.top[at]) and any(map(_filled, between))


def _has_second_row(header: Header, places: Sequence[int]) -> bool:
    """The next row is like no other, and has a word or nothing where they have ids or numbers."""
    rest = Header(header.names, range(header.rows.start, header.rows.stop + 1), header.top)
    if len(rest.below) < _FEWEST_TO_JUDGE_BY:
        return False
    row, every = header.top[header.rows.stop], range(len(header.names))
    if not all(_shape(row, at) for at in places) or any(rest.is_like_data(row, at) for at in every):
        return False
    # A single word among a rater's numbers is a label.
    return any(
        rest.lacks_digits(row, at)
        and (at not in places or " " in row[at])
        and (_shape(row, at) or all(_shape(item, at) for item in rest.below))
        for at in every
    )


def _in_doubt(header: Header, at: int, why: str) -> UnreadableFileError:
    return UnreadableFileError(f"row {at + 1}, {quoted(', '.join(header.top[at]))}, {why}")


def _recurs(row: Sequence[str], below: Rows, sought: set[str]) -> bool:
    places = [at for at, cell in enumerate(row) if folded(cell) in sought]
    return any(row[at] in other[at : at + 1] for at in places for other in below)


def _shape(row: Sequence[str], at: int) -> str:
    return _DIGITS.sub("0", row[at].strip()) if at < len(row) else ""


def _filled(row: Collection[str]) -> set[str]:
    return {folded(cell) for cell in row if cell} - {""}
