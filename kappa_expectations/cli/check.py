"""kappa-expectations check"""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.disputes import export_disputes
from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.flags import check_flags, in_flags
from kappa_expectations.cli.gates import CommandGate, gates_of
from kappa_expectations.cli.inputs import local_paths, progress, refuse_overwriting
from kappa_expectations.cli.output import emit, output_options
from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.documents import expectation_result, suite_result
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import Outcome, count, evaluate
from kappa_expectations.io import ReadOptions, UnreadableFileError
from kappa_expectations.model.wording import counted


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE [OTHER_FILE]")
@check_flags
@output_options
def check(
    files: Sequence[str], output_format: str, html: Path | None, fail_on: str, **flags: Any
) -> None:
    """Gate CSV, TSV, Parquet, JSON, JSON Lines or xlsx files, with no GX project.

    \b
    kappa-expectations check labels.csv --column vendor_a --column vendor_b --min 0.6
    kappa-expectations check a.parquet b.csv --key id --column label --min 0.8
    kappa-expectations check ratings.jsonl --item doc --rater worker --label tag --min 0.6

    Exits with 0 for a pass, 1 for a failed gate and 2 when it could not run.
    """
    paths = local_paths(files)
    refuse_overwriting(paths, [html, flags["disputes"]])
    name = flags["name"] or re.sub(r"[^\w-]+", "_", paths[0].resolve().name.partition(".")[0])
    name = name or "agreement"
    try:
        with progress() as on_progress:
            how = ReadOptions(
                flags["encoding"], flags["sheet"], flags["decimal_comma"], on_progress
            )
            try:
                gates = gates_of(name, paths, flags, how)
            except ValueError as error:
                raise CouldNotRun(in_flags(str(error), check)) from error
            judged = [
                (gate, _evaluated(gate, list_all=bool(html or flags["disputes"]))) for gate in gates
            ]
        gate, outcome = judged[0]
        for file in gate.source.files if isinstance(gate.source, FileSource) else ():
            if n_rows := file.reader.empty_rows:
                note(f"Ignored {counted(n_rows, 'empty row')} in {file.path}.")
        results = [expectation_result(gate.check, gate.fields, outcome) for gate, outcome in judged]
        suite = suite_result(name, results, str(paths[0]), paths[0].absolute().name)
        status = emit(
            [suite], output_format=output_format, html=html, fail_on=fail_on, as_list=False
        )
        if path := flags["disputes"]:
            note(export_disputes(outcome, gate.source, gate.id_columns, path))
        if project := flags["save_to"]:
            _save(name, gate, outcome, project)
    except UnreadableFileError as error:
        raise CouldNotRun(str(error)) from error
    raise click.exceptions.Exit(status)


def _evaluated(gate: CommandGate, *, list_all: bool) -> Outcome:
    outcome = evaluate(gate.check, count(gate.source, gate.check.counted_layout))
    level = "COMPLETE" if list_all else "SUMMARY" if gate.id_columns else "BASIC"
    return with_disputes(outcome, Listing(level, gate.id_columns), lambda: nullcontext(gate.source))


def _save(name: str, gate: CommandGate, outcome: Outcome, project: Path) -> None:
    from kappa_expectations.gx.file_gate import FileGate
    from kappa_expectations.gx.project import ProjectError
    from kappa_expectations.gx.saving import save

    assert isinstance(gate.source, FileSource)
    try:
        folder = save(FileGate(name, gate.fields, gate.source, gate.id_columns), outcome, project)
    except ProjectError as error:
        raise CouldNotRun(str(error)) from error
    note(f"Saved the suite and checkpoint {name} in {folder}.")
