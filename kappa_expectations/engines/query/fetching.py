"""Bring a state back, after making sure that it is small."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.cells import cells_of
from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.keys import arrow_column
from kappa_expectations.engines.query.algebra import Expr, Relation
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.states import Coded
from kappa_expectations.model.wording import quoted

SMALL_STATE = 100_000

Fetched = dict[str, list[Any]]


def fetch_if_small(relation: Relation) -> Fetched | None:
    fetched = relation.fetch(SMALL_STATE + 1)
    return fetched if n_rows(fetched) <= SMALL_STATE else None


def fetch_state(relation: Relation, held: Mapping[str, tuple[str, Limit]]) -> Fetched:
    """`held` gives some columns' names for the user, and limits on their distinct values."""
    if (fetched := fetch_if_small(relation)) is not None:
        return fetched
    f = relation.functions
    distinct = {f"n_{name}": f.count_distinct(f.column(name)) for name in held}
    sizes = relation.group([], {**distinct, "n": count(relation)}).fetch(1)
    for name, (shown, limit) in held.items():
        limit.enforce(sizes[f"n_{name}"][0], f"column {quoted(shown)}")
    return fetch_within(relation, limits.PATTERNS, sizes["n"][0])


def fetch_within(relation: Relation, limit: Limit, size: int, where: str = "the batch") -> Fetched:
    limit.enforce(size, where)
    # The data may have grown since it was sized.
    fetched = relation.fetch(limit.most + 1)
    limit.enforce(n_rows(fetched), where)
    return fetched


def n_rows(fetched: Fetched) -> int:
    return len(next(iter(fetched.values())))


def whole_numbers(values: Sequence[Any]) -> Ints:
    return np.array(values, np.int64)


def id_table(fetched: Fetched, ids: Mapping[str, str]) -> pa.Table:
    return pa.table({name: arrow_column(name, cells_of(fetched[own])) for own, name in ids.items()})


def coded_segments(cells: Mapping[str, Sequence[Any]]) -> dict[str, Coded]:
    return Frame(cells, cells).coded(list(cells), limits.SEGMENTS) if cells else {}


def count(relation: Relation) -> Expr:
    return relation.functions.call("count", relation.functions.constant(1))


def same(relation: Relation, names: Sequence[str]) -> dict[str, Expr]:
    return {name: relation.functions.column(name) for name in names}


def first_of_each(
    relation: Relation, pattern: Sequence[str], ids: Sequence[str], most: int | None
) -> Relation:
    """Each pattern's first rows by id, with `alike`, the number of rows that the pattern has."""
    f = relation.functions
    columns = same(relation, [*pattern, *ids])
    if most is None:
        return relation.select({**columns, "alike": f.constant(1)})
    partition = [f.column(name) for name in pattern]
    # Engines differ on where nulls sort.
    last = [f.when(f.is_null(f.column(name)), f.constant(1), f.constant(0)) for name in ids]
    order = [part for flag, name in zip(last, ids, strict=True) for part in (flag, f.column(name))]
    ranked = {"alike": f.over(count(relation), partition), "place": f.row_number(partition, order)}
    return relation.select(columns | ranked).where(f.column("place") <= f.constant(most))
