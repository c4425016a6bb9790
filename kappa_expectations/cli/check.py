"""kappa-expectations check"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.earlier import EarlierFiles
from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.flags import Sectioned, in_flags
from kappa_expectations.cli.following import judged_in_series, refuse_without_history
from kappa_expectations.cli.gates import CommandGate, Suite, suite_of
from kappa_expectations.cli.inputs import progress, refuse_overwriting
from kappa_expectations.cli.items import Subject, refuse_unused_method, write_items
from kappa_expectations.cli.label_maps import label_map_files
from kappa_expectations.cli.output import emit
from kappa_expectations.cli.reading import inputs_of
from kappa_expectations.cli.texts import with_texts
from kappa_expectations.gate.documents import expectation_result, suite_result
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import Outcome, evaluate
from kappa_expectations.io import Location, UnreadableFileError
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import State
from kappa_expectations.series.past import Past


@click.command(cls=Sectioned)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
def check(files: Sequence[str], **flags: Any) -> None:
    """Gate CSV, Parquet, JSON or xlsx files, or an annotation tool's export, with no GX project.

    \b
    kappa-expectations check labels.csv --column vendor_a --column vendor_b --min 0.6
    kappa-expectations check ratings.jsonl --item doc --rater worker --label tag --min 0.6
    kappa-expectations check a.csv b.parquet c.csv --key id --column label --min 0.8
    kappa-expectations check export.json --min 0.667

    Exits with 0 for a pass, 1 for a failed gate and 2 when it could not run.
    """
    refuse_without_history(flags)
    refuse_unused_method(flags)
    try:
        locations = [Location.of(file) for file in files]
        outputs = [flags[name] for name in ("html", "disputes", "consensus")]
        refuse_overwriting([*locations, *map(Location.of, label_map_files(flags))], outputs)
        with progress() as on_progress:
            try:
                suite = suite_of(*inputs_of(locations, flags, on_progress))
            except ValueError as error:
                raise CouldNotRun(in_flags(str(error), check)) from error
            judged = _judged(suite, locations, flags)
        status = _reported(suite, judged, locations[0], flags)
        subjects = [
            Subject(
                gate.part or "", outcome.measurement, gate.source, suite.id_columns, suite.texts
            )
            for gate, outcome in judged
        ]
        write_items(subjects, flags, passed=status == 0)
        if flags["save_to"]:
            _save(suite, judged[0][1], flags["save_to"])
    except UnreadableFileError as error:
        raise CouldNotRun(str(error)) from error
    raise click.exceptions.Exit(status)


def _judged(
    suite: Suite, files: Sequence[Location], flags: Mapping[str, Any]
) -> list[tuple[CommandGate, Outcome]]:
    level = "SUMMARY" if suite.id_columns else "BASIC"
    listing = Listing("COMPLETE" if flags["html"] or flags["disputes"] else level, suite.id_columns)
    earlier = EarlierFiles(files, flags)

    def judge(gate: CommandGate, state: State | DataError) -> Outcome:
        def given(past: Past | None) -> Outcome:
            return evaluate(gate.check, state, history=past)

        before = partial(earlier.batches, gate.part)
        outcome = judged_in_series(gate.check, gate.fields, flags, files, given, gate.part, before)
        return with_disputes(outcome, listing, lambda: nullcontext(gate.source))

    return [(g, judge(g, state)) for g, state in zip(suite.gates, suite.counts(), strict=True)]


def _reported(
    suite: Suite,
    judged: Sequence[tuple[CommandGate, Outcome]],
    file: Location,
    flags: Mapping[str, Any],
) -> int:
    results = [expectation_result(gate.check, gate.fields, outcome) for gate, outcome in judged]
    stored = suite_result(suite.name, results, str(file), file.name, suite.meta)
    local = [{**stored, "results": with_texts(results, suite.texts)}] if flags["html"] else None
    how = {name: flags[name] for name in ("output_format", "html", "fail_on")}
    return emit([stored], as_list=False, for_page=local, **how)


def _save(suite: Suite, outcome: Outcome, project: Path) -> None:
    from kappa_expectations.gx.file_gate import FileGate
    from kappa_expectations.gx.project import ProjectError
    from kappa_expectations.gx.saving import save

    [gate] = suite.gates
    assert suite.files
    try:
        folder = save(
            FileGate(suite.name, gate.fields, suite.files, suite.id_columns), outcome, project
        )
    except ProjectError as error:
        raise CouldNotRun(str(error)) from error
    note(f"Saved the suite and checkpoint {suite.name} in {folder}.")
