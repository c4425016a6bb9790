"""Rows of text that are held in memory."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from kappa_expectations.io.header import Header, Rows
from kappa_expectations.io.reader import Block, text_table

_ROWS_AT_A_TIME = 100_000


@dataclass
class Grid:
    """`rows` are those below the header. One that is short ends in blank cells."""

    header: Header
    rows: Rows

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        places = [self.header.names.index(name) for name in columns]
        for start in range(0, len(self.rows), _ROWS_AT_A_TIME):
            yield self._block(self.rows[start : start + _ROWS_AT_A_TIME], places)

    def _block(self, rows: Rows, places: Sequence[int]) -> Block:
        def whole(chosen: pa.Array) -> pa.Table:
            return _table([rows[at] for at in chosen.to_pylist()], range(len(self.header.names)))

        return Block(_table(rows, places), whole)


def _table(rows: Rows, places: Sequence[int]) -> pa.Table:
    columns = ([row[at] if at < len(row) else "" for row in rows] for at in places)
    return text_table(list(map(str, places)), columns)
