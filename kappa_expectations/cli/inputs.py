"""Open the files that `check` is given."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import Path

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.reading import Input
from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.check import Check
from kappa_expectations.io import DataFile, Location, RowFilter
from kappa_expectations.io.delta import Delta
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.policy import Reading
from kappa_expectations.model.reasons import Reason
from kappa_expectations.model.wording import counted, joined
from kappa_expectations.report.text import printable


def refuse_overwriting(inputs: Sequence[Location], outputs: Sequence[Path | None]) -> None:
    written = [path.resolve() for path in outputs if path]
    if len(set(written)) < len(written):
        raise CouldNotRun("two outputs name the same file")
    for output in written:
        for each in inputs:
            if (path := each.local) and (
                output.is_relative_to(path)
                or fnmatchcase(output.as_posix(), each.path)
                or (output.exists() and path.exists() and output.samefile(path))
            ):
                raise CouldNotRun(f"writing {output} would change the input {each}")


def open_inputs(
    inputs: Sequence[Input], checks: Sequence[Check], keep: RowFilter, also_wanted: Sequence[str]
) -> FileSource:
    """The checks differ only in their columns of ratings."""
    policy = checks[0].policy
    files = []
    for at, each in enumerate(inputs):
        wanted = [name for check in checks for name in _columns(check, at)]
        file = DataFile(
            each.location,
            [*wanted, *also_wanted, *(() if at else keep.columns)],
            each.options,
            [name for check in checks for name in _ratings(check, at)],
            by_value=policy.reading is not Reading.NAME,
            reader=each.grid,
        )
        files.append(file)
    for check in checks:
        if isinstance(check.layout, Join):
            _refuse_same_source(files, check.layout)
    if isinstance(layout := checks[0].layout, Join):
        _give_hints(files, inputs, layout)
        if inputs[0].options.numbers_rows:
            _require_equal_lengths(files, inputs, layout)

    return FileSource(files[0], tuple(files[1:]), keep)


def _columns(check: Check, at: int) -> Sequence[str]:
    layout = check.layout
    if isinstance(layout, Join):
        return [*layout.required(at), *layout.optional(at)]
    return layout.columns


def _ratings(check: Check, at: int) -> Sequence[str]:
    columns = check.layout.label_columns
    return [columns[at]] if isinstance(check.layout, Join) else columns


def _give_hints(files: Sequence[DataFile], inputs: Sequence[Input], layout: Join) -> None:
    """Pairing by row is the wrong cure where some file has the key."""
    feeds = list(zip(files, inputs, layout.feeds, strict=True))
    if not any({*feed.keys} & {*file.names} for file, _, feed in feeds):
        files[0].hint = "for files of equal length that have no key, give --pair-by-row"
        return
    for file, each, feed in feeds:
        own = {"--key-for": feed.keys, "--column-for": [feed.label]}
        flags = [f"{flag} {each.name} NAME" for flag in own if {*own[flag]} - {*file.names}]
        file.hint = f"give this feed's own name with {joined(flags)}" if flags else None


def _refuse_same_source(files: Sequence[DataFile], layout: Join) -> None:
    sources = [
        {
            (_identity(part), _sheet(file), *map(file.spelled, (feed.label, *feed.keys)))
            for part in file.parts
        }
        for file, feed in zip(files, layout.feeds, strict=True)
    ]
    for (first, ours), (second, theirs) in combinations(zip(files, sources, strict=True), 2):
        if ours & theirs:
            raise CouldNotRun(
                f"{Reason.SAME_SOURCE.value}: {first.location} and {second.location} read the "
                "same column of the same file, which would always agree with itself"
            )


def _sheet(file: DataFile) -> str | None:
    return file.reader.sheet if isinstance(file.reader, Workbook) else None


def _identity(part: Location) -> object:
    if not part.local:
        return part.filesystem.type_name, part.path, (part.url or "").partition("?")[2]
    status = part.local.stat()
    return status.st_dev, status.st_ino or part.path


def _require_equal_lengths(files: Sequence[DataFile], inputs: Sequence[Input], join: Join) -> None:
    if any(file.format is Delta for file in files):
        raise CouldNotRun("a Delta table's rows have no order to pair them by; give --key")
    if any(feed.label not in file.names for file, feed in zip(files, join.feeds, strict=True)):
        return  # The gate fails for that.
    lengths = [
        sum(map(len, file.tables([feed.label], [feed.label])))
        for file, feed in zip(files, join.feeds, strict=True)
    ]
    if len(set(lengths)) > 1:
        each = [f"{i.name} has {counted(n, 'row')}" for i, n in zip(inputs, lengths, strict=True)]
        raise CouldNotRun(
            f"--pair-by-row needs equal lengths, and {joined(each)}; a missing row would shift "
            "every later pair, so restore it or give --key"
        )


@contextmanager
def progress() -> Iterator[Callable[[Location, int], None] | None]:
    """Shows the rows read so far, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading") as status:
        yield lambda path, n_rows: status.update(Text(f"{printable(path.name)}: {n_rows:,} rows"))
