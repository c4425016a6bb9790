"""A context's stores of results, suites and checkpoints."""

import json
import re
import traceback
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any, NamedTuple

from great_expectations.data_context.store import InMemoryStoreBackend
from great_expectations.data_context.types.resource_identifiers import (
    ExpectationSuiteIdentifier,
    ValidationResultIdentifier,
)

_RUN_TIME = re.compile(r"\d{8}T\d{6}\.\d{6}Z")


class StoredResult(NamedTuple):
    """`read` gives GX's suite validation result as JSON, and raises if its file is torn."""

    suite: str
    batch_id: str
    run_time: datetime
    read: Callable[[], dict[str, Any]]


def results_in(context: Any) -> list[StoredResult]:
    """Oldest run first. It goes past the store, whose objects take far longer to build."""
    store = context.validation_results_store
    backend = store.store_backend
    keys = () if store.cloud_mode else backend.list_keys()
    # The store also holds its own id, and whatever else lies in its folder.
    found = (_stored(backend, key) for key in keys if len(key) > 3 and _RUN_TIME.fullmatch(key[-2]))
    return sorted(found, key=lambda each: each.run_time)


def _stored(backend: Any, key: tuple[str, ...]) -> StoredResult:
    *suite, _, time, batch_id = key
    name = ".".join(suite)
    return StoredResult(name, batch_id, time_in(time), lambda: json.loads(backend.get(key)))


def time_in(stamp: str) -> datetime:
    return datetime.strptime(stamp, "%Y%m%dT%H%M%S.%fZ").replace(tzinfo=timezone.utc)


def keeps_results(context: Any) -> bool:
    """Whether they can be read again by a later process."""
    store = context.validation_results_store
    return not (store.cloud_mode or is_in_memory(store))


def is_run_unstored(batch: Any) -> bool:
    """Whether this validation began at `batch.validate`, which stores no result."""
    callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None))
    return any(isinstance(caller, type(batch)) for caller in callers)


def is_in_memory(store: Any) -> bool:
    return isinstance(store.store_backend, InMemoryStoreBackend)


def result_key(result: Any, run_id: Any) -> ValidationResultIdentifier:
    suite = ExpectationSuiteIdentifier(result.suite_name)
    return ValidationResultIdentifier(suite, run_id, result.batch_id)


def checkpoint_names(context: Any) -> list[str]:
    """`context.checkpoints.all()` would load every suite, and fail for a fault in any."""
    return sorted(key.to_tuple()[0] for key in context.checkpoint_store.list_keys())
