"""A GX batch, with any feeds that it is joined to, as a source that can be counted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.frame import column_names
from kappa_expectations.engines.query.source import QuerySource, download
from kappa_expectations.gx.compat.engines import connect, place_of, records_of
from kappa_expectations.gx.compat.origins import share_rows
from kappa_expectations.gx.conditions import columns_in, cutoff
from kappa_expectations.gx.other_feed import OtherFeed, matching_batches
from kappa_expectations.model.layouts import Join, Layout
from kappa_expectations.model.names import candidates, find_columns
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Source
from kappa_expectations.model.wording import quoted


@dataclass(frozen=True)
class Request:
    layout: Layout
    others: tuple[OtherFeed, ...] = ()


@contextmanager
def open_batch(batch: Any, domain: Mapping[str, Any], request: Request) -> Iterator[Source]:
    """Any batch, under the row condition of the domain, whichever batch the domain names."""
    layout, condition = request.layout, domain.get("row_condition")
    batches = [batch, *matching_batches(batch, request.others)]
    if condition:
        _require_as_written(batch, columns_in(condition))
    feeds = [records_of(batch, domain)]
    if isinstance(layout, Join):
        _refuse_same_source(batches, layout)
        feeds += [_up_to(condition, batches[at], layout, at) for at in range(1, len(batches))]
    unfiltered = records_of(batch, {}) if condition and request.others else None
    with connect(batch) as as_table:
        if as_table and all(place_of(each) == place_of(batch) for each in batches):
            first, *others = map(as_table, feeds)
            everything = None if unfiltered is None else as_table(unfiltered)
            yield QuerySource(first, tuple(others), everything)
            return
    if isinstance(layout, Join):
        feeds = [
            _held(batches[at], records, layout.required(at), layout.optional(at), layout.place(at))
            for at, records in enumerate(feeds)
        ]
        unfiltered = _held(batch, unfiltered, layout.unfiltered_columns, (), layout.place(0))
    yield MemorySource(feeds[0], tuple(feeds[1:]), unfiltered)


def _refuse_same_source(batches: Sequence[Any], join: Join) -> None:
    for (one, feed), (two, other) in combinations(enumerate(join.feeds), 2):
        if not share_rows(batches[one], batches[two]):
            continue
        names = _column_names(batches[one])
        ours, theirs = ([candidates(n, names) for n in (f.label, *f.keys)] for f in (feed, other))
        if all(ours) and ours == theirs:
            raise data_error(
                Reason.SAME_SOURCE,
                f"{join.place(one)} and {join.place(two)} read the same column of the same data, "
                "which would always agree; name another asset, batch or column",
            )


def _up_to(condition: Any, batch: Any, join: Join, at: int) -> Any:
    """A row condition that cuts the batch off in time cuts off every feed."""
    order, own_order = join.feeds[0].order, join.feeds[at].order
    bound = None
    if condition and order and own_order and not join.as_of:
        for spelled in candidates(own_order, _column_names(batch))[:1]:
            bound = cutoff(condition, order, spelled)
    return records_of(batch, {"row_condition": bound})


def _held(
    batch: Any, records: Any, required: Sequence[str], optional: Sequence[str], where: str
) -> Any:
    """In memory, where feeds from different places are joined."""
    with connect(batch) as as_table:
        if as_table is None or records is None:
            return records
        return download(as_table(records), required, optional, where)


def _column_names(batch: Any) -> Sequence[str]:
    with connect(batch) as as_table:
        records = records_of(batch, {})
        return as_table(records).names if as_table else column_names(records)


def _require_as_written(batch: Any, names: Sequence[str]) -> None:
    """GX passes a condition's names on as they are, and SQLite reads an unknown one as text."""
    available = _column_names(batch)
    for name in names:
        own = find_columns([name], available)[name]
        if own.casefold() != name.casefold():
            message = f"the row condition must spell {quoted(name)} as {quoted(own)}"
            raise data_error(Reason.MISSING_COLUMN, message)
