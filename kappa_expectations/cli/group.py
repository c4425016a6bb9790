"""The group of commands, which loads only the one that is asked for."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.stale import remove_earlier_outputs
from kappa_expectations.report.text import described

_INTERRUPTED = 130


class Commands(click.Group):
    """`summaries` names the commands. Each is the function of that name in the module of it."""

    def __init__(self, summaries: Mapping[str, str], **settings: Any) -> None:
        listed = [click.Command(name, short_help=text) for name, text in summaries.items()]
        super().__init__(commands=listed, **settings)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        command = getattr(import_module(f"{__package__}.{name}"), name)
        if not ctx.resilient_parsing and "--help" not in rest:
            remove_earlier_outputs(command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        """Left alone, Click and Python both exit with 1, which here means that a gate failed."""
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except (CouldNotRun, click.UsageError, click.exceptions.Exit):
            raise
        except Exception as error:
            raise CouldNotRun(described(error)) from error
