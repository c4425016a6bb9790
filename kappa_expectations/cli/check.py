"""kappa-expectations check"""

import atexit
import gc
import re
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.disputes import export_disputes
from kappa_expectations.cli.flags import check_flags, expectation_fields, in_flags
from kappa_expectations.cli.inputs import local_paths, open_files, progress, refuse_overwriting
from kappa_expectations.cli.output import CouldNotRun, emit, output_options
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import Outcome, count, evaluate
from kappa_expectations.gx.file_gate import FileGate
from kappa_expectations.gx.project import ProjectError
from kappa_expectations.gx.saving import save
from kappa_expectations.io import ReadOptions, RowFilter, UnreadableFileError
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.wording import counted
from kappa_expectations.report.text import printable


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
    # Collecting all that GX imports would add half a second to the exit.
    atexit.register(gc.freeze)
    paths, fields = local_paths(files), expectation_fields(flags, len(files))
    agreement, keep = _parsed(fields, flags)
    refuse_overwriting(paths, [html, flags["disputes"]])
    shown = {name: flags[name] for name in ("severity", "description") if flags[name]}
    name = flags["name"] or re.sub(r"[^\w-]+", "_", paths[0].resolve().name.partition(".")[0])
    try:
        with progress() as on_progress:
            how = ReadOptions(
                flags["encoding"], flags["sheet"], flags["decimal_comma"], on_progress
            )
            source = open_files(paths, agreement, keep, flags["ids"], how)
            gate = FileGate(name or "agreement", fields | shown, source, flags["ids"])
            outcome = _evaluated(agreement, gate, list_all=bool(html or flags["disputes"]))
        for file in source.files:
            if n_rows := file.reader.empty_rows:
                _note(f"Ignored {counted(n_rows, 'empty row')} in {file.path}.")
        results = [gate.suite_result(outcome)]
        status = emit(
            results, output_format=output_format, html=html, fail_on=fail_on, as_list=False
        )
        if path := flags["disputes"]:
            _note(export_disputes(outcome, source, flags["ids"], path))
        if project := flags["save_to"]:
            folder = save(gate, outcome, project)
            _note(f"Saved the suite and checkpoint {gate.name} in {folder}.")
    except (UnreadableFileError, ProjectError) as error:
        raise CouldNotRun(str(error)) from error
    raise click.exceptions.Exit(status)


def _parsed(fields: dict[str, Any], flags: dict[str, Any]) -> tuple[Check, RowFilter]:
    try:
        agreement, keep = Check.of(fields), RowFilter.of(flags["where"])
    except ValueError as error:
        raise CouldNotRun(in_flags(str(error), check)) from error
    if flags["ids"] and not isinstance(agreement.layout, Wide):
        raise CouldNotRun("--id goes with a column per rater; --item or --key names these items")
    if fields.get("baseline") == "history" and not flags["save_to"]:
        raise CouldNotRun("--baseline history needs stored runs; give a number, or add --save-to")
    return agreement, keep


def _evaluated(agreement: Check, gate: FileGate, *, list_all: bool) -> Outcome:
    outcome = evaluate(agreement, count(gate.source, agreement.counted_layout))
    level = "COMPLETE" if list_all else "SUMMARY" if gate.id_columns else "BASIC"
    return with_disputes(outcome, Listing(level, gate.id_columns), lambda: nullcontext(gate.source))


def _note(text: str) -> None:
    click.echo(printable(text), err=True)
