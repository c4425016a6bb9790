"""`check` as one of a series of runs."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.documents import expectation_config
from kappa_expectations.gate.following import EarlierBatches, Following, Judge
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.io.locations import shown
from kappa_expectations.series.identity import Stream

FLAGS = [
    click.option(
        "--date",
        type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"]),
        metavar="DATE",
        help="The batch's date in --history. By default, the one in the file's name.",
    )
]


def refuse_without_history(flags: Mapping[str, Any]) -> None:
    """A check that is saved gets its history from the project."""
    if flags["history"]:
        return
    if flags["date"]:
        raise CouldNotRun("--date places a batch in a series; give --history a folder or URL")
    needs_runs = {
        "--baseline history": flags["baseline"] == "history",
        "--series": flags["series"],
        "--baseline-since": flags["baseline_since"],
    }
    for flag, is_given in needs_runs.items():
        if is_given and not flags["save_to"]:
            raise CouldNotRun(
                f"{flag} needs stored runs; give --history a folder or URL, or add --save-to"
            )


def judged_in_series(
    check: Check,
    fields: Mapping[str, Any],
    flags: Mapping[str, Any],
    files: Sequence[object],
    judge: Judge,
    part: str | None = None,
    earlier: EarlierBatches | None = None,
) -> Outcome:
    """`judge` evaluates the files, given their past.

    `part` names the question or criterion of a gate, where the same files have several.
    """
    if not flags["history"]:
        return judge(None)
    if part and fields.get("series"):
        fields = {**fields, "series": f"{fields['series']}/{part}"}
    paths = [PurePath(shown(str(file))) for file in files]
    stream = Stream(
        label=f"{paths[0].name.partition('.')[0]} {part or ''}",
        names={
            "files": [path.as_posix() for path in paths],
            "part": part,
            "sheet": flags["sheets"] or None,
        },
        date=flags["date"],
    )
    following = Following(check, expectation_config(check, fields), stream, paths[0].name)
    return following.judged(judge, earlier=earlier)
