"""Bring a query's rows back as states, a part at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.cells import as_arrow, cells_of
from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.query.algebra import Relation
from kappa_expectations.engines.query.building import count
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.limits import Limit

SMALL_STATE = 100_000

Fetched = dict[str, list[Any]]
S = TypeVar("S")


def fetch_parts(
    relation: Relation,
    read: Callable[[Fetched], S],
    together: Sequence[str] = (),
    limit: Limit | None = None,
) -> Iterator[S]:
    """Most states come in one query. A larger one is sized in the engine, and then streamed."""
    first = relation.fetch(SMALL_STATE + 1)
    # Reading even a part of it refuses a column of ids, in better words than the limit would.
    part = read(first)
    if n_rows(first) <= SMALL_STATE:
        yield part
        return
    if limit:
        limit.enforce(size_of(relation))
    yield from map(read, _whole_runs(relation.batches(together), together))


def fetch_state(
    relation: Relation, read: Callable[[Fetched], S], together: Sequence[str] = ()
) -> Iterator[S]:
    return fetch_parts(relation, read, together, limits.PATTERNS)


def _whole_runs(batches: Iterable[Fetched], keys: Sequence[str]) -> Iterator[Fetched]:
    """The rows of a batch's last key wait for the next batch, which may have more of them."""
    waiting: Fetched = {}
    for batch in batches:
        rows = {name: waiting.get(name, []) + values for name, values in batch.items()}
        cut = n_rows(rows)
        while keys and cut and all(rows[key][cut - 1] == rows[key][-1] for key in keys):
            cut -= 1
        waiting = {name: values[cut:] for name, values in rows.items()}
        yield {name: values[:cut] for name, values in rows.items()}
    yield waiting


def n_rows(fetched: Fetched) -> int:
    return len(next(iter(fetched.values())))


def size_of(relation: Relation) -> int:
    return int(relation.group([], {"n": count(relation)}).fetch(1)["n"][0])


def whole_numbers(values: Sequence[Any]) -> Ints:
    return np.array(values, np.int64)


def as_frame(fetched: Fetched, names: Mapping[str, str], layout: Layout) -> Frame:
    """These of the plan's columns, under the user's names."""
    return Frame({name: fetched[own] for own, name in names.items()}, names.values(), layout)


def id_columns(fetched: Fetched, ids: Mapping[str, str]) -> dict[str, pa.ChunkedArray]:
    """Null where the query has left them out."""
    nulls = [None] * n_rows(fetched)
    return {name: as_arrow(name, cells_of(fetched.get(own, nulls))) for own, name in ids.items()}
