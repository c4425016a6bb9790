"""The flags that say how files are read, and the inputs that they make of the files."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import click

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.io import Location, ReadOptions
from kappa_expectations.io.confusion_table import from_confusion_table
from kappa_expectations.io.datafile import ROW_NUMBER, explaining
from kappa_expectations.io.grid import Grid
from kappa_expectations.io.rater_rows import ITEM, from_raters_as_rows
from kappa_expectations.io.reshaping import rows_of
from kappa_expectations.model.confusion import TABLE_FIELDS
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.series.dates import undated


def _encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        "text".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise click.BadParameter(f"{quoted(name)} is not a known encoding") from None


def _header(_: click.Context, __: click.Parameter, text: str | None) -> range | None:
    if text is None or text == "none":
        return None if text is None else range(0)
    match = re.fullmatch(r"([1-9]\d?)(?:-(\d\d?))?", text)
    if not match or not (rows := range(int(match[1]) - 1, int(match[2] or match[1]))):
        raise click.BadParameter(f"{quoted(text)} is not a row up to 99, such as 3, 1-2 or none")
    return rows


def _switch(name: str, text: str) -> Any:
    return click.option(name, is_flag=True, help=text)


FLAGS = [
    click.option(
        "--encoding", metavar="NAME", default="utf-8", callback=_encoding, help="Of text files."
    ),
    click.option(
        "--header",
        metavar="ROWS",
        callback=_header,
        help="The header's rows, such as 3 or 1-2. With none, the columns are 1, 2 and so on.",
    ),
    click.option(
        "--quoting",
        type=click.Choice(["csv", "none"]),
        help="Whether quotes enclose cells, or are plain text.",
    ),
    _switch("--decimal-comma", "Read a score such as 1,234 as 1.234."),
    click.option(
        "--sheet",
        "sheets",
        metavar="NAME",
        multiple=True,
        help="Of a workbook. Give it once for each rater where each has a sheet.",
    ),
    _switch("--table", "The file is a confusion table of counts."),
    _switch("--raters-as-rows", "Each row is a rater and each column an item, as forms export."),
    _switch("--pair-by-row", "Pair files of equal length by row, in place of --key."),
]


@dataclass(frozen=True)
class Input:
    """A file, or one of its sheets. `grid` stands in for one that had to be turned around."""

    location: Location
    options: ReadOptions
    name: str
    grid: Grid | None = None


def inputs_of(
    files: Sequence[Location],
    flags: Mapping[str, Any],
    on_progress: Callable[[Location, int], None] | None = None,
) -> tuple[list[Input], dict[str, Any]]:
    """Also the flags, with the columns and keys that --table and its like stand for."""
    how = ReadOptions(
        encoding=flags["encoding"],
        decimal_comma=flags["decimal_comma"],
        on_progress=on_progress,
        header=flags["header"],
        quoting=flags["quoting"],
        numbers_rows=flags["pair_by_row"],
    )
    inputs = _named(files, flags["sheets"], how)
    if flags["pair_by_row"]:
        _alone("--pair-by-row", flags, "key_columns", "table", "raters_as_rows")
        if len(inputs) < 2:
            raise CouldNotRun("--pair-by-row needs two or more files or sheets")
        return inputs, {**flags, "key_columns": (ROW_NUMBER,)}
    if not flags["table"] and not flags["raters_as_rows"]:
        return inputs, dict(flags)
    if len(inputs) > 1:
        raise CouldNotRun("--table and --raters-as-rows take one file or sheet")
    with explaining(inputs[0].location, how):
        grid, changes = (_table if flags["table"] else _raters_as_rows)(inputs[0], flags)
    return [replace(inputs[0], grid=grid)], {**flags, **changes}


def _named(files: Sequence[Location], sheets: Sequence[str], how: ReadOptions) -> list[Input]:
    if len(files) == 1 and len(sheets) > 1:
        return [Input(files[0], replace(how, sheet=sheet), sheet) for sheet in sheets]
    if len(sheets) not in (0, 1, len(files)):
        raise CouldNotRun("give --sheet once, or once for each file")
    chosen = [*sheets] * (len(files) // len(sheets)) if sheets else [None] * len(files)
    return [
        Input(file, replace(how, sheet=sheet), name)
        for file, sheet, name in zip(files, chosen, _feed_names(files, sheets), strict=True)
    ]


def _feed_names(files: Sequence[Location], sheets: Sequence[str]) -> Sequence[str]:
    """The files' stems, or else the nearest folders that tell them apart.

    Dates are left out where they can be, so that one command and one label map serve every day.
    """
    paths = [[*file.path.split("/")[:-1], file.stem][::-1] for file in files]
    levels = list(zip(*paths, strict=False))
    lasting = [[undated(name) for name in names] for names in levels]
    for names in (*lasting, *levels, sheets, [file.name for file in files]):
        if len(set(names)) == len(files) and all(name and "*" not in name for name in names):
            return names
    return [f"{file.stem} {number}" for number, file in enumerate(files, 1)]


def _table(file: Input, flags: Mapping[str, Any]) -> tuple[Grid, dict[str, Any]]:
    _alone("--table", flags, "column", "count_column", "raters_as_rows", "header")
    first, second, count = TABLE_FIELDS.values()
    grid = from_confusion_table(rows_of(file.location, file.options))
    return grid, {"column": (first, second), "count_column": count}


def _raters_as_rows(file: Input, flags: Mapping[str, Any]) -> tuple[Grid, dict[str, Any]]:
    rows = rows_of(file.location, file.options)
    grid, others = from_raters_as_rows(rows, file.options.header, flags["rater_column"])
    if others:
        note(f"Not taken as items in {file.location}: {listed(others, most=10)}.")
    raters = flags["column"] or tuple(grid.header.names[1:])
    return grid, {"column": raters, "rater_column": None, "ids": flags["ids"] or (ITEM,)}


def _alone(flag: str, flags: Mapping[str, Any], *others: str) -> None:
    for other in others:
        if flags[other] not in (None, False, ()):
            name = other.removesuffix("_columns").replace("_", "-")
            raise CouldNotRun(f"{flag} does not go with --{name}")
