"""kappa-expectations run"""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.inputs import refuse_overwriting
from kappa_expectations.cli.items import ITEM_FLAGS, Subject, refuse_unused_method, write_items
from kappa_expectations.cli.output import emit, output_options
from kappa_expectations.cli.project import in_project, project_option
from kappa_expectations.gx.running import Run, run_checkpoint, working_in
from kappa_expectations.gx.watching import Validated, watching
from kappa_expectations.model.wording import quoted
from kappa_expectations.report.results import Report


def _by_name(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    parameters = {}
    for entry in given:
        name, equals, text = entry.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{quoted(entry)} is not NAME=VALUE")
        if name in parameters:
            raise click.BadParameter(f"{quoted(name)} is given twice")
        parameters[name] = text
    return parameters


@click.command()
@click.argument("checkpoint")
@project_option
@click.option(
    "--batch-parameter",
    "-b",
    "batch_parameters",
    multiple=True,
    callback=_by_name,
    metavar="NAME=VALUE",
    help="Which batch to validate, such as month=03. May be repeated.",
)
@click.option(
    "--suite-parameter",
    "-p",
    "suite_parameters",
    multiple=True,
    callback=_by_name,
    metavar="NAME=VALUE",
    help="The value of a $PARAMETER, as JSON or plain text. May be repeated.",
)
@output_options
def run(
    checkpoint: str,
    project: Path | None,
    batch_parameters: dict[str, str],
    suite_parameters: dict[str, str],
    **flags: Any,
) -> None:
    """Run a stored checkpoint and its actions.

    Exits with 0 for a pass, 1 for a failed gate and 2 when it could not run.
    """
    refuse_unused_method(flags)
    outputs = [flags[name] for name in ("html", "disputes", "consensus") if flags[name]]
    refuse_overwriting([], outputs)
    values = {name: _json_or_text(text) for name, text in suite_parameters.items()}
    with in_project(project) as folder, watching() as validated:
        done = run_checkpoint(folder, checkpoint, batch_parameters, values, outputs)
    how = {name: flags[name] for name in ("output_format", "html", "fail_on")}
    status = emit(done.results, as_list=True, **how)
    if flags["disputes"] or flags["consensus"]:
        with in_project(project):
            _write_items(done, validated, flags, passed=status == 0)
    if done.errors:
        raise CouldNotRun("\n".join(done.errors))
    raise click.exceptions.Exit(status)


for flag in ITEM_FLAGS:
    flag(run)


def _write_items(
    done: Run, validated: Sequence[Validated], flags: Mapping[str, Any], *, passed: bool
) -> None:
    report = Report.of(done.results)
    n_gates = sum(gate.is_agreement for gate in report.gates)
    measured = [each for each in validated if each.outcome.measurement]
    if len(measured) < n_gates or not all(each.gates for each in report.validations):
        note("No items were written, as not every gate could be measured.")
        return
    gates = [g for at, g in enumerate(measured) if not any(map(g.measures_like, measured[:at]))]
    with ExitStack() as stack:
        with working_in(done.folder):
            sources = [stack.enter_context(gate.open_source()) for gate in gates]
        subjects = [
            Subject(gate.name, gate.outcome.measurement, source, gate.id_columns)
            for gate, source in zip(gates, sources, strict=True)
        ]
        write_items(subjects, flags, passed=passed)


def _json_or_text(text: str) -> Any:
    for read in (json.loads, float):
        try:
            return read(text)
        except ValueError:
            continue
    return text
