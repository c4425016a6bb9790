"""Settle repeated ratings of one item by one rater."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import (
    Bools,
    Ints,
    Reals,
    combined_ids,
    first_in_order,
    run_heads,
    sorted_with_order,
)
from kappa_expectations.model.ordering import comparable, may_be_latest
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.states import ItemTally
from kappa_expectations.model.wording import joined, quoted
from kappa_expectations.resolve.columns import Cells


class Settled(NamedTuple):
    """Rows of the state: one for each item and rater, those that stand, and those in conflict."""

    listed: Ints
    kept: Ints
    unsettled: Ints
    counts: dict[str, int]


def settle_repeats(
    tally: ItemTally, rows: Ints, pair: Ints, cells: Cells, order_column: str | None
) -> Settled:
    """`rows` of the state come sorted by `pair`, their (item, rater).

    A blank is no rating and conflicts with none, but if it is the latest it withdraws the others.
    """
    heads, given = run_heads(pair), cells.present[rows]
    if heads.all() and tally.copies is None:
        return Settled(rows, rows if given.all() else rows[given], rows[:0], {})
    run, label = heads.cumsum() - 1, np.where(given, cells.label[rows], -np.inf)
    counts = _count_repeats(tally, rows[given], run[given], label[given])
    if order_column is not None and tally.order is not None:
        revised = _in_conflict(run, label)
        given[revised] &= _may_be_latest(tally.order, rows[revised], run[revised], order_column)
    standing, run = rows[given], run[given]
    unsettled = standing[_in_conflict(run, label[given])]
    return Settled(rows[heads], standing[run_heads(run)], unsettled, counts)


def with_latest_traits(tally: ItemTally, rater: Ints, order_column: str) -> ItemTally:
    """A revision also corrects the segment, cluster and weight of the rows that it replaces."""
    assert tally.order is not None
    pair, rows = sorted_by_pair(tally, rater)
    run = run_heads(pair).cumsum() - 1
    traits = combined_ids([(each.codes, len(each.values)) for each in tally.traits.values()])[0]
    revised = _in_conflict(run, traits[rows])
    rows, run = rows[revised], run[revised]
    stands = _may_be_latest(tally.order, rows, run, order_column)
    source = np.arange(tally.size)
    source[rows[~stands]] = rows[stands][np.searchsorted(run[stands], run[~stands])]
    return replace(tally, traits={name: each.take(source) for name, each in tally.traits.items()})


def sorted_by_pair(tally: ItemTally, rater: Ints) -> tuple[Ints, Ints]:
    """A number for each row's item and rater, in order, and the row that each came from."""
    return sorted_with_order(tally.unit.astype(np.int64) * (rater.max(initial=0) + 1) + rater)


def _may_be_latest(order: pa.ChunkedArray, rows: Ints, run: Ints, column: str) -> Bools:
    return may_be_latest(comparable(order.take(rows), f"order_column {quoted(column)}"), run)


def _count_repeats(tally: ItemTally, rows: Ints, run: Ints, label: Reals) -> dict[str, int]:
    heads, items = run_heads(run), tally.items[tally.unit[rows]]
    copies = 1 if tally.copies is None else tally.copies[rows]
    counts = {
        "repeated_rows": int((items * (copies - heads)).sum()),
        "conflicts": int(items[_in_conflict(run, label) & heads].sum()),
    }
    return counts if any(counts.values()) else {}


def _in_conflict(run: Ints, label: Reals) -> Bools:
    changes = (label[1:] != label[:-1]) & (run[1:] == run[:-1])
    return np.isin(run, run[1:][changes])


def first_key(ids: pa.Table, units: Ints) -> tuple[int, str]:
    """Of these units, the one whose key sorts first, and that key in words."""
    unit = first_in_order(ids, units)
    key = ids.slice(unit, 1).to_pylist()[0]
    return unit, joined([f"{name}={quoted(value)}" for name, value in key.items()])


def remedy(policy: Policy) -> str:
    if policy.on_duplicates == "latest":
        return (
            "order_column is tied, empty or absent there, so none is the latest: "
            "correct it, or set on_duplicates='drop'"
        )
    return "remove the repeats, or set on_duplicates to 'drop', or to 'latest' with order_column"
