"""The kappa-expectations command."""

import click

from kappa_expectations.cli.group import Commands

_SUMMARIES = {
    "check": "Gate data files, with no GX project.",
    "run": "Run a stored checkpoint and its actions.",
    "history": "Show stored agreement results over time.",
    "plan": "Say how many items to label twice.",
}


@click.group(cls=Commands, summaries=_SUMMARIES)
@click.version_option(package_name="kappa-expectations")
def main() -> None:
    """Gate data on agreement between vendors or annotators."""
