"""What the commands share: their output options, their reports and their exit statuses."""

import json
import math
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.stale import OUTPUT
from kappa_expectations.model.atomic import write_atomically
from kappa_expectations.report.logs import inert_in_logs
from kappa_expectations.report.results import ERROR, FAILED, PASSED, SEVERITIES, Report
from kappa_expectations.report.text import without_credentials

_Command = TypeVar("_Command", bound=Callable[..., Any])
_EXIT_STATUSES = {PASSED: 0, FAILED: 1, ERROR: CouldNotRun.exit_code}
_ESCAPES = {"json": "\\u{:04x}", "junit": "&#{};"}


html_option = click.option(
    "--html",
    type=OUTPUT,
    metavar="PATH",
    help="Also write a self-contained page.",
)
_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "markdown", "junit"]),
    default="text",
    show_default=True,
    help="What to print on standard output.",
)
_fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    default=SEVERITIES[0],
    help="The least severity that fails the run. By default every failure does.",
)


def output_options(command: _Command) -> _Command:
    return _format_option(html_option(_fail_on_option(command)))


def emit(
    results: list[dict[str, Any]],
    *,
    output_format: str,
    html: Path | None,
    fail_on: str,
    as_list: bool,
    for_page: list[dict[str, Any]] | None = None,
) -> int:
    """Report GX suite validation results, and return the exit status.

    `for_page` are the same results with what only the local page may show.
    """
    report = Report.of(results, fail_on)
    if output_format == "json":
        stored = [_publishable(result) for result in results]
        text = json.dumps(stored if as_list else stored[0], indent=2, allow_nan=False) + "\n"
    else:
        text = _rendered(report, output_format)
    show(inert_in_logs(text, _ESCAPES[output_format]) if output_format in _ESCAPES else text)
    if html:
        from kappa_expectations.report import page

        write_page(html, page.render(Report.of(for_page, fail_on) if for_page else report))
    return _EXIT_STATUSES[report.status]


def screen() -> dict[str, Any]:
    """The width and colour of standard output. A log has neither."""
    if not sys.stdout.isatty():
        return {"width": None, "colour": False}
    return {"width": shutil.get_terminal_size().columns, "colour": not os.environ.get("NO_COLOR")}


def show(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), nl=False)


def write_page(path: Path, page: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, page)
    except OSError as error:
        raise CouldNotRun(f"{path} could not be written: {error.strerror}") from error


def _rendered(report: Report, output_format: str) -> str:
    from kappa_expectations.report import junit, markdown, terminal

    if output_format == "text":
        return terminal.render(report, **screen())
    return markdown.render(report) if output_format == "markdown" else junit.render(report)


def _publishable(stored: Any, *, is_data: bool = True) -> Any:
    """Strict JSON, less any credentials that an error or a batch specification quotes."""
    if isinstance(stored, dict):
        return {
            key: _publishable(part, is_data=is_data and key not in ("exception_info", "batch_spec"))
            for key, part in stored.items()
        }
    if isinstance(stored, list):
        return [_publishable(part, is_data=is_data) for part in stored]
    if isinstance(stored, float) and not math.isfinite(stored):
        return json.dumps(stored)
    return without_credentials(stored) if isinstance(stored, str) and not is_data else stored
