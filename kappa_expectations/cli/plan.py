"""kappa-expectations plan"""

from typing import Any

import click

from kappa_expectations.functions.planning import items_needed
from kappa_expectations.stats.planning import POWER


def _shares(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[float] | None:
    return [click.FLOAT(share) for text in given for share in text.split(",")] or None


@click.command()
@click.option("--kappa", type=float, required=True, help="The true kappa that you expect.")
@click.option("--min", "--min-value", "min_value", type=float, required=True, help="To be proven.")
@click.option(
    "--prevalence",
    multiple=True,
    callback=_shares,
    metavar="A,B,...",
    help="Each label's share of the items.  [default: 0.5,0.5]",
)
@click.option(
    "--power", type=float, default=POWER, show_default=True, help="How often the gate must pass."
)
@click.option("--weights", type=click.Choice(["linear", "quadratic"]), help="As for the gate.")
@click.option("--confidence-level", type=float, help="As for the gate.")
def plan(**flags: Any) -> None:
    """Say how many items two raters must both label for --gate-on lower_bound to pass."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        needed = items_needed(**given)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    click.echo(
        f"{needed} items labelled twice prove a kappa of at least {given['min_value']:g} in "
        f"{given['power'] * 100:g}% of samples, if the true kappa is {given['kappa']:g}."
    )
