"""The cells of a workbook's sheets, as text."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import as_text
from kappa_expectations.model.wording import listed, quoted

_MERGED = rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"'
_DAMAGE = (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError, ValueError)


class Area(NamedTuple):
    rows: range
    columns: range


class Sheet(NamedTuple):
    rows: list[Sequence[str]]
    merged: list[Area]

    def filled(self, first: int) -> list[Sequence[str]]:
        """The rows from `first` on, with a merged cell's text in each row that it covers.

        It stays in its first column, or two raters would agree on a rating that one gave.
        """
        rows = self.rows[first:]
        for down, across in self.merged:
            if not first <= down.start < len(self.rows):
                continue
            at = across.start
            text = "".join(self.rows[down.start][at : at + 1])
            for row in range(down.start - first + 1, min(down.stop - first, len(rows))):
                padded = [*rows[row], *[""] * (at - len(rows[row]))]
                rows[row] = [*padded[:at], text, *padded[at + 1 :]]
        return rows


def read_sheets(location: Location, only: str | None) -> dict[str, Sheet]:
    with location.stream() as stream:
        data = stream.read()
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = _sheet_members(archive)
        if only is not None and only not in members:
            raise UnreadableFileError(
                f"it has no sheet {quoted(only)}, only {listed(list(members), most=10)}"
            )
        names = members if only is None else [only]
        return {name: _sheet(data, name, archive.read(members[name])) for name in names}
    except _DAMAGE as error:
        raise UnreadableFileError(f"it is not a sound workbook ({error})") from error


def _sheet(data: bytes, name: str, xml: bytes) -> Sheet:
    """calamine is far quicker than openpyxl, but drops error cells, and holds the whole
    rectangle around the cells however few they are."""
    # Not every writer states the extent, so the first and last cells count too.
    cells = re.findall(rb'(?: r="|dimension ref="\w+:)([A-Z]+)(\d+)"', xml[:9999] + xml[-9999:])
    height = max((int(row) for _, row in cells), default=0)
    is_sparse = height * max((_column(letters) for letters, _ in cells), default=0) > len(xml)
    rows: Iterable[Sequence[object]]
    if is_sparse or b' t="e"' in xml:
        from openpyxl import load_workbook  # type: ignore[import-untyped]

        sheet = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        rows = sheet.iter_rows(values_only=True)
    else:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    texts: list[Sequence[str]] = [tuple(as_text(cell) or "" for cell in row) for row in rows]
    while texts and not any(texts[-1]):
        texts.pop()
    return Sheet(texts, _merged(xml))


def _sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in the archive each sheet of cells is."""
    book, links = (
        ElementTree.fromstring(archive.read(name))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    found = {
        sheet.attrib["name"]: targets[value]
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id")
    }
    return {
        name: target[1:] if target.startswith("/") else f"xl/{target}"
        for name, target in found.items()
        if "chartsheet" not in target
    }


def _merged(xml: bytes) -> list[Area]:
    return [
        Area(range(int(top) - 1, int(bottom)), range(_column(left) - 1, _column(right)))
        for left, top, right, bottom in re.findall(_MERGED, xml)
    ]


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))
