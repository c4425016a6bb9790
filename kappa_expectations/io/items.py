"""One part of an input, as tables of its items."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from kappa_expectations.io.reader import Reader
from kappa_expectations.io.sieve import Sieve
from kappa_expectations.io.totals import Tail


class Items:
    """`columns` are spelled as the part spells them, and `keys` are what its folders give it."""

    def __init__(
        self,
        reader: Reader,
        columns: Sequence[str],
        ratings: Collection[str],
        keys: Mapping[str, str | None],
        *,
        keeps_blank_rows: bool,
    ) -> None:
        self.reader, self.columns, self.keys = reader, columns, keys
        header = reader.header
        self.stored = [name for name in columns if name in header.names] or header.names[:1]
        rated = header.places(ratings)
        others = [at for at in range(len(header.names)) if at not in rated]
        places = list(map(header.names.index, self.stored))
        # Among only the raters' columns, nothing else could mark an item that nobody rated.
        self.sieve = Sieve(header, places, drops_blank_rows=bool(others) and not keeps_blank_rows)
        self.tail = Tail([at for at, place in enumerate(places) if place in rated], others)

    def tables(self, repetitive: Collection[str]) -> Iterator[pa.Table]:
        for block in self.reader.read(self.stored, repetitive):
            items = self.sieve.items(block)
            if len(table := block.table if items is None else block.table.filter(items)):
                self.tail.add(table, block, items)
                yield pa.table([self._column(table, name) for name in self.columns], self.columns)
        self.sieve.refuse_doubt()
        self.tail.refuse_totals()

    def _column(self, table: pa.Table, name: str) -> pa.ChunkedArray | pa.Array:
        if name in self.stored:
            return table[self.stored.index(name)]
        value, n_rows = self.keys[name], len(table)
        codes = pa.array(np.zeros(n_rows, np.int32), mask=np.full(n_rows, value is None))
        return pa.DictionaryArray.from_arrays(codes, [value or ""])
