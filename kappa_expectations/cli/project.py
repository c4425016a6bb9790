"""What the commands that open a GX project share."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.gx.project import ProjectError, find_context_folder
from kappa_expectations.report.text import error_line

project_option = click.option(
    "--project",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="The project root or its context folder. By default it is searched for upward.",
)


class _LogLines(logging.Handler):
    """Each record as one line, with no traceback and no credentials."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage().partition("Traceback")[0]
        note(f"Warning: {error_line(message)}")


@contextmanager
def in_project(given: Path | None) -> Iterator[Path]:
    """The context folder. Whatever GX or an action prints meanwhile goes to standard error."""
    handler = _LogLines(logging.WARNING)
    logging.root.addHandler(handler)
    try:
        with redirect_stdout(sys.stderr), warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="great_expectations|kappa_expectations.gx")
            yield find_context_folder(given)
    except ProjectError as error:
        raise CouldNotRun(str(error)) from error
    finally:
        logging.root.removeHandler(handler)
