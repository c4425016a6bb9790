"""A GX batch as a source that can be counted."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.frame import column_names
from kappa_expectations.engines.query.reader import Reader
from kappa_expectations.engines.query.source import QuerySource, download
from kappa_expectations.gx.compat.engines import (
    AsTable,
    active_batch,
    connect,
    place_of,
    reading_of,
    records_of,
)
from kappa_expectations.gx.other_feed import OtherFeed, matching_batch
from kappa_expectations.model.layouts import Join, Layout, require_columns
from kappa_expectations.model.states import Source


@dataclass(frozen=True)
class Request:
    layout: Layout
    other: OtherFeed | None = None


def open_source(engine: Any, domain: dict[str, Any], request: Request) -> Any:
    return open_batch(active_batch(engine), domain, request)


@contextmanager
def open_batch(batch: Any, domain: dict[str, Any], request: Request) -> Iterator[Source]:
    """Any batch, under the row condition of the domain, whichever batch the domain names."""
    with ExitStack() as stack:
        layout = request.layout
        if request.other is not None:
            assert isinstance(layout, Join)
            other_batch = matching_batch(batch, request.other, layout)
        as_table = stack.enter_context(connect(batch))
        records, unfiltered = records_of(batch, {}), None
        if domain.get("row_condition"):
            _require_condition_columns(domain["row_condition"], records, as_table)
            records, unfiltered = records_of(batch, domain), records
        if not isinstance(layout, Join):
            yield QuerySource(as_table(records)) if as_table else MemorySource(records)
            return
        other = records_of(other_batch, {})
        if as_table and place_of(batch) == place_of(other_batch):
            everything = None if unfiltered is None else as_table(unfiltered)
            yield QuerySource(as_table(records), as_table(other), everything)
            return
        as_other_table = stack.enter_context(connect(other_batch))
        optional = layout.other_columns(layout.columns)
        yield MemorySource(
            _in_memory(records, as_table, layout.columns),
            _in_memory(other, as_other_table, layout.other_columns(()), optional),
            _in_memory(unfiltered, as_table, layout.batch.keys),
        )


def _in_memory(
    records: Any, as_table: AsTable | None, required: Sequence[str], optional: Sequence[str] = ()
) -> Any:
    if records is None or as_table is None:
        return records
    where = "the other feed" if optional else "the batch"
    return download(as_table(records), required, optional, where)


def _require_condition_columns(condition: Any, records: Any, as_table: AsTable | None) -> None:
    """On SQLite a condition on a column that is not there is not an error, but a constant."""
    names = list(dict.fromkeys(_condition_columns(condition)))
    if as_table:
        Reader(as_table(records), names)
    else:
        require_columns(names, column_names(records))


def _condition_columns(part: Any) -> Iterator[str]:
    if isinstance(part, dict):
        yield from (part[side]["name"] for side in ("column", "other_column") if side in part)
        yield from _condition_columns(part.get("conditions"))
    elif isinstance(part, Sequence) and not isinstance(part, str):
        for each in part:
            yield from _condition_columns(each)


def missing_label_hint(engine: Any) -> str | None:
    """pandas reads the labels None and NA as nulls unless it is told not to."""
    spec = reading_of(active_batch(engine))
    options = spec.get("reader_options") or {}
    parsed = spec.get("reader_method") in ("read_csv", "read_table", "read_excel")
    if parsed and options.get("keep_default_na", True) and options.get("na_filter", True):
        return "if None or NA is a label here, give the asset keep_default_na=False"
    return None
