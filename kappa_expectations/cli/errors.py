"""What the commands say on standard error."""

import click

from kappa_expectations.report.logs import inert_in_logs
from kappa_expectations.report.text import printable, without_credentials


class CouldNotRun(click.ClickException):
    """No verdict was reached."""

    exit_code = 2

    def format_message(self) -> str:
        lines = without_credentials(self.message).split("\n")
        return inert_in_logs("\n".join(map(printable, lines)))


def note(text: str) -> None:
    click.echo(inert_in_logs(printable(text)), err=True)
