"""The group of commands, which loads only the one that is asked for."""

import gc
import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.stale import remove_earlier_outputs
from kappa_expectations.model.collector import no_collections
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
        command = getattr(_loaded(f"{__package__}.{name}"), name)
        if not ctx.resilient_parsing and "--help" not in rest:
            remove_earlier_outputs(ctx, command, rest)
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


def _loaded(module: str) -> ModuleType:
    """What is imported lasts until the exit, so searching it for garbage only takes time."""
    if module not in sys.modules:
        with no_collections():
            import_module(module)
            gc.freeze()
    return sys.modules[module]
