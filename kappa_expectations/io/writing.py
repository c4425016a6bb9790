"""Stream tables to a CSV or Parquet file, which appears whole or not at all."""

import codecs
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.atomic import replacing
from kappa_expectations.model.values import NUMERAL

_FORMULA = r"^(?:[\t\r]|[\s\v\x1c-\x1f\x85\p{Z}]*[-+=@])"


def write_tables(path: Path, tables: Iterator[pa.Table], metadata: dict[str, str]) -> None:
    """There is at least one table, and all have its columns. Only Parquet keeps `metadata`."""
    is_parquet = path.suffix.lower() in (".parquet", ".parq", ".pq")
    tables = tables if is_parquet else map(_for_spreadsheets, tables)
    first = next(tables)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
        file.write(b"" if is_parquet else codecs.BOM_UTF8)
        kind = parquet.ParquetWriter if is_parquet else csv.CSVWriter
        with kind(file, first.schema.with_metadata(metadata)) as writer:
            for table in chain([first], tables):
                writer.write_table(table.cast(first.schema))


def inert(text: pa.Array) -> pa.Array:
    """A spreadsheet takes a cell that starts with an apostrophe as text.

    >>> inert(pa.array(["=1+1", "-1+1", "-1.5", "a=b"])).to_pylist()
    ["'=1+1", "'-1+1", '-1.5', 'a=b']
    """
    runs = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(runs).as_py():
        return text
    is_negative = pc.and_(pc.starts_with(text, "-"), pc.match_substring_regex(text, f"^{NUMERAL}$"))
    return pc.if_else(pc.and_not(runs, is_negative), pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _for_spreadsheets(table: pa.Table) -> pa.Table:
    def cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if column.type in (pa.binary(), pa.large_binary()) or pa.types.is_fixed_size_binary(
            column.type
        ):
            return pa.array([cell and cell.hex() for cell in column.to_pylist()], pa.string())
        return inert(column) if is_text(column.type) else column

    names = inert(pa.array(table.column_names)).to_pylist()
    return pa.table([cells(column) for column in table.columns], names)
