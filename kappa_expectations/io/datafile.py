"""A file of any format, as tables whose columns are named as they were asked for."""

import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.header import as_wanted
from kappa_expectations.io.numbers import DecimalCommas
from kappa_expectations.io.parquet import Parquet
from kappa_expectations.io.reader import Reader, UnreadableFileError
from kappa_expectations.io.records import Records
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.layouts import require_columns
from kappa_expectations.model.wording import quoted


@dataclass(frozen=True)
class ReadOptions:
    """`on_progress` is told a file and how many of its rows have been read."""

    encoding: str = "utf-8"
    sheet: str | None = None
    decimal_comma: bool = False
    on_progress: Callable[[Path, int], None] | None = None


class DataFile:
    """The `numeric` columns hold ratings that are taken by value, so may have decimal commas."""

    def __init__(
        self,
        path: Path,
        wanted: Collection[str],
        options: ReadOptions,
        numeric: Collection[str] = (),
    ) -> None:
        self.path, self.wanted, self.options = path, wanted, options
        with self._explaining():
            self.reader = _reader(path, wanted, options)
        self.names = as_wanted(self.reader.names, wanted)
        self.numeric = numeric if isinstance(self.reader, Delimited | Workbook) else ()
        self.has_decimal_commas = False

    def spelled(self, name: str) -> str:
        """The file's own spelling of a wanted name."""
        return self.reader.names[self.names.index(name)] if name in self.names else name

    def require(self, columns: Sequence[str]) -> None:
        require_columns(columns, [name for name in self.names if name], quoted(self.path.name))

    def tables(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        """At least one table, even if it has no rows."""
        columns = list(dict.fromkeys(columns))
        self.require(columns)
        commas = DecimalCommas(self.options.decimal_comma)
        n_rows = 0
        with self._explaining():
            spelled = [self.spelled(name) for name in columns]
            for table in self.reader.read(spelled, {self.spelled(name) for name in repetitive}):
                if not len(table):
                    continue
                n_rows += len(table)
                if self.options.on_progress:
                    self.options.on_progress(self.path, n_rows)
                yield pa.table(
                    {
                        name: commas.with_points(column) if name in self.numeric else column
                        for name, column in zip(columns, table.columns, strict=True)
                    }
                )
            commas.refuse_doubt()
        self.has_decimal_commas = commas.found
        if not n_rows:
            yield pa.schema(dict.fromkeys(columns, pa.string())).empty_table()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise UnreadableFileError(
                f"{self.path} is not {self.options.encoding} text; save it as UTF-8, or name its "
                "encoding, as in --encoding cp1252 or --encoding utf-16"
            ) from error
        except (UnreadableFileError, OSError, EOFError, zlib.error, pa.ArrowException) as error:
            cause = getattr(error, "strerror", None) or error
            raise UnreadableFileError(f"{self.path} cannot be read: {cause}") from error


def _reader(path: Path, wanted: Collection[str], options: ReadOptions) -> Reader:
    size = path.stat().st_size
    name = path.name.lower()
    if path.is_dir():
        return Parquet(path)
    if not path.is_file():
        raise UnreadableFileError("it is a pipe or a device, and is read more than once; save it")
    if not size:
        raise UnreadableFileError("it is empty")
    if name.endswith((".parquet", ".parq", ".pq")):
        return Parquet(path)
    if name.endswith((".xlsx", ".xlsm")):
        return Workbook(path, wanted, options.sheet)
    if name.removesuffix(".gz").endswith((".csv", ".tsv", ".txt")):
        return Delimited(path, wanted, options.encoding)
    if name.removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        return Records(path, wanted, options.encoding)
    raise UnreadableFileError(
        "its name must end in .csv, .tsv, .json or .jsonl (each may add .gz), .parquet or .xlsx"
    )
