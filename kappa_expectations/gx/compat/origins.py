"""Where GX read a batch from, and how."""

from datetime import datetime
from pathlib import Path
from typing import Any

from kappa_expectations.gx.compat.batches import parameters_of
from kappa_expectations.gx.compat.stores import time_in

PANDAS_PATH_FIELDS = ("filepath_or_buffer", "path_or_buf", "path", "io")
# The options that choose among a file's data. The others only say how to parse it.
_CHOOSING = (
    *("sheet_name", "key", "filters", "skiprows", "nrows", "header", "names", "xpath", "match"),
    *("con", "sql", "table_name", "schema"),
)
_DEFAULT_CHOICES = {"sheet_name": 0, "header": 0}


def share_rows(batch: Any, other: Any) -> bool:
    """Whether two batches hold some of the very same rows, under whatever asset names."""
    ours, theirs = parameters_of(batch), parameters_of(other)
    is_apart = any(str(ours[name]) != str(theirs[name]) for name in ours.keys() & theirs.keys())
    return not is_apart and _origin(batch, batch) == _origin(other, batch)


def meta_of(batch: Any) -> dict[str, Any]:
    """What a stored result's `meta` will say about the batch."""
    definition = batch.batch_definition.to_json_dict()
    return {"active_batch_definition": definition, "batch_spec": batch.batch_spec}


def loaded_at(batch: Any) -> datetime:
    return time_in(batch.batch_markers["ge_load_time"])


def turns_words_into_nulls(batch: Any) -> bool:
    """pandas reads the labels None and NA as nulls unless it is told not to."""
    options = batch.batch_spec.get("reader_options") or {}
    parsed = batch.batch_spec.get("reader_method") in ("read_csv", "read_table", "read_excel")
    return bool(parsed and options.get("keep_default_na", True) and options.get("na_filter", True))


def _origin(batch: Any, beside: Any) -> object:
    spec = batch.batch_spec
    if hasattr(batch.data, "selectable"):
        engine = batch.data.execution_engine.engine
        near = getattr(beside.data.execution_engine, "engine", engine)
        # An engine learns its default schema only on connecting, so one speaks for its twin.
        is_twin = near.url == engine.url and ":memory:" not in (engine.url.database or ":memory:")
        return _table(near if is_twin else engine, spec)
    if batch.data_asset.type == "dataframe":
        return id(batch)
    options = {**(spec.get("reader_options") or {}), **spec}
    paths = [_file(options[field]) for field in PANDAS_PATH_FIELDS if field in options]
    return paths, [options.get(name) or _DEFAULT_CHOICES.get(name) for name in _CHOOSING]


def _table(engine: Any, spec: Any) -> object:
    url = engine.url
    if url.get_backend_name() in ("sqlite", "duckdb"):
        database = engine if ":memory:" in (url.database or ":memory:") else _file(url.database)
    else:
        database = url.host, url.port, url.database, url.query
    schema = spec.get("schema_name") or engine.dialect.default_schema_name
    names = [str(name).casefold() for name in (schema, spec.get("table_name"))]
    return database, spec.get("query"), names


def _file(path: object) -> object:
    return path if "://" in str(path) else Path(str(path)).expanduser().resolve()
