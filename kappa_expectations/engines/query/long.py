"""A row per rating: the engine finds the items that look alike, and sends the rows of one."""

from dataclasses import replace

import numpy as np

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.frame import trait_limits
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation, Table
from kappa_expectations.engines.query.fetching import (
    Fetched,
    count,
    fetch_if_small,
    fetch_state,
    first_of_each,
    same,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, numbered, zero_or_one
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.states import ItemTally

# Raters' names multiply the patterns, so unless they are needed only smaller batches keep them.
_MOST_NAMED_RATERS = 100
_MOST_NAMED_ROWS = 20_000
# Some databases cut longer text when they sort or join it up, so such items are never merged.
_LONGEST_SIGNATURE = 1000


class LongPlan:
    def __init__(self, table: Table, layout: Long) -> None:
        self.layout, self.reader = layout, Reader(table, layout.columns)
        reader, self.f = self.reader, self.reader.f
        self.keys, self.segments = numbered("k", layout.items), numbered("s", layout.traits)
        self.cells = {"label": layout.label, **self.segments}
        columns = {own: reader.key(name) for own, name in self.keys.items()}
        columns |= {"rater": reader.key(layout.rater)}
        columns |= {own: reader.cell(name) for own, name in self.cells.items()}
        if layout.order is not None:
            columns["recency"] = reader.cell(layout.order)
        self.names = list(columns)
        self.rows = reader.relation.select(columns)
        self.keyless = reader.any_null(list(self.keys))

    def count(self) -> ItemTally:
        n_raters, n_ratings, n_keyless = self._sizes()
        limits.RATERS.enforce(n_raters)
        fetched, crowd_size = None, None
        if self.layout.needs_rater_names or n_raters <= 2:
            fetched = self._fetch(self._examples(1, named=True))
        elif n_raters <= _MOST_NAMED_RATERS or n_ratings <= _MOST_NAMED_ROWS:
            fetched = fetch_if_small(self._examples(1, named=True))
        if fetched is None:
            fetched, crowd_size = self._fetch(self._examples(1, named=False)), n_raters
        if n_keyless:
            keyless = self._fetch(self._keyless_rows(named=crowd_size is None))
            size = len(keyless["alike"])
            blank = {"copies": [1] * size}
            for name, values in fetched.items():
                values += keyless.get(name) or blank.get(name) or [None] * size
        return replace(self._tally(fetched), crowd_size=crowd_size)

    def itemise(self, most: int | None) -> ItemTally:
        examples = self._examples(most, named=self.layout.needs_rater_names)
        tally = self._tally(self._fetch(examples))
        return replace(tally, items=np.ones_like(tally.items))

    def _sizes(self) -> tuple[int, int, int]:
        f = self.f
        keyless = f.call("count", f.when(self.keyless, f.constant(1)))
        by_rater = self.rows.group(["rater"], {"n": count(self.rows), "keyless": keyless})
        totals = {
            "n_raters": f.call("count", f.column("rater")),
            "n_ratings": f.call("sum", f.column("n")),
            "n_keyless": f.call("sum", f.column("keyless")),
        }
        sizes = by_rater.group([], totals).fetch(1)
        n_raters, n_ratings, n_keyless = (int(sizes[name][0] or 0) for name in totals)
        return n_raters, n_ratings, n_keyless

    def _keyless_rows(self, *, named: bool) -> Relation:
        names = [*self.cells, "rater"] if named else list(self.cells)
        return self.rows.where(self.keyless).group(names, {"alike": count(self.rows)})

    def _examples(self, most: int | None, *, named: bool) -> Relation:
        """The rows of the first items that have each signature."""
        keys, rows = list(self.keys), self.rows.where(~self.keyless)
        own_keys = numbered("own", keys)
        items = self._signatures(rows, named)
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

    def _signatures(self, rows: Relation, named: bool) -> Relation:
        """For each item, text that only items with the same ratings share."""
        f, keys = self.f, list(self.keys)
        ratings = rows.group([*keys, "rater", *self.cells], {"copies": count(rows)})
        rater = f.column("rater")
        who = rater if named else f.when(~f.is_null(rater), f.constant(1))
        # Redshift cannot cast a boolean to text.
        cells = (
            zero_or_one(f, f.column(own)) if self.reader.is_boolean(name) else f.column(own)
            for own, name in self.cells.items()
        )
        parts = [*cells, who, f.column("copies")]
        token = f.concat(*(self._delimited(part) for part in parts))
        tokens = ratings.select(same(ratings, [*keys, "rater"]) | {"token": token})
        too_long = f.call("sum", f.call("length", f.column("token"))) > _LONGEST_SIGNATURE
        repeats = f.call("count", rater) > f.count_distinct(rater)
        one = f.constant(1)
        aggregates = {
            "signature": f.concat_sorted(f.column("token")),
            "alone": f.when(too_long | repeats, one, f.constant(0)) if self._may_merge() else one,
        }
        return tokens.group(keys, aggregates, sort_hint="token")

    def _delimited(self, value: Expr) -> Expr:
        """With its length first, so that no label can pass for a separator."""
        f, text = self.f, self.f.spelled(value)
        length = f.spelled(f.call("length", text))
        return f.when(f.is_null(value), f.constant("-"), f.concat(length, f.constant(":"), text))

    def _may_merge(self) -> bool:
        kinds = (self.reader.kind(name) for name in self.cells.values())
        return self.f.writes_floats_exactly or not {Kind.FLOAT, Kind.SINGLE_FLOAT} & set(kinds)

    def _fetch(self, relation: Relation) -> Fetched:
        most = trait_limits(self.layout)
        held = {own: (name, most[name]) for own, name in self.segments.items()}
        if not self.layout.scores:
            held["label"] = self.layout.label, limits.LABELS
        return fetch_state(relation, held)

    def _tally(self, fetched: Fetched) -> ItemTally:
        layout = self.layout
        named = {**self.keys, "rater": layout.rater, **self.cells, "recency": layout.order}
        # A segment may also be a key, and then its cells serve as both.
        rows = {name: fetched[own] for own, name in named.items() if name and own in fetched}
        tally = MemorySource(rows).count(layout)
        assert isinstance(tally, ItemTally)
        items = np.zeros_like(tally.items)
        items[tally.unit] = whole_numbers(fetched["alike"])
        return replace(tally, items=items, copies=whole_numbers(fetched["copies"]))
