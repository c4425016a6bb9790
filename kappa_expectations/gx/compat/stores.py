"""A context's stores of results, suites and checkpoints."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from great_expectations.data_context.store import InMemoryStoreBackend
from great_expectations.data_context.types.resource_identifiers import (
    ExpectationSuiteIdentifier,
    ValidationResultIdentifier,
)


class StoredResult(NamedTuple):
    """`read` gives GX's suite validation result as JSON, and raises if its file is torn."""

    suite: str
    batch_id: str
    run_time: datetime
    read: Callable[[], dict[str, Any]]


def results_in(context: Any) -> list[StoredResult]:
    """Oldest run first. Listing reads no result."""
    store = context.validation_results_store
    found = (
        StoredResult(
            key.expectation_suite_identifier.name,
            key.batch_identifier,
            key.run_id.run_time,
            partial(_read, store, key),
        )
        for key in store.list_keys()
    )
    return sorted(found, key=lambda each: each.run_time)


def _read(store: Any, key: Any) -> dict[str, Any]:
    return dict(store.get(key).to_json_dict())


def keeps_results(context: Any) -> bool:
    """Whether they outlive the process."""
    return not is_in_memory(context.validation_results_store)


def is_in_memory(store: Any) -> bool:
    return isinstance(store.store_backend, InMemoryStoreBackend)


def result_key(result: Any, run_id: Any) -> ValidationResultIdentifier:
    suite = ExpectationSuiteIdentifier(result.suite_name)
    return ValidationResultIdentifier(suite, run_id, result.batch_id)


def checkpoint_names(context: Any) -> list[str]:
    """`context.checkpoints.all()` would load every suite, and fail for a fault in any."""
    return sorted(key.to_tuple()[0] for key in context.checkpoint_store.list_keys())
