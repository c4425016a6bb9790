"""Columns by name, read in the role that a layout gives them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.cells import Cells, as_arrow, cells_of
from kappa_expectations.engines.memory.encoding import Encoded, Encoder
from kappa_expectations.engines.memory.pairing import paired
from kappa_expectations.engines.memory.scores import as_scores
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model.keys import as_keys
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.names import find_columns
from kappa_expectations.model.ordering import is_later
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded, Column, Scores
from kappa_expectations.model.wording import joined, quoted

_SAMPLE = 2000


def column_names(data: Any) -> list[str]:
    return [str(name) for name in (data.column_names if isinstance(data, pa.Table) else data)]


class Frame:
    """`data` is a pandas frame, an Arrow table or a mapping of names to sequences."""

    def __init__(
        self, data: Any, wanted: Iterable[str], layout: Layout, where: str = "the batch"
    ) -> None:
        names, keys = column_names(data), data.column_names if isinstance(data, pa.Table) else data
        found, by_name = find_columns(wanted, names, where), dict(zip(names, keys, strict=True))
        columns: Mapping[str, Any] = {name: data[by_name[own]] for name, own in found.items()}
        columns = paired(columns) if isinstance(data, Mapping) else columns
        self.layout = layout
        self.cells: dict[str, Cells] = {name: cells_of(each) for name, each in columns.items()}
        lengths = {name: len(cells) for name, cells in self.cells.items()}
        if len(set(lengths.values())) > 1:
            sizes = joined([f"{quoted(name)} has {size:,}" for name, size in lengths.items()])
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"the columns differ in length ({sizes}); give each item a cell in each",
            )
        self.n_rows = max(lengths.values(), default=0)

    def as_of(self, order: str | None, moment: str | None) -> "Frame":
        """Without the rows that are later than the moment."""
        if moment is None or order not in self.cells:
            return self
        rows = ~is_later(self.arrow(order), moment, order)
        kept = {
            name: cells.filter(rows) if isinstance(cells, pa.ChunkedArray) else cells[rows]
            for name, cells in self.cells.items()
        }
        return Frame(kept, kept, self.layout)

    def encoded(self, names: Sequence[str]) -> dict[str, Encoded]:
        encoded = map_in_threads(lambda n: self._encoder(n)(self.cells[n]), names, self.n_rows)
        return dict(zip(names, encoded, strict=True))

    def coded(self, names: Sequence[str]) -> dict[str, Coded]:
        return {name: column.coded() for name, column in self.encoded(names).items()}

    def ratings(self, name: str) -> Column:
        encode, cells = self._encoder(name), self.cells[name]
        return as_scores(cells, encode) if self.layout.scores else encode(cells).coded()

    def has_few_values(self, name: str) -> bool:
        """To judge by the first rows."""
        sample = self.cells[name][:_SAMPLE]
        return 10 * len(np.unique(self._encoder(name)(sample).codes)) < len(sample)

    def as_scores(self, name: str, column: Coded) -> Scores:
        """A column that was counted as labels are."""
        if column.order is not None:
            return Scores(np.full(len(column.codes), np.nan), column)
        return as_scores(cells_of(list(column.values)), self._encoder(name)).take(column.codes)

    def key(self, name: str) -> pa.ChunkedArray:
        return as_keys(name, self.arrow(name))

    def arrow(self, name: str) -> pa.ChunkedArray:
        return as_arrow(name, self.cells[name])

    def _encoder(self, name: str) -> Encoder:
        return Encoder(name, self.layout.limit_of(name))
