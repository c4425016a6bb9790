"""kappa-expectations history"""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import click
import pyarrow as pa

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.output import html_option, screen, show, write_page
from kappa_expectations.cli.project import in_project, project_option
from kappa_expectations.io.locations import shown
from kappa_expectations.io.writing import inert
from kappa_expectations.report import page, timeline
from kappa_expectations.report.series import series_of
from kappa_expectations.report.text import printable
from kappa_expectations.series.folder import Folder
from kappa_expectations.series.listing import Row, named, rows_of
from kappa_expectations.series.run import Run, StoreError

_USUAL_RUNS = 30


@click.command()
@click.argument("checkpoint", required=False)
@project_option
@click.option("--history", "kept", metavar="FOLDER", help="Read this folder or URL, not a project.")
@click.option("--series", metavar="NAME", help="Show only this series.")
@click.option(
    "--last",
    type=click.IntRange(min=1),
    metavar="RUNS",
    help=f"How many of each gate's latest batches.  [default: {_USUAL_RUNS}; all in csv]",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "csv"]),
    default="text",
    help="csv has a row for each series and batch.",
)
@html_option
def history(
    checkpoint: str | None,
    project: Path | None,
    kept: str | None,
    series: str | None,
    last: int | None,
    output_format: str,
    html: Path | None,
) -> None:
    """Show stored agreement results by date: a checkpoint's, a project's or a --history's.

    \b
    kappa-expectations history nightly --html history.html
    kappa-expectations history --history s3://labels/history --format csv
    """
    if kept and (checkpoint or project):
        raise click.UsageError("give either --history, or a checkpoint or --project")
    if checkpoint and not project and _is_history(checkpoint):
        kept = checkpoint
    try:
        runs = named(_in_folder(kept, series) if kept else _in_project(project, checkpoint), series)
    except StoreError as error:
        raise CouldNotRun(str(error)) from error
    title = series or (shown(kept) if kept else checkpoint or "the project")
    found = series_of(runs, last or _USUAL_RUNS)
    if output_format == "csv":
        click.echo(_as_csv(rows_of(runs, last)), nl=False)
    else:
        show(timeline.render(title, found, **screen()))
    if html:
        write_page(html, page.render_history(title, found))


def _is_history(name: str) -> bool:
    """A URL or a folder of series, which no checkpoint is."""
    return "://" in name or any(Path(name).glob("*/[0-9][0-9][0-9][0-9]-[0-9][0-9]/*_*_*.json"))


def _in_folder(where: str, series: str | None) -> list[Run]:
    folder = Folder(where)
    runs = folder.runs(series)
    _warn_of(folder.skipped)
    return runs


def _in_project(project: Path | None, checkpoint: str | None) -> list[Run]:
    from kappa_expectations.gx.stored_runs import runs_in_project

    with in_project(project) as folder:
        runs, skipped = runs_in_project(folder, checkpoint)
    _warn_of(skipped)
    return runs


def _warn_of(skipped: Sequence[str]) -> None:
    for record in skipped:
        note(f"Warning: {record} could not be read, and is left out.")


def _as_csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(Row._fields)
    names = inert(pa.array([printable(row.series) for row in rows], pa.string())).to_pylist()
    for name, row in zip(names, rows, strict=True):
        date = row.date.isoformat().removesuffix("T00:00:00")
        writer.writerow([name, date, *row[2:-1], " ".join(row.reasons)])
    return text.getvalue()
