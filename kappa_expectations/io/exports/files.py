"""An export's files, as streams of records."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from kappa_expectations.io import datafile
from kappa_expectations.io.json_text import Record, json_records
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.parts import parts_of
from kappa_expectations.io.reader import ReadOptions
from kappa_expectations.model.wording import counted

_TABLES = (".csv", ".tsv")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".parquet", *_TABLES)
# Mechanical Turk heads two columns for the requester to fill in, and gives them no cells.
_WITHOUT_CELLS = {"Approve", "Reject", ""}
_LONGEST_CELL = 1 << 26
_MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError, RecursionError)


class NotAnExportError(UnreadableFileError):
    """A file that no tool's reader recognises."""


@dataclass
class ExportFile:
    """`name` is the rater's, where a file holds one rater's work. `at` is the record being read."""

    location: Location
    name: str
    encoding: str
    at: int | None = None

    @property
    def is_table(self) -> bool:
        return self.location.suffix in _TABLES

    def records(self) -> Iterator[Record]:
        self.at = 0
        for record in self._records():
            self.at += 1
            yield record
        self.at = None

    def _records(self) -> Iterator[Record]:
        if self.location.suffix == ".parquet":
            from pyarrow.parquet import ParquetFile

            for batch in ParquetFile(self.location.seekable()).iter_batches(1000):
                yield from batch.to_pylist()
        elif self.is_table:
            with self.location.text(self.encoding) as text:
                yield from _rows(text)
        else:
            yield from json_records(self.location, self.encoding)


def export_files(paths: Sequence[str | Path | Location], encoding: str) -> list[ExportFile]:
    """A file is named by its stem, unless another has the same."""
    parts = [part for path in paths for part in _parts(Location.of(path))]
    if not parts:
        raise ValueError("name at least one file")
    if len({(part.path, getattr(part, "member", "")) for part in parts}) < len(parts):
        raise UnreadableFileError("a file is given twice, and would always agree with itself")
    stems = [part.name[: part.name.lower().rfind(part.suffix)] for part in parts]
    uses = Counter(stems)
    return [
        ExportFile(part, stem if uses[stem] == 1 else str(part), encoding)
        for part, stem in zip(parts, stems, strict=True)
    ]


def _parts(location: Location) -> list[Location]:
    """A folder or zip may also hold a README and the like."""
    with datafile.explaining(location, ReadOptions()):
        parts = [part for part in parts_of(location) if part.suffix in _SUFFIXES]
    if not parts:
        raise NotAnExportError(f"{location} is neither JSON, JSON Lines, CSV nor Parquet")
    return parts


@contextmanager
def explaining(files: Sequence[ExportFile], expected: str) -> Iterator[None]:
    """Words any failure as one of the file that was being read."""
    try:
        yield
    except Exception as error:
        file = next((file for file in files if file.at is not None), files[0])
        with datafile.explaining(file.location, ReadOptions(file.encoding)):
            if not (isinstance(error, _MISSHAPEN) and file.at) or isinstance(error, UnicodeError):
                raise
            fault = f"it has no {error}" if isinstance(error, KeyError) else error
            message = f"record {file.at:,} is not as in {expected} ({fault})"
            raise UnreadableFileError(message) from error


def records_in(files: Iterable[ExportFile]) -> Iterator[Record]:
    return chain.from_iterable(file.records() for file in files)


def decoded(cell: Any) -> Any:
    """A table's cell, with the JSON in it read."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        try:
            return json.loads(cell)
        except ValueError:
            pass
    return cell


def _rows(text: TextIO) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    first = text.readline()
    rows = csv.reader(chain([first], text), delimiter=max(",;\t", key=first.count), strict=True)
    try:
        names = [name.strip() for name in next(rows, [])]
        for row in (row for row in rows if "".join(row).strip()):
            if len(row) > len(names) or not _WITHOUT_CELLS.issuperset(names[len(row) :]):
                raise csv.Error(f"{counted(len(row), 'cell')} where the header has {len(names):,}")
            yield dict(zip(names, row, strict=False))
    except csv.Error as error:
        raise UnreadableFileError(f"line {rows.line_num:,} is damaged ({error})") from None
