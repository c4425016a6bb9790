"""A column per rater: one GROUP BY."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.adding import sum_states
from kappa_expectations.engines.query.algebra import Relation, Table
from kappa_expectations.engines.query.building import count, first_of_each
from kappa_expectations.engines.query.fetching import (
    Fetched,
    fetch_parts,
    fetch_state,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, numbered
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Tally


class WidePlan:
    def __init__(self, table: Table, layout: Wide, ids: Sequence[str] = ()) -> None:
        self.layout, self.reader = layout, Reader(table, [*layout.columns, *ids])
        self.cells, self.ids = numbered("c", layout.columns), numbered("k", ids)

    def count(self) -> Tally:
        def read(fetched: Fetched) -> Tally:
            return replace(self._tally(fetched), rows=whole_numbers(fetched["n"]))

        rows = self._rows()
        patterns = rows.group(list(self.cells), {"n": count(rows)})
        return sum_states(fetch_state(patterns, read), self.layout)

    def itemise(self, most: int | None) -> Iterator[Tally]:
        if not self.ids:
            raise data_error(
                Reason.MISSING_COLUMN,
                "rows on this engine have no index; name id columns in "
                "unexpected_index_column_names",
            )
        examples = first_of_each(self._rows(), list(self.cells), list(self.ids), most)
        return fetch_parts(examples, self._tally)

    def _rows(self) -> Relation:
        names = (self.cells | self.ids).items()
        return self.reader.relation.select({own: self.reader.cell(name) for own, name in names})

    def _tally(self, fetched: Fetched) -> Tally:
        rows = {name: fetched[own] for own, name in (self.cells | self.ids).items()}
        return MemorySource(rows).rows(self.layout, list(self.ids.values()))
