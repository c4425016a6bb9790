"""Remove what an earlier run wrote, so that it cannot be taken for this run's."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from kappa_expectations.cli.errors import CouldNotRun

OUTPUT = click.Path(dir_okay=False, path_type=Path)
_BYTES_LOOKED_AT = 1 << 16
# A page's opening, the header of disputes or a consensus as CSV, and the metadata of Parquet.
_OUR_START = re.compile(
    rb"<!doctype html>.*?content=\"default-src 'none'; style-src 'unsafe-inline'\""
    rb"|\xef\xbb\xbf[^\n]*,\"?(disagreement|dissenters)\"?\r?\n",
    re.DOTALL,
)
PARQUET_MARK = "written by kappa-expectations"


def remove_earlier_outputs(
    ctx: click.Context, command: click.Command, arguments: Sequence[str]
) -> None:
    """Even where the arguments are wrong, which is why only files of our own making are removed:
    an output flag that lacks its value takes the name of an input."""
    given = command.make_context(
        command.name, list(arguments), resilient_parsing=True, ignore_unknown_options=True
    ).params
    inputs = [Path(name).resolve() for name in given.get("files") or ()]
    for flag in command.params:
        if flag.type is OUTPUT and isinstance(output := given.get(flag.name or ""), Path):
            path = output.resolve()
            try:
                if _is_ours(path) and not any(map(path.is_relative_to, inputs)):
                    ctx.call_on_close(partial(_restore_mode, path, path.stat().st_mode))
                    path.unlink()
            except OSError as error:
                raise CouldNotRun(f"{output} could not be replaced: {error.strerror}") from error


def _restore_mode(path: Path, mode: int) -> None:
    """A page that was kept private stays so."""
    if path.exists():
        path.chmod(mode)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_BYTES_LOOKED_AT)
        file.seek(max(path.stat().st_size - _BYTES_LOOKED_AT, 0))
        return bool(_OUR_START.match(start)) or (
            start[:4] == b"PAR1" and PARQUET_MARK.encode() in file.read()
        )
