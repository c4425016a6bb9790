"""Work out from its first rows how a delimited file is written."""

import csv
import io
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from kappa_expectations.io.header import ROWS_SAMPLED, Header, confirmed, find_header
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import ReadOptions, as_utf8

_CHARACTERS_SEARCHED = 100_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    has_quotes: bool

    def rows(self, text: str, *, strict: bool = False) -> Any:
        # Before Python 3.11 the csv module refuses a NUL.
        return csv.reader(
            io.StringIO(text.replace("\0", "\ufffd"), newline=""),
            delimiter=self.separator,
            skipinitialspace=self.separator != " ",
            quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
            strict=strict,
        )


def sniff(
    location: Location, wanted: Collection[str], options: ReadOptions
) -> tuple[Dialect, Header, bytes]:
    """Also the text that comes before the first item."""
    with io.TextIOWrapper(as_utf8(location, options.encoding), "utf-8", newline="") as text:
        top = text.read(_CHARACTERS_SEARCHED)
        top += "".join(text.readline(_CHARACTERS_SEARCHED * 10) for _ in range(10))
        is_whole = not text.read(1)
    if "\0" in top[:4]:
        raise UnicodeError
    found: dict[Dialect, Header] = {}
    for separator in ",;\t| ":
        dialect = Dialect(separator, options.quoting != "none")
        rows: list[list[str]] = []
        # The csv module stops at a very long cell, and the last row may have been cut.
        with suppress(csv.Error):
            rows += islice(dialect.rows(top), ROWS_SAMPLED)
            rows = rows if is_whole else rows[:-1] or rows
        if header := find_header(rows, wanted, options.header):
            # Any text has spaces, so they must prove more than the others.
            best = max((each.fit(wanted)[0] for each in found.values()), default=0)
            if separator != " " or (header.fit(wanted)[0] > 1 and not best):
                found[dialect] = header
    if not found:
        raise UnreadableFileError("it is empty")
    dialect = max(found, key=lambda each: found[each].fit(wanted))
    header = _with_unnamed_column(found[dialect], wanted, top)
    if options.header is None:
        header = confirmed(header, wanted)
    lines = dialect.rows(top)
    list(islice(lines, min(header.rows.stop, len(header.top))))
    return dialect, header, "".join(islice(io.StringIO(top, newline=""), lines.line_num)).encode()


def _with_unnamed_column(header: Header, wanted: Collection[str], top: str) -> Header:
    """Rows with one cell more than the header end in a separator, or start with R's row names."""
    rows = header.below
    if not rows or any(len(row) != len(header.names) + 1 for row in rows):
        return header
    if not any(row[-1].strip() for row in rows):
        return replace(header, names=[*header.names, ""])
    firsts = [row[0] for row in rows]
    # Any two signs of R will do: it quotes names, numbers rows, and writes no column of ids.
    is_numbered = all(map(str.isdecimal, firsts)) and firsts == sorted(firsts, key=float)
    signs = top.startswith('"') + is_numbered + (len(header.places(wanted)) == len(header.names))
    if signs > 1 and 1 < len(set(firsts)) == len(firsts) and not _ids_come_first(header):
        return replace(header, names=["", *header.names])
    return header


def _ids_come_first(header: Header) -> bool:
    """Whether the first name is of ids, and would be given to a column that repeats."""
    seconds = [row[1] for row in header.below]
    name = header.names[0].strip().casefold()
    return name.endswith(("id", "item", "key")) and len(set(seconds)) < len(seconds)
