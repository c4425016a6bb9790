"""A baseline from the earlier passing runs in GX's own results store."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from great_expectations.execution_engine import ExecutionEngine
from great_expectations.expectations.expectation import Expectation

from kappa_expectations.gate.options import RULE_OPTIONS
from kappa_expectations.stats.drift import Baseline, Run, pooled

MOST_RUNS = 30
# These change what passes or what is shown, and leave the whole batch's value as it is.
_NOT_THE_MEASUREMENT = {
    *RULE_OPTIONS,
    *("segment_by", "for_each", "reference", "batch_id", "result_format", "catch_exceptions"),
}


def earlier_runs(
    expectation: Expectation, engine: ExecutionEngine, result_format: Mapping[str, Any]
) -> Baseline | None:
    """The latest passing runs of the same measurement on the same asset, pooled."""
    if result_format["result_format"] == "BOOLEAN_ONLY":
        raise ValueError("baseline='history' needs stored values, and BOOLEAN_ONLY stores none")
    runs = list(islice(_passing_runs(expectation, engine.batch_manager.active_batch), MOST_RUNS))
    return pooled(runs) if runs else None


def _passing_runs(expectation: Expectation, batch: Any) -> Iterator[Run]:
    """Ids change whenever a suite is replaced, so runs are matched by what they measured."""
    store = batch.datasource.data_context.validation_results_store
    asset = f"{batch.datasource.name}-{batch.data_asset.name}"
    keys = [key for key in store.list_keys() if key.batch_identifier.startswith(asset)]
    wanted, seen = _measurement(expectation.configuration), set()
    for key in sorted(keys, key=lambda key: key.run_id.run_time, reverse=True):
        stored = store.get(key)
        if stored.meta["active_batch_definition"]["data_asset_name"] != batch.data_asset.name:
            continue
        for result in stored.results:
            if not result.success or _measurement(result.expectation_config) != wanted:
                continue
            details = result.result.get("details", {})
            if interval := details.get("confidence_interval"):
                run = Run(result.result["observed_value"], interval[0], details["n_items"])
                # Validating the same data again is no new evidence.
                if (key.batch_identifier, run) not in seen:
                    seen.add((key.batch_identifier, run))
                    yield run


def _measurement(configuration: Any) -> tuple[str, dict[str, Any]]:
    kwargs = configuration.to_json_dict()["kwargs"]
    return configuration.type, {
        name: value for name, value in kwargs.items() if name not in _NOT_THE_MEASUREMENT
    }
