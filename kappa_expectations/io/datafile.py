"""An input of any form, as tables of its items, whose columns are named as they were asked for."""

import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.formats import form_of
from kappa_expectations.io.grid import Grid
from kappa_expectations.io.header import as_wanted
from kappa_expectations.io.hints import way_in
from kappa_expectations.io.items import Items
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.numbers import DecimalCommas
from kappa_expectations.io.parts import folder_keys
from kappa_expectations.io.reader import Reader, ReadOptions
from kappa_expectations.model.names import candidates, find_columns
from kappa_expectations.model.reasons import DataError, Problem, Reason
from kappa_expectations.model.wording import counted, quoted

ROW_NUMBER = "row number"
_DAMAGE = (UnreadableFileError, OSError, EOFError, zlib.error, zipfile.BadZipFile)


class DataFile:
    """The `ratings` columns may have decimal commas if they are taken `by_value`.

    `reader` is the first part's, or stands in for the file. `hint` is added to the message about a
    missing column. The counts of rows left out are of the last reading.
    """

    def __init__(
        self,
        where: str | Path | Location,
        wanted: Collection[str],
        options: ReadOptions,
        ratings: Collection[str] = (),
        *,
        by_value: bool = False,
        reader: Reader | None = None,
    ) -> None:
        self.location, self.wanted, self.options = Location.of(where), wanted, options
        self.ratings, self.n_blank_rows, self.n_header_rows = ratings, 0, 0
        with explaining(self.location, options):
            self.format, self.parts = form_of(self.location)
        self.reader = reader or self._open(self.parts[0])
        self._spellings = self._names_in(self.parts[0], self.reader)
        self._spellings += [ROW_NUMBER] * options.numbers_rows
        self.names = as_wanted(self._spellings, wanted)
        self.numeric = ratings if by_value and isinstance(self.reader, Delimited | Grid) else ()
        self.has_decimal_commas = False
        self.hint: str | None = None

    @property
    def notes(self) -> list[str]:
        """What a user should know of the last reading."""
        left_out = {"empty row": self.n_blank_rows, "repeated header row": self.n_header_rows}
        return [
            f"Ignored {counted(n, row)} in {self.location}." for row, n in left_out.items() if n
        ]

    def spelled(self, name: str) -> str:
        """The file's own spelling of a wanted name."""
        return self._spellings[self.names.index(name)] if name in self.names else name

    def require(self, columns: Sequence[str]) -> None:
        try:
            find_columns(columns, self._spellings, quoted(self.parts[0].name))
        except DataError as error:
            missing = [name for name in columns if not candidates(name, self._spellings)]
            if not missing or not (hint := way_in(self.reader, missing) or self.hint):
                raise
            raise DataError(*error.problems, Problem(Reason.MISSING_COLUMN, hint)) from None

    def tables(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        """At least one table, even if it has no rows."""
        self.require(columns := list(dict.fromkeys(columns)))
        is_numbered = self.options.numbers_rows and ROW_NUMBER in columns
        stored = [name for name in columns if name != ROW_NUMBER or not is_numbered]
        commas = DecimalCommas(self.options.decimal_comma)
        n_rows = self.n_blank_rows = self.n_header_rows = 0
        for table in (each for part in self.parts for each in self._read(part, stored, repetitive)):
            cells = {
                name: commas.with_points(column) if name in self.numeric else column
                for name, column in zip(stored, table.columns, strict=True)
            }
            if is_numbered:
                cells[ROW_NUMBER] = np.arange(len(table)) + n_rows + 1
            n_rows += len(table)
            if self.options.on_progress:
                self.options.on_progress(self.location, n_rows)
            yield pa.table(cells)
        with explaining(self.location, self.options):
            commas.refuse_doubt()
        self.has_decimal_commas = commas.found
        if not n_rows:
            yield pa.schema(dict.fromkeys(columns, pa.string())).empty_table()

    def _open(self, part: Location) -> Reader:
        with explaining(part, self.options):
            return self.format(part, self.wanted, self.options)

    def _names_in(self, part: Location, reader: Reader) -> list[str]:
        stored = list(filter(None, reader.header.names))
        return [*stored, *(key for key in folder_keys(part, self.location) if key not in stored)]

    def _read(
        self, part: Location, columns: Sequence[str], repetitive: Collection[str]
    ) -> Iterator[pa.Table]:
        reader = self.reader if part is self.parts[0] else self._open(part)
        own = find_columns(columns, self._names_in(part, reader), quoted(part.name))
        keys, is_paired = folder_keys(part, self.location), self.options.numbers_rows
        items = Items(reader, list(own.values()), self.ratings, keys, keeps_blank_rows=is_paired)
        with explaining(part, self.options):
            yield from items.tables({own[name] for name in columns if name in repetitive})
        self.n_blank_rows += items.sieve.n_blank
        self.n_header_rows += items.sieve.n_headers


@contextmanager
def explaining(location: Location, options: ReadOptions) -> Iterator[None]:
    """Turns whatever goes wrong in reading into an UnreadableFileError that names the file."""
    try:
        yield
    except UnicodeError as error:
        raise UnreadableFileError(
            f"{location} is not {options.encoding} text; save it as UTF-8, or name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from error
    except (*_DAMAGE, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableFileError(f"{location} cannot be read: {cause}") from error
