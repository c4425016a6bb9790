"""The files with a row for each item: --disputes and --consensus."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import click
import numpy as np
import pyarrow as pa

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.stale import OUTPUT, PARQUET_MARK
from kappa_expectations.gate.consensus import METHODS, STATUSES, find_consensus
from kappa_expectations.gate.disputes import find_disputes
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.io.writing import write_tables
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source
from kappa_expectations.model.wording import counted, joined, quoted

Texts: TypeAlias = Callable[[pa.Table], Sequence[str | None]]
ITEM_FLAGS = [
    click.option(
        "--disputes",
        type=OUTPUT,
        metavar="PATH",
        help="Write every disputed item, worst first, as CSV or Parquet.",
    ),
    click.option(
        "--consensus",
        type=OUTPUT,
        metavar="PATH",
        help="Write every item's merged label, as CSV or Parquet.",
    ),
    click.option(
        "--consensus-method",
        type=click.Choice(METHODS),
        help=f"dawid_skene is for crowds.  [default: {METHODS[0]}]",
    ),
]


class Subject(NamedTuple):
    """What a gate measured. `texts` gives the text of the items that have some ids."""

    name: str
    measurement: Measurement | None
    source: Source
    id_columns: Sequence[str] = ()
    texts: Texts | None = None


def refuse_unused_method(flags: Mapping[str, Any]) -> None:
    if flags["consensus_method"] and not flags["consensus"]:
        raise CouldNotRun("--consensus-method needs --consensus")


def write_items(subjects: Sequence[Subject], flags: Mapping[str, Any], *, passed: bool) -> None:
    """Whatever ITEM_FLAGS ask for. The merged file comes last, so no later error can orphan it."""
    if flags["disputes"]:
        _write_disputes(flags["disputes"], subjects)
    if flags["consensus"]:
        method = flags["consensus_method"] or METHODS[0]
        _write_consensus(flags["consensus"], subjects, method, passed)


def _write_disputes(path: Path, subjects: Sequence[Subject]) -> None:
    n_items = 0

    def tables(subject: Subject, measurement: Measurement) -> Iterator[pa.Table]:
        nonlocal n_items
        disputes = find_disputes(measurement, subject.source, subject.id_columns, None)
        about = disputes.ids
        if subject.texts:
            about = about.append_column("text", pa.array(subject.texts(about), pa.large_string()))
        n_items += len(about)
        return disputes.to_tables(measurement.check.layout, about)

    if _written(path, subjects, tables):
        note(f"Wrote {counted(n_items, 'disputed item')} to {path}.")


def _write_consensus(path: Path, subjects: Sequence[Subject], method: str, passed: bool) -> None:
    counts: Counter[str] = Counter()

    def tables(subject: Subject, measurement: Measurement) -> Iterator[pa.Table]:
        check, whole = measurement.check, measurement.rated
        for part in find_consensus(check, subject.source, subject.id_columns, method, whole):
            counts.update(dict(zip(STATUSES, np.bincount(part.status).tolist(), strict=False)))
            if fit := part.fit:
                ended = "converged" if fit.converged else "had not converged"
                note(f"Dawid-Skene {ended} after {counted(fit.rounds, 'round')}.")
            yield part.to_table()

    if _written(path, subjects, tables):
        kinds = joined([f"{counts[kind]:,} {kind}" for kind in STATUSES[::-1] if counts[kind]])
        warning = "" if passed else " The gate did not pass, so do not load them."
        note(f"Wrote {counted(counts.total(), 'merged item')} to {path}: {kinds}.{warning}")


def _written(
    path: Path,
    subjects: Sequence[Subject],
    tables: Callable[[Subject, Measurement], Iterator[pa.Table]],
) -> bool:
    measured = [(s, s.measurement) for s in subjects if s.measurement and s.measurement.is_measured]
    if len(measured) < len(subjects) or not subjects:
        what = "a gate could not" if measured else "nothing could"
        note(f"{path} was not written, as {what} be measured.")
        return False
    each = ((subject.name, tables(subject, measurement)) for subject, measurement in measured)
    try:
        rows = _stacked(each) if len(subjects) > 1 else next(each)[1]
        write_tables(path, rows, {"origin": PARQUET_MARK})
    except (DataError, OSError) as error:
        why = getattr(error, "strerror", None) or error
        raise CouldNotRun(f"{path} could not be written: {why}") from error
    return True


def _stacked(each: Iterator[tuple[str, Iterator[pa.Table]]]) -> Iterator[pa.Table]:
    """Several gates' rows under one header. Their labels may differ in type, so become text."""
    header = None
    for name, tables in each:
        for table in tables:
            header = header or table.column_names
            if table.column_names != header:
                raise CouldNotRun(f"{quoted(name)} has other ids or raters than the first gate")
            columns = [
                column if own in ("confidence", "disagreement") else column.cast(pa.large_string())
                for own, column in zip(header, table.columns, strict=True)
            ]
            yield pa.table([pa.repeat(name, len(table)), *columns], ["question", *header])
