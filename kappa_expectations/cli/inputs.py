"""Open the files that `check` is given."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kappa_expectations.cli.output import CouldNotRun
from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.check import Check
from kappa_expectations.io import DataFile, ReadOptions, RowFilter
from kappa_expectations.model.layouts import Join, Long
from kappa_expectations.model.policy import Reading
from kappa_expectations.model.values import Label, meaning
from kappa_expectations.report.text import printable
from kappa_expectations.resolve.spellings import NULL_AMONG_NUMBERS, Speller


def local_paths(files: Sequence[str]) -> list[Path]:
    for file in files:
        if re.match(r"[A-Za-z][\w+.-]+://", file):
            raise CouldNotRun(f"{file} is a URL, and only local files are read; download it first")
    return [Path(file) for file in files]


def refuse_overwriting(inputs: Sequence[Path], outputs: Sequence[Path | None]) -> None:
    written = [path.resolve() for path in outputs if path]
    if len(set(written)) < len(written):
        raise CouldNotRun("--html and --disputes name the same file")
    for output in written:
        for path in filter(Path.exists, inputs):
            if output.is_relative_to(path.resolve()) or (output.exists() and output.samefile(path)):
                raise CouldNotRun(f"writing {output} would change the input {path}")


def open_files(
    paths: Sequence[Path], check: Check, keep: RowFilter, ids: Sequence[str], how: ReadOptions
) -> FileSource:
    layout, speller = check.layout, Speller(check.policy)

    def opened(path: Path, wanted: Sequence[str], ratings: Sequence[str]) -> DataFile:
        return DataFile(path, wanted, how, () if check.policy.reading is Reading.NAME else ratings)

    def is_missing(word: Label) -> bool:
        return speller.read(word, None) is None or meaning(word) in NULL_AMONG_NUMBERS

    wanted = [*layout.columns, *keep.columns, *ids]
    if not isinstance(layout, Join):
        ratings = [layout.label] if isinstance(layout, Long) else layout.raters
        return FileSource(opened(paths[0], wanted, ratings), None, keep, is_missing)
    file = opened(paths[0], wanted, [layout.batch.label])
    other = opened(paths[1], layout.other_columns(layout.columns), [layout.other.label])
    if layout.batch == layout.other and paths[0].samefile(paths[1]):
        raise CouldNotRun("the two files are the same file, which would always agree with itself")
    return FileSource(file, other, keep, is_missing)


@contextmanager
def progress() -> Iterator[Callable[[Path, int], None] | None]:
    """Shows the rows read so far, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading") as status:
        yield lambda path, n_rows: status.update(Text(f"{printable(path.name)}: {n_rows:,} rows"))
