"""A row per rating: the engine finds the items that look alike, and sends the rows of one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from kappa_expectations.engines.memory.adding import sum_states
from kappa_expectations.engines.memory.numbering import number_keys
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation, Table
from kappa_expectations.engines.query.building import count, first_of_each, flag, rows_as_of, same
from kappa_expectations.engines.query.fetching import (
    Fetched,
    as_frame,
    fetch_parts,
    fetch_state,
    id_columns,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, numbered, zero_or_one
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.states import ItemTally

# Some databases cut longer text when they sort or join it up, so such items are never merged.
_LONGEST_SIGNATURE = 1000


class LongPlan:
    def __init__(self, table: Table, layout: Long) -> None:
        self.layout, self.reader = layout, Reader(table, layout.columns)
        reader, self.f = self.reader, self.reader.f
        self.keys, self.traits = numbered("k", layout.items), numbered("s", layout.traits)
        self.cells = {"label": layout.label, **self.traits}
        columns = {own: reader.key(name) for own, name in self.keys.items()}
        columns |= {"rater": reader.key(layout.rater)}
        columns |= {own: reader.cell(name) for own, name in self.cells.items()}
        if layout.order is not None:
            columns["recency"] = reader.cell(layout.order)
        self.names = list(columns)
        self.rows = rows_as_of(reader, layout.order, layout.as_of).select(columns)
        self.keyless = reader.any_null(list(self.keys))

    def count(self) -> ItemTally:
        tally = self._count(1)
        names = set(tally.rater.values)
        if self.layout.order is not None and len(set(map(rater_identity, names))) < len(names):
            # The engine takes two spellings for two raters, so it overlooks their revisions.
            return self._count(None)
        return tally

    def itemise(self, most: int | None) -> Iterator[ItemTally]:
        for part in fetch_parts(self._examples(most), self._tally, list(self.keys)):
            yield replace(part, items=np.ones_like(part.items))

    def _count(self, most: int | None) -> ItemTally:
        keyed = fetch_state(self._examples(most), self._tally, list(self.keys))
        keyless = self.rows.where(self.keyless).group(
            ["rater", *self.cells], {"alike": count(self.rows)}
        )
        return sum_states(chain(keyed, fetch_state(keyless, self._tally)), self.layout)

    def _examples(self, most: int | None) -> Relation:
        """The rows of the first items that have each signature, or of all the items."""
        keys, rows = list(self.keys), self.rows.where(~self.keyless)
        if most is None:
            return rows.select(same(rows, self.names) | {"alike": self.f.constant(1)})
        own_keys = numbered("own", keys)
        items = self._signatures(rows)
        alone = self.f.column("alone") == self.f.constant(1)
        items = items.select(
            same(items, [*keys, "signature"])
            | {own: self.f.when(alone, self.f.column(key)) for own, key in own_keys.items()}
        )
        chosen = first_of_each(items, ["signature", *own_keys], keys, most)
        return self._rows_of(chosen, rows).group([*self.names, "alike"], {"copies": count(rows)})

    def _rows_of(self, chosen: Relation, rows: Relation) -> Relation:
        """Stacked and sorted, because planners may make a join on such keys a nested loop."""
        f, null = self.f, self.f.constant(None)
        marks = {own: f.column(own) if own in self.keys else null for own in self.names}
        stacked = rows.select(same(rows, self.names) | {"mark": null}).union(
            [chosen.select(marks | {"mark": f.column("alike")})]
        )
        alike = f.over(f.call("max", f.column("mark")), [f.column(key) for key in self.keys])
        marked = stacked.select(same(rows, [*self.names, "mark"]) | {"alike": alike})
        return marked.where(f.is_null(f.column("mark")) & ~f.is_null(f.column("alike")))

    def _signatures(self, rows: Relation) -> Relation:
        """For each item, text that only items with the same ratings share."""
        f, keys = self.f, list(self.keys)
        ratings = rows.group([*keys, "rater", *self.cells], {"copies": count(rows)})
        rater = f.column("rater")
        # Redshift cannot cast a boolean to text.
        cells = (
            zero_or_one(f, f.column(own)) if self.reader.is_boolean(name) else f.column(own)
            for own, name in self.cells.items()
        )
        parts = [*cells, rater, f.column("copies")]
        token = f.concat(*(self._delimited(part) for part in parts))
        tokens = ratings.select(same(ratings, [*keys, "rater"]) | {"token": token})
        too_long = f.call("sum", f.call("length", f.column("token"))) > _LONGEST_SIGNATURE
        repeats = f.call("count", rater) > f.count_distinct(rater)
        aggregates = {
            "signature": f.concat_sorted(f.column("token")),
            "alone": flag(rows, too_long, repeats) if self._may_merge() else f.constant(1),
        }
        return tokens.group(keys, aggregates, sort_hint="token")

    def _delimited(self, value: Expr) -> Expr:
        """With its length first, so that no label can pass for a separator."""
        f, text = self.f, self.f.spelled(value)
        length = f.spelled(f.call("length", text))
        return f.when(f.is_null(value), f.constant("-"), f.concat(length, f.constant(":"), text))

    def _may_merge(self) -> bool:
        kinds = (self.reader.kind(name) for name in self.cells.values())
        return self.f.writes_floats_exactly or Kind.FLOAT not in kinds

    def _tally(self, fetched: Fetched) -> ItemTally:
        layout, alike = self.layout, whole_numbers(fetched["alike"])
        keyed = number_keys(id_columns(fetched, self.keys))
        items = np.zeros(len(keyed.null_key), np.int64)
        items[keyed.unit] = alike
        order = layout.order and id_columns(fetched, {"recency": layout.order})[layout.order]
        raters = as_frame(fetched, {"rater": layout.rater}, layout).coded([layout.rater])
        return ItemTally(
            unit=keyed.unit,
            rater=raters[layout.rater],
            label=as_frame(fetched, {"label": layout.label}, layout).ratings(layout.label),
            traits=as_frame(fetched, self.traits, layout).coded(layout.traits),
            order=order,
            copies=whole_numbers(fetched.get("copies", [1] * len(alike))),
            items=items,
            null_key=keyed.null_key,
            ids=keyed.ids,
        )
