"""Settle repeated ratings of one item by one rater."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import Bools, Ints, Reals, first_in_order, run_heads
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
        order = comparable(tally.order.take(rows[revised]), f"order_column {quoted(order_column)}")
        given[revised] &= may_be_latest(order, run[revised])
    standing, run = rows[given], run[given]
    unsettled = standing[_in_conflict(run, label[given])]
    return Settled(rows[heads], standing[run_heads(run)], unsettled, counts)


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
