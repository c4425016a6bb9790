"""kappa-expectations run"""

import json
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.output import emit, output_options
from kappa_expectations.cli.project import in_project, project_option
from kappa_expectations.gx.running import run_checkpoint
from kappa_expectations.model.wording import quoted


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
    **output: Any,
) -> None:
    """Run a stored checkpoint and its actions.

    Exits with 0 for a pass, 1 for a failed gate and 2 when it could not run.
    """
    values = {name: _json_or_text(text) for name, text in suite_parameters.items()}
    with in_project(project) as folder:
        done = run_checkpoint(folder, checkpoint, batch_parameters, values)
    status = emit(done.results, as_list=True, **output)
    if done.errors:
        raise CouldNotRun("\n".join(done.errors))
    raise click.exceptions.Exit(status)


def _json_or_text(text: str) -> Any:
    for read in (json.loads, float):
        try:
            return read(text)
        except ValueError:
            continue
    return text
