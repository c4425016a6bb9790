"""Feeds on one engine. Stacking them and grouping by key is a full outer join anywhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.adding import sum_states
from kappa_expectations.engines.memory.joining import join_tally
from kappa_expectations.engines.memory.numbering import Keyed
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation, Table
from kappa_expectations.engines.query.building import count, first_of_each, flag, rows_as_of, same
from kappa_expectations.engines.query.fetching import (
    Fetched,
    as_frame,
    fetch_parts,
    fetch_state,
    id_columns,
    n_rows,
    size_of,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import (
    Reader,
    key_expressions,
    loosened,
    numbered,
    zero_or_one,
)
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.states import JoinTally


class JoinPlan:
    """A side is a feed's place. After the feeds may come the batch with all its rows."""

    def __init__(self, tables: Sequence[Table], unfiltered: Table | None, layout: Join) -> None:
        self.layout, self.f = layout, tables[0].relation.functions
        self.feeds, self.rows = [*layout.feeds, layout.feeds[0]], [*numbered("rows", layout.raters)]
        self.readers = [
            Reader(table, layout.read_from(at, table.names), layout.place(at))
            for at, table in enumerate(tables)
        ]
        # For each of the plan's columns, the side and the column that it is read from.
        self.cells = {f"label{at}": (at, name) for at, name in enumerate(layout.label_columns)}
        self.traits: list[dict[str, str] | None] = []
        for at, reader in enumerate(self.readers):
            has_traits = set(layout.traits) <= set(reader.names)
            self.traits.append(numbered(f"trait{at}_", layout.traits) if has_traits else None)
            self.cells |= {own: (at, name) for own, name in (self.traits[at] or {}).items()}
        self.booleans = [
            own for own, (at, name) in self.cells.items() if self.readers[at].is_boolean(name)
        ]
        if unfiltered:
            self.readers.append(Reader(unfiltered, layout.unfiltered_columns))
        self.keys = numbered("k", layout.feeds[0].keys)
        key_columns = {
            own: [(reader, self.feeds[side].keys[at]) for side, reader in enumerate(self.readers)]
            for at, own in enumerate(self.keys)
        }
        self.key_values = {own: key_expressions(each) for own, each in key_columns.items()}
        self.text_keys = [
            own
            for own, columns in key_columns.items()
            if any(reader.kind(name) is not Kind.INTEGER for reader, name in columns)
        ]
        self.keyless = self.readers[0].any_null(list(self.keys))

    def count(self) -> JoinTally:
        joined, pattern = self.joined(), [*self.cells, *self.rows]
        keyed = list(fetch_state(joined.group(pattern, {"alike": count(joined)}), self._tally))
        if any((rows > 1).any() for part in keyed for rows in part.feed_rows):
            # Only now is it worth sorting the keys, to name one that repeats.
            examples = first_of_each(joined, pattern, list(self.keys), 1)
            keyed = list(fetch_state(examples, self._tally))
        keyless = (
            replace(part, null_key=~part.null_key)
            for part in fetch_state(self.keyless_rows(), self._tally)
        )
        tally = sum_states(chain(keyed, keyless), self.layout)
        if not (self.text_keys and tally.few_keys_match):
            return tally
        matched = self.joined(loose=True)
        for name in self.rows:
            matched = matched.where(self.f.column(name) > self.f.constant(0))
        return replace(tally, loose_matches=size_of(matched))

    def itemise(self, most: int | None) -> Iterator[JoinTally]:
        examples = first_of_each(self.joined(), [*self.cells, *self.rows], list(self.keys), most)
        for part in fetch_parts(examples, self._tally):
            yield replace(part, keys=np.ones_like(part.keys))

    def joined(self, *, loose: bool = False) -> Relation:
        """A row for each key, with its cells and how many rows each feed has for it."""
        f, latest = self.f, [] if loose else self._ordered_sides()
        rows = self._stacked(len(self.readers), latest, loose=loose).where(~self.keyless)
        aggregates = {f"top_{own}": f.call("max", f.column(own)) for own in self.cells}
        for side, name in enumerate(self.rows):
            aggregates[name] = self._row_count(rows, side, latest=side in latest)
        aggregates["last_side"] = f.call("max", f.column("side"))
        keys = rows.group(list(self.keys), aggregates)
        in_batch = f.column("rows0") > f.constant(0)
        keys = keys.where(in_batch | (f.column("last_side") < f.constant(len(self.rows))))
        cells = {own: f.column(f"top_{own}") for own in self.cells}
        for own in (own for traits in self.traits[1:] for own in traits or ()):
            cells[own] = f.when(~in_batch, cells[own])
        return keys.select(same(keys, [*self.keys, *self.rows]) | cells)

    def keyless_rows(self) -> Relation:
        f, rows = self.f, self._stacked(len(self.rows), []).where(self.keyless)
        sides = {
            n: flag(rows, f.column("side") == f.constant(at)) for at, n in enumerate(self.rows)
        }
        rows = rows.select(same(rows, list(self.cells)) | sides)
        return rows.group([*self.cells, *self.rows], {"alike": count(rows)})

    def _ordered_sides(self) -> list[int]:
        return [
            at for at in range(len(self.rows)) if self.feeds[at].order in self.readers[at].names
        ]

    def _stacked(self, n_sides: int, latest: Sequence[int], *, loose: bool = False) -> Relation:
        first, *others = (self._side(side, side in latest, loose) for side in range(n_sides))
        return first.union(others)

    def _side(self, side: int, latest: bool, loose: bool) -> Relation:
        f, reader, feed = self.f, self.readers[side], self.feeds[side]
        columns = {own: values[side] for own, values in self.key_values.items()}
        if loose:
            columns |= {own: loosened(f, columns[own]) for own in self.text_keys}
        for own, (owner, name) in self.cells.items():
            if owner == side:
                # PostgreSQL has no MAX for booleans.
                is_boolean = own in self.booleans
                columns[own] = zero_or_one(f, reader.raw(name)) if is_boolean else reader.cell(name)
        rows = rows_as_of(reader, feed.order, self.layout.as_of)
        if latest and feed.order is not None:
            rows = rows.select(columns | {"recency": reader.recency(feed.order)})
            columns, recency = same(rows, list(columns)), f.column("recency")
            newest = f.over(f.call("max", recency), [f.column(own) for own in self.keys])
            rows = rows.select(columns | {"recency": recency, "newest": newest})
            rows = rows.where(f.is_null(recency) | (recency == f.column("newest")))
        every = {own: columns.get(own, f.constant(None)) for own in (*self.keys, *self.cells)}
        return rows.select(every | {"side": f.constant(side)})

    def _row_count(self, stacked: Relation, side: int, *, latest: bool) -> Expr:
        """0, 1, or 2 for more. Rows that are tied for latest count once if they have one label."""
        f, label = self.f, self.f.column(f"label{side}")
        rows = f.call("count", f.when(f.column("side") == f.constant(side), f.constant(1)))
        repeated = rows > f.constant(1)
        if latest:
            given = f.call("count", label)
            partly_given = (given > f.constant(0)) & (given < rows)
            repeated = partly_given | (f.call("min", label) < f.call("max", label))
        return f.when(repeated, f.constant(2), flag(stacked, rows > f.constant(0)))

    def _tally(self, fetched: Fetched) -> JoinTally:
        layout, size = self.layout, n_rows(fetched)
        for own in self.booleans:
            fetched[own] = [None if value is None else bool(value) for value in fetched[own]]
        labels = [
            as_frame(fetched, {f"label{at}": name}, layout).ratings(name)
            for at, name in enumerate(layout.label_columns)
        ]
        traits = [
            None if own is None else as_frame(fetched, own, layout).coded(layout.traits)
            for own in self.traits
        ]
        keyed = Keyed(
            np.arange(size), np.zeros(size, bool), pa.table(id_columns(fetched, self.keys))
        )
        feed_rows = [whole_numbers(fetched[name]) for name in self.rows]
        return join_tally(labels, feed_rows, traits, keyed, whole_numbers(fetched["alike"]))
