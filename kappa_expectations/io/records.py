"""JSON records, as rows."""

import io
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as arrow_json

from kappa_expectations.io.header import Header, as_wanted
from kappa_expectations.io.json_text import Record, is_json_array, json_records, line_records
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import (
    Block,
    ReadOptions,
    as_text,
    as_utf8,
    count_lines,
    map_ahead,
    text_table,
    whole_lines,
)
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import quoted

_RECORDS_AT_A_TIME = 20_000
_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
# Arrow writes very large and very small numbers otherwise than Python, and NaN as text.
_UNLIKE_PYTHON = r"[en]|^-?0\.0000|^-0$"


class Records:
    def __init__(self, location: Location, wanted: Collection[str], options: ReadOptions) -> None:
        self.location, self.encoding = location, options.encoding
        self.is_array = is_json_array(location, self.encoding)
        # A rater's key may first appear in any record.
        names: Record = {}
        for record in json_records(location, self.encoding):
            if not record.keys() <= names.keys():
                names |= record
                if set(as_wanted(list(names), wanted)).issuperset(wanted):
                    break
        if not names:
            raise UnreadableFileError("it has no records")
        self.header = Header(list(names))

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        if not self.is_array:
            yield from map_ahead(lambda lines: self._parsed(*lines, columns), self._lines())
            return
        records = json_records(self.location, self.encoding)
        while some := list(islice(records, _RECORDS_AT_A_TIME)):
            yield self._block(some, columns)

    def _lines(self) -> Iterator[tuple[bytes, int]]:
        line = 1
        with as_utf8(self.location, self.encoding) as stream:
            while lines := whole_lines(stream):
                yield lines, line
                line += count_lines(lines)

    def _parsed(self, data: bytes, first_line: int, columns: Sequence[str]) -> Block:
        lines = [*io.StringIO(data.decode(), newline="")]
        sample = list(islice(line_records(lines, first_line), 100))
        table = _parsed_by_arrow(data, sample, columns)
        # Arrow also takes a record that spans lines, or several on one.
        if table is None or len(table) != len(lines):
            return self._block(list(line_records(lines, first_line)), columns)

        def whole(rows: pa.Array) -> pa.Table:
            return self._whole(list(line_records([lines[at] for at in rows.to_pylist()], 1)))

        return Block(table, whole)

    def _block(self, records: Sequence[Record], columns: Sequence[str]) -> Block:
        cells = ([_cell(name, record.get(name)) for record in records] for name in columns)
        return Block(text_table(columns, cells), partial(self._whole, records))

    def _whole(self, records: Sequence[Record], rows: pa.Array | None = None) -> pa.Table:
        records = records if rows is None else [records[at] for at in rows.to_pylist()]
        names = dict.fromkeys([*self.header.names, *(name for each in records for name in each)])
        cells = ([as_text(record.get(name)) for record in records] for name in names)
        return text_table(list(names), cells)


def _parsed_by_arrow(
    data: bytes, sample: Sequence[Record], columns: Sequence[str]
) -> pa.Table | None:
    """Far quicker, but only for columns whose values are of one type."""
    kinds = {
        name: next((type(each[name]) for each in sample if each.get(name) is not None), str)
        for name in columns
    }
    schema = pa.schema({name: _ARROW_TYPES.get(kinds[name], pa.string()) for name in columns})
    try:
        table = arrow_json.read_json(
            pa.BufferReader(data),
            arrow_json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
    except pa.ArrowInvalid:
        return None
    table = table.cast(pa.schema(dict.fromkeys(columns, pa.string())))
    floats = (table[name] for name in columns if kinds[name] is float)
    unlike = any(pc.any(pc.match_substring_regex(each, _UNLIKE_PYTHON)).as_py() for each in floats)
    return None if unlike else table


def _cell(name: str, cell: object) -> str | None:
    if isinstance(cell, dict):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"column {quoted(name)} holds {quoted(cell)}; each record must give it a value or a "
            "list, so move the label to a key of the record itself",
        )
    return as_text(cell)
