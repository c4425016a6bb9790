"""What `check` takes for an annotation tool's export."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.io.exports import TOOLS, Export, NotAnExportError, read_export
from kappa_expectations.io.locations import Location

FLAGS = [
    click.option(
        "--tool",
        type=click.Choice(list(TOOLS)),
        help="The tool that wrote the export. By default it is recognised.",
    ),
    click.option(
        "--question",
        "questions",
        multiple=True,
        metavar="NAME",
        help="Gates only this question. By default, every one.",
    ),
]


def open_export(paths: Sequence[str | Path | Location], flags: Mapping[str, Any]) -> Export:
    """For files that come with no flag to say where the ratings are."""
    try:
        return read_export(paths, flags["tool"], flags["questions"], flags["encoding"])
    except NotAnExportError as error:
        raise CouldNotRun(
            f"{error}. If it is no export, say where the ratings are: --column for each rater; "
            "--item, --rater and --label for a row per rating; or --key and --column for a file "
            "per rater"
        ) from error
