"""Gather a stream of small tables into larger ones."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import pyarrow as pa

from kappa_expectations.model.reasons import Reason, data_error


def concatenated(tables: Sequence[pa.Table]) -> pa.Table:
    if any(table.schema != tables[0].schema for table in tables):
        tables = list(map(_decoded, tables))
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"the folder's files give a column different types ({error}); write them alike",
        ) from error


def _decoded(table: pa.Table) -> pa.Table:
    """Arrow does not put a column that has a dictionary after one that has none."""
    kinds = (
        kind.value_type if pa.types.is_dictionary(kind) and not kind.ordered else kind
        for kind in table.schema.types
    )
    return table.cast(pa.schema(zip(table.column_names, kinds, strict=True)))


def regrouped(tables: Iterable[pa.Table], n_rows: int) -> Iterator[pa.Table]:
    """Tables of at least `n_rows`, apart from the last."""
    held, size = [], 0
    for table in tables:
        held.append(table)
        size += len(table)
        if size >= n_rows:
            yield concatenated(held)
            held, size = [], 0
    if held:
        yield concatenated(held)


def whole_if_small(
    tables: Iterator[pa.Table], most_rows: int
) -> tuple[pa.Table | None, Iterator[pa.Table]]:
    """All the rows as one table, or None if there are too many. Also the stream from its start."""
    held, size = [], 0
    for table in tables:
        held.append(table)
        size += len(table)
        if size > most_rows:
            return None, chain(_released(held), tables)
    return concatenated(held), _released(held)


def _released(tables: list[pa.Table]) -> Iterator[pa.Table]:
    while tables:
        yield tables.pop(0)
