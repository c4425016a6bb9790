"""Columns by name, read in the role that a layout gives them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from kappa_expectations.engines.memory.cells import Cells, cells_of
from kappa_expectations.engines.memory.encoding import Encoded, Encoder
from kappa_expectations.engines.memory.keys import key_column
from kappa_expectations.engines.memory.scores import as_scores
from kappa_expectations.engines.memory.threads import map_in_threads
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Layout, ScoreRequest, require_columns
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded, Column
from kappa_expectations.model.wording import joined, quoted


def column_names(data: Any) -> list[str]:
    return [str(name) for name in (data.column_names if isinstance(data, pa.Table) else data)]


def trait_limits(layout: Layout) -> dict[str, Limit]:
    segments = dict.fromkeys(layout.segments, limits.SEGMENTS)
    return dict.fromkeys(layout.traits, limits.PATTERNS) | segments


class Frame:
    """`data` is a pandas frame, an Arrow table or a mapping of names to sequences."""

    def __init__(self, data: Any, wanted: Iterable[str], where: str = "the batch") -> None:
        names, wanted = column_names(data), list(wanted)
        require_columns(wanted, names, where)
        self.cells = {name: cells_of(_column(data, names.index(name))) for name in wanted}
        lengths = {name: len(cells) for name, cells in self.cells.items()}
        if len(set(lengths.values())) > 1:
            sizes = joined([f"{quoted(name)} has {size:,}" for name, size in lengths.items()])
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"the columns differ in length ({sizes}); give each item a cell in each",
            )
        self.n_rows = max(lengths.values())

    def encoded(self, roles: Mapping[str, Limit]) -> dict[str, Encoded]:
        """Each named column, held to its limit."""

        def encode(name: str) -> Encoded:
            return Encoder(name, roles[name])(self.cells[name])

        return dict(zip(roles, map_in_threads(encode, list(roles), self.n_rows), strict=True))

    def coded(self, names: Sequence[str], limit: Limit) -> dict[str, Coded]:
        encoded = self.encoded(dict.fromkeys(names, limit))
        return {name: column.coded() for name, column in encoded.items()}

    def traits(self, layout: Layout) -> dict[str, Coded]:
        return {name: each.coded() for name, each in self.encoded(trait_limits(layout)).items()}

    def ratings(self, name: str, scores: ScoreRequest | None) -> Column:
        encode = Encoder(name, limits.LABELS)
        cells: Cells = self.cells[name]
        return as_scores(cells, encode) if scores else encode(cells).coded()

    def keys(self, names: Sequence[str]) -> list[pa.ChunkedArray]:
        return [key_column(name, self.cells[name]) for name in names]


def _column(data: Any, at: int) -> Any:
    if isinstance(data, pa.Table):
        return data.column(at)
    return data[data.columns[at]] if isinstance(data, pd.DataFrame) else list(data.values())[at]
