"""Run a stored checkpoint so that no result is lost.

`Checkpoint.run` keys results by suite and batch id, and two files of one asset have the same id,
so a pass can replace a failure. It also drops every result when a validation or an action raises.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from itertools import product
from pathlib import Path
from typing import Any

from great_expectations.checkpoint import ActionContext, Checkpoint, UpdateDataDocsAction
from great_expectations.checkpoint.checkpoint import CheckpointResult
from great_expectations.core import ExpectationSuiteValidationResult, RunIdentifier
from great_expectations.data_context import AbstractDataContext

from kappa_expectations.gx.compat.batches import Split
from kappa_expectations.gx.compat.stores import result_key
from kappa_expectations.gx.project import ProjectError, local_paths, open_checkpoint, working_folder
from kappa_expectations.model.wording import counted, listed, quoted
from kappa_expectations.report.text import described


@dataclass(frozen=True)
class Run:
    """`results` has an entry for each validation. `errors` are of validations and actions.

    `folder` is the one from which the project's relative paths were taken.
    """

    results: list[dict[str, Any]]
    errors: list[str]
    folder: Path


def run_checkpoint(
    folder: Path,
    name: str,
    batch_parameters: Mapping[str, str],
    suite_parameters: dict[str, Any],
    outputs: Sequence[Path] = (),
) -> Run:
    """`outputs` are the files that the caller will write, which must not be its data."""
    replaced = [path.resolve() for path in outputs if path.exists()]
    with working_in(working_folder(folder, name)):
        context, checkpoint = open_checkpoint(folder, name)
        _refuse_unused(checkpoint, suite_parameters)
        _refuse_replacing_data(context, checkpoint, replaced)
        started, results, errors = datetime.now(timezone.utc), {}, []
        for at, definition in enumerate(checkpoint.validation_definitions):
            # A time of its own gives each result a key of its own, in the results store too.
            run_id = RunIdentifier(run_time=started + timedelta(microseconds=at))
            try:
                _check_ready(context, definition)
                result = definition.run(
                    checkpoint_id=checkpoint.id,
                    batch_parameters=Split.by(definition.batch_definition).typed(batch_parameters),
                    expectation_parameters=suite_parameters,
                    result_format=checkpoint.result_format,
                    run_id=run_id,
                )
            except Exception as error:
                why = str(error) if isinstance(error, ProjectError) else described(error)
                errors.append(f"the validation {quoted(definition.name)} did not run: {why}")
                result = _not_run(definition, run_id, why)
            results[result_key(result, run_id)] = result
        if results:
            errors += _run_actions(checkpoint, RunIdentifier(run_time=started), results)
        return Run([result.to_json_dict() for result in results.values()], errors, Path.cwd())


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def _refuse_unused(checkpoint: Checkpoint, suite_parameters: Mapping[str, Any]) -> None:
    suites = [definition.suite for definition in checkpoint.validation_definitions]
    # A suite may hold an expression of its parameters, so a name need only occur in one.
    used = sorted({option for suite in suites for option in suite.suite_parameter_options})
    if unused := [name for name in suite_parameters if not any(name in each for each in used)]:
        raise ProjectError(
            f"no suite of this checkpoint has the parameter {listed(unused)}; "
            f"they have {listed(used, most=20) or 'none'}"
        )


def _refuse_replacing_data(context: Any, checkpoint: Checkpoint, replaced: Sequence[Path]) -> None:
    for definition in checkpoint.validation_definitions:
        for data, output in product(local_paths(context, definition), replaced):
            if output.is_relative_to(data.resolve()):
                raise ProjectError(f"{output} may be data of this checkpoint; write another file")


def _check_ready(context: AbstractDataContext, definition: Any) -> None:
    suite, store = definition.suite, context.expectations_store
    stored = store.get(store.get_key(suite.name, suite.id))["expectations"]
    if dropped := len(stored) - len(suite.expectations):
        loaded = {expectation.id for expectation in suite.expectations}
        kinds = [each["type"] for each in stored if each.get("id") not in loaded]
        raise ProjectError(
            f"{counted(dropped, 'expectation')} of the suite could not be loaded and would be "
            f"skipped: {listed(kinds)}"
        )
    # Connecting to a missing database file would create it.
    for path in local_paths(context, definition):
        if not path.exists():
            raise ProjectError(f"{path.resolve()} does not exist")


def _not_run(definition: Any, run_id: RunIdentifier, why: str) -> ExpectationSuiteValidationResult:
    source, asset = definition.data_source.name, definition.asset.name
    counts = ("evaluated_expectations", "successful_expectations", "unsuccessful_expectations")
    meta: Any = {
        "error": why,
        "run_id": run_id.to_json_dict(),
        "active_batch_definition": {"datasource_name": source, "data_asset_name": asset},
    }
    return ExpectationSuiteValidationResult(
        success=False,
        results=[],
        suite_name=definition.suite.name,
        statistics={**dict.fromkeys(counts, 0), "success_percent": None},
        meta=meta,
        batch_id=f"{source}-{asset}",
    )


def _run_actions(checkpoint: Checkpoint, run_id: RunIdentifier, results: Any) -> Iterator[str]:
    whole = CheckpointResult(run_id=run_id, run_results=results, checkpoint_config=checkpoint)
    done = ActionContext()
    # Notifications link to Data Docs, which therefore go first.
    for action in sorted(checkpoint.actions, key=lambda a: not isinstance(a, UpdateDataDocsAction)):
        try:
            done.update(action, action.run(checkpoint_result=whole, action_context=done))
        except Exception as error:
            yield f"the action {quoted(action.name)} failed: {described(error)}"
