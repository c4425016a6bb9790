"""Feeds on one engine. Stacking them and grouping by key is a full outer join anywhere."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_expectations.engines.memory.frame import Frame, trait_limits
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation, Table
from kappa_expectations.engines.query.fetching import (
    Fetched,
    count,
    fetch_state,
    first_of_each,
    id_table,
    n_rows,
    same,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, known_names, numbered, zero_or_one
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.states import JoinTally


class JoinPlan:
    def __init__(self, tables: Sequence[Table], unfiltered: Table | None, layout: Join) -> None:
        self.layout, self.rows = layout, list(numbered("rows", layout.raters))
        self.sides = []
        for at, (table, feed) in enumerate(zip(tables, layout.feeds, strict=True)):
            columns = layout.read_from(at, known_names(table, layout.optional(at)))
            self.sides.append((Reader(table, columns, layout.place(at)), feed))
        self.has_traits = tuple(set(layout.traits) <= set(each.names) for each, _ in self.sides)
        # For each of the plan's columns, the side and the column that it is read from.
        self.cells = {f"label{at}": (at, feed.label) for at, feed in enumerate(layout.feeds)}
        for side in np.flatnonzero(self.has_traits).tolist():
            named = numbered(f"trait{side}_", layout.traits)
            self.cells |= {own: (side, name) for own, name in named.items()}
        batch = layout.feeds[0]
        if unfiltered:
            self.sides.append((Reader(unfiltered, batch.keys), replace(batch, order=None)))
        self.keys = numbered("k", batch.keys)
        self.as_text = [
            any(reader.kind(feed.keys[at]) is not Kind.INTEGER for reader, feed in self.sides)
            for at in range(len(self.keys))
        ]
        self.f = tables[0].relation.functions
        self.keyless = self.sides[0][0].any_null(list(self.keys))

    def count(self) -> JoinTally:
        joined, pattern = self.joined(), [*self.cells, *self.rows]
        fetched = self._fetch(joined.group(pattern, {"alike": count(joined)}))
        if any(rows > 1 for name in self.rows for rows in fetched[name]):
            # Only now is it worth sorting the keys, to name one that repeats.
            fetched = self._fetch(first_of_each(joined, pattern, list(self.keys), 1))
        keyed = n_rows(fetched)
        keyless = self._fetch(self.keyless_rows())
        for name, values in fetched.items():
            values += keyless.get(name, [None] * n_rows(keyless))
        tally = self._tally(fetched, keyed)
        if any(self.as_text) and tally.few_keys_match:
            matched = self.joined(loose=True)
            for name in self.rows:
                matched = matched.where(self.f.column(name) > self.f.constant(0))
            [loose_matches] = matched.group([], {"n": count(matched)}).fetch(1)["n"]
            return replace(tally, loose_matches=int(loose_matches))
        return tally

    def itemise(self, most: int | None) -> JoinTally:
        pattern = [*self.cells, *self.rows]
        fetched = self._fetch(first_of_each(self.joined(), pattern, list(self.keys), most))
        return replace(self._tally(fetched, n_rows(fetched)), keys=np.ones(n_rows(fetched), int))

    def _stacked(self, n_sides: int, *, latest: bool = False, loose: bool = False) -> Relation:
        first, *others = (self._side(side, latest, loose) for side in range(n_sides))
        return first.union(others)

    def _side(self, side: int, latest: bool, loose: bool) -> Relation:
        f, (reader, feed) = self.f, self.sides[side]
        columns = {
            own: reader.key(name, as_text=as_text, loose=loose)
            for own, name, as_text in zip(self.keys, feed.keys, self.as_text, strict=True)
        }
        for own, (owner, name) in self.cells.items():
            if owner == side:
                columns[own] = reader.cell(name)
                if self._is_boolean(own):
                    # PostgreSQL has no MAX for booleans.
                    columns[own] = zero_or_one(f, reader.raw(name))
        rows = reader.relation
        if latest and self._has_order(side):
            assert feed.order is not None
            rows = rows.select(columns | {"recency": reader.recency(feed.order)})
            columns, recency = same(rows, list(columns)), f.column("recency")
            newest = f.over(f.call("max", recency), [f.column(own) for own in self.keys])
            rows = rows.select(columns | {"recency": recency, "newest": newest})
            rows = rows.where(f.is_null(recency) | (recency == f.column("newest")))
        every = {own: columns.get(own, f.constant(None)) for own in (*self.keys, *self.cells)}
        return rows.select(every | {"side": f.constant(side)})

    def joined(self, *, loose: bool = False) -> Relation:
        """A row for each key, with its cells and how many rows each side has for it."""
        f = self.f
        rows = self._stacked(len(self.sides), latest=not loose, loose=loose).where(~self.keyless)
        aggregates = {f"top_{own}": f.call("max", f.column(own)) for own in self.cells}
        aggregates |= {name: self._row_count(side, loose) for side, name in enumerate(self.rows)}
        keys = rows.group(
            list(self.keys), aggregates | {"last_side": f.call("max", f.column("side"))}
        )
        in_batch = f.column("rows0") > f.constant(0)
        keys = keys.where(in_batch | (f.column("last_side") < f.constant(len(self.rows))))
        cells = {own: f.column(f"top_{own}") for own in self.cells}
        for own, (side, _) in self.cells.items():
            if side and own.startswith("trait"):
                cells[own] = f.when(~in_batch, cells[own])
        return keys.select(same(keys, [*self.keys, *self.rows]) | cells)

    def _row_count(self, side: int, loose: bool) -> Expr:
        """0, 1, or 2 for more. Rows that are tied for latest count once if they have one label."""
        f, label = self.f, self.f.column(f"label{side}")
        rows = f.call("count", f.when(f.column("side") == f.constant(side), f.constant(1)))
        repeated = rows > f.constant(1)
        if self._has_order(side) and not loose:
            given = f.call("count", label)
            partly_given = (given > f.constant(0)) & (given < rows)
            repeated = partly_given | (f.call("min", label) < f.call("max", label))
        present = f.when(rows > f.constant(0), f.constant(1), f.constant(0))
        return f.when(repeated, f.constant(2), present)

    def keyless_rows(self) -> Relation:
        f, rows = self.f, self._stacked(len(self.rows)).where(self.keyless)
        sides = {
            name: f.when(f.column("side") == f.constant(side), f.constant(1), f.constant(0))
            for side, name in enumerate(self.rows)
        }
        rows = rows.select(same(rows, list(self.cells)) | sides)
        return rows.group([*self.cells, *self.rows], {"alike": count(rows)})

    def _has_order(self, side: int) -> bool:
        return self.sides[side][1].order in self.sides[side][0].names

    def _is_boolean(self, own: str) -> bool:
        side, name = self.cells[own]
        return self.sides[side][0].is_boolean(name)

    def _fetch(self, relation: Relation) -> Fetched:
        held = {
            own: (
                name,
                limits.LABELS if own.startswith("label") else trait_limits(self.layout)[name],
            )
            for own, (_, name) in self.cells.items()
            if not (self.layout.scores and own.startswith("label"))
        }
        fetched = fetch_state(relation, held)
        for own in filter(self._is_boolean, self.cells):
            fetched[own] = [None if value is None else bool(value) for value in fetched[own]]
        return fetched

    def _tally(self, fetched: Fetched, keyed: int) -> JoinTally:
        layout, size = self.layout, n_rows(fetched)
        traits = {name: self._trait(fetched, at) for at, name in enumerate(layout.traits)}
        return JoinTally(
            labels=tuple(
                Frame({name: fetched[f"label{side}"]}, [name]).ratings(name, layout.scores)
                for side, name in enumerate(layout.raters)
            ),
            traits=Frame(traits, traits).traits(layout) if traits else {},
            feed_rows=tuple(whole_numbers(fetched[name]) for name in self.rows),
            null_key=np.arange(size) >= keyed,
            keys=whole_numbers(fetched["alike"]),
            ids=id_table({own: fetched.get(own, [None] * size) for own in self.keys}, self.keys),
            has_traits=self.has_traits,
        )

    def _trait(self, fetched: Fetched, at: int) -> Sequence[Any]:
        cells = [None] * n_rows(fetched)
        for side in reversed(np.flatnonzero(self.has_traits)):
            own = zip(fetched[f"rows{side}"], fetched[f"trait{side}_{at}"], cells, strict=True)
            cells = [cell if rows else later for rows, cell, later in own]
        return cells
