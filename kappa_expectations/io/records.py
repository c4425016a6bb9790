"""JSON, as an array of records or as a record on each line."""

import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.json as arrow_json

from kappa_expectations.io.header import as_wanted
from kappa_expectations.io.reader import (
    UnreadableFileError,
    as_text,
    count_lines,
    map_ahead,
    open_text,
    whole_lines,
)
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import quoted

_RECORDS_AT_A_TIME = 20_000
_CHARACTERS_AT_A_TIME = 1 << 20
_LONGEST_RECORD = 1 << 26
_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_SHAPE = "expected an array of objects, or one object on each line"
_after_record = re.compile(r"\s*([,\]])\s*").match


class Records:
    empty_rows = 0

    def __init__(self, path: Path, wanted: Collection[str], encoding: str) -> None:
        self.path, self.encoding = path, encoding
        with open_text(path, encoding) as text:
            self.is_array = text.read(_CHARACTERS_AT_A_TIME).lstrip().startswith("[")
        # A rater's key may first appear in any record.
        names: dict[str, Any] = {}
        for record in self._records():
            if not record.keys() <= names.keys():
                names |= record
                if set(as_wanted(list(names), wanted)).issuperset(wanted):
                    break
        if not names:
            raise UnreadableFileError("it has no records")
        self.names = list(names)

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        if not self.is_array:
            yield from map_ahead(lambda block: _parsed(*block, columns), self._blocks())
            return
        records = self._records()
        while len(table := _table(islice(records, _RECORDS_AT_A_TIME), columns)):
            yield table

    def _records(self) -> Iterator[dict[str, Any]]:
        with open_text(self.path, self.encoding) as text:
            yield from _array_records(text) if self.is_array else _line_records(text, 1)

    def _blocks(self) -> Iterator[tuple[str, int]]:
        line = 1
        with open_text(self.path, self.encoding) as text:
            while block := whole_lines(text):
                yield block, line
                line += count_lines(block)


def _parsed(block: str, first_line: int, columns: Sequence[str]) -> pa.Table:
    """Arrow is far quicker, but takes only columns whose values are of one type."""

    def records() -> Iterator[dict[str, Any]]:
        return _line_records(io.StringIO(block, newline=""), first_line)

    sample = list(islice(records(), 100))
    kinds = {
        name: next((type(each[name]) for each in sample if each.get(name) is not None), str)
        for name in columns
    }
    schema = pa.schema({name: _ARROW_TYPES.get(kinds[name], pa.string()) for name in columns})
    data = block.encode()
    try:
        table = arrow_json.read_json(
            pa.BufferReader(data),
            arrow_json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
    except pa.ArrowInvalid:
        return _table(records(), columns)
    return table.cast(pa.schema(dict.fromkeys(columns, pa.string())))


def _table(records: Iterable[dict[str, Any]], columns: Sequence[str]) -> pa.Table:
    cells: dict[str, list[str | None]] = {name: [] for name in columns}
    for record in records:
        for name, column in cells.items():
            if isinstance(cell := record.get(name), list | dict):
                raise data_error(
                    Reason.UNSUPPORTED_VALUES,
                    f"column {quoted(name)} holds {quoted(cell)}; each record must give it one "
                    "value, so give each possible label a yes-or-no key, or each rating a record",
                )
            column.append(as_text(cell))
    return pa.table({name: pa.array(column, pa.string()) for name, column in cells.items()})


def _line_records(lines: Iterable[str], first_line: int) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, first_line):
        if line.strip():
            try:
                yield _record(json.loads(line), f"line {number:,}")
            except json.JSONDecodeError as error:
                raise UnreadableFileError(
                    f"line {number:,} is not JSON ({error.msg}): {quoted(line.strip())}; {_SHAPE}"
                ) from None


def _array_records(text: TextIO) -> Iterator[dict[str, Any]]:
    """One record at a time, where `json.load` would hold every key of them all."""
    decode = json.JSONDecoder().raw_decode
    held, at, number = text.read(_CHARACTERS_AT_A_TIME).lstrip()[1:].lstrip(), 0, 1
    ended = held.startswith("]")
    while not ended:
        try:
            value, end = decode(held, at)
            if not (after := _after_record(held, end)):
                raise json.JSONDecodeError("Expecting ',' or ']'", held, end)
        except json.JSONDecodeError as error:
            more = text.read(max(_CHARACTERS_AT_A_TIME, len(held) - at))
            if not more or len(held) - at > _LONGEST_RECORD:
                raise UnreadableFileError(
                    f"record {number:,} is not JSON, or is cut short ({error.msg}): "
                    f"{quoted(held[at : at + 100])}"
                ) from None
            held, at = (held[at:] + more).lstrip(), 0
            continue
        yield _record(value, f"record {number:,}")
        at, number, ended = after.end(), number + 1, after[1] == "]"
    if rest := (held[max(at, 1) :] + text.read(_CHARACTERS_AT_A_TIME)).strip():
        raise UnreadableFileError(f"{quoted(rest[:100])} follows the array; {_SHAPE}")


def _record(value: object, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UnreadableFileError(f"{where} is {quoted(value)}; {_SHAPE}")
    return value
