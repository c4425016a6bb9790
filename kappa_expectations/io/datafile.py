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
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.numbers import DecimalCommas
from kappa_expectations.io.parts import folder_keys
from kappa_expectations.io.reader import Reader, ReadOptions
from kappa_expectations.io.sieve import Sieve
from kappa_expectations.io.totals import Tail
from kappa_expectations.model.names import find_columns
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
            find_columns(columns, list(filter(None, self._spellings)), quoted(self.parts[0].name))
        except DataError as error:
            missing = [name for name in columns if name not in self.names]
            if not missing or not (hint := way_in(self.reader, missing) or self.hint):
                raise
            raise DataError(*error.problems, Problem(Reason.MISSING_COLUMN, hint)) from None

    def tables(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        """At least one table, even if it has no rows."""
        columns = list(dict.fromkeys(columns))
        self.require(columns)
        commas = DecimalCommas(self.options.decimal_comma)
        n_rows = self.n_blank_rows = self.n_header_rows = 0
        for part in self.parts:
            reader = self.reader if part is self.parts[0] else self._open(part)
            with explaining(part, self.options):
                for size, cells in self._items(part, reader, columns, repetitive):
                    for name in (name for name in self.numeric if name in cells):
                        cells[name] = commas.with_points(cells[name])
                    if self.options.numbers_rows:
                        cells[ROW_NUMBER] = pa.array(np.arange(1, size + 1) + n_rows)
                    table = pa.table({name: cells[name] for name in columns})
                    n_rows += len(table)
                    if self.options.on_progress:
                        self.options.on_progress(self.location, n_rows)
                    yield table
        with explaining(self.location, self.options):
            commas.refuse_doubt()
        self.has_decimal_commas = commas.found
        if not n_rows:
            yield pa.schema(dict.fromkeys(columns, pa.string())).empty_table()

    def _open(self, part: Location) -> Reader:
        with explaining(part, self.options):
            return self.format(part, self.wanted, self.options)

    def _names_in(self, part: Location, reader: Reader) -> list[str]:
        stored = reader.header.names
        keys = (key for key in folder_keys(part, self.location) if key not in stored)
        return [*stored, *keys, *[ROW_NUMBER] * self.options.numbers_rows]

    def _items(
        self, part: Location, reader: Reader, columns: Sequence[str], repetitive: Collection[str]
    ) -> Iterator[tuple[int, dict[str, pa.ChunkedArray]]]:
        header, spellings = reader.header, self._names_in(part, reader)
        names = as_wanted(spellings, self.wanted)
        own = find_columns(columns, list(filter(None, spellings)), quoted(part.name))
        stored = [name for name in columns if own[name] in header.names]
        keys = folder_keys(part, self.location)
        # Among only the raters' columns, nothing else could mark an item that nobody rated.
        has_others = len(header.places(self.ratings)) < len(header.names)
        drops_blank_rows = has_others and not self.options.numbers_rows
        sieve = Sieve(header, self.wanted, drops_blank_rows=drops_blank_rows)
        tail = Tail(
            [at for at, name in enumerate(stored) if name in self.ratings],
            [at for at in range(len(header.names)) if names[at] not in self.ratings],
        )
        asked = [own[name] for name in stored] or header.names[:1]
        for block in reader.read(asked, {own[name] for name in stored if name in repetitive}):
            items = sieve.items(block)
            if len(table := block.table if items is None else block.table.filter(items)):
                tail.add(table, block, items)
                yield (
                    len(table),
                    dict(zip(stored, table.columns, strict=False))
                    | {
                        name: _constant(keys[own[name]], len(table))
                        for name in columns
                        if name not in stored and own[name] in keys
                    },
                )
        tail.refuse_totals()
        self.n_blank_rows += sieve.n_blank
        self.n_header_rows += sieve.n_headers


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


def _constant(value: str | None, n_rows: int) -> pa.ChunkedArray:
    codes = pa.array(np.zeros(n_rows, np.int32), mask=np.full(n_rows, value is None))
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, [value or ""])])
