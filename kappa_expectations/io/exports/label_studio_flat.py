"""Label Studio's JSON-MIN and CSV: a record for each annotation, mixed with the task's fields."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from kappa_expectations.io.exports import label_studio
from kappa_expectations.io.exports.answers import (
    UNMEASURABLE,
    Answer,
    Kind,
    LeftOut,
    Reading,
    Remark,
    Submission,
    Tool,
)
from kappa_expectations.io.exports.files import ExportFile, decoded, records_in
from kappa_expectations.io.json_text import Record
from kappa_expectations.model.wording import listed

_ABOUT_THE_WORK = {
    *("id", "annotator", "annotation_id", "created_at", "updated_at"),
    *("lead_time", "agreement", "history", "state", "was_cancelled"),
}
_MOST_CHOICES = 20


def recognises(record: Record) -> bool:
    return record.keys() >= {"id", "annotator", "annotation_id"}


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    questions, doubtful = _find_questions(files)
    if not questions:
        # The annotators answered something, and agree throughout whichever column that is.
        questions = [name for name in doubtful if name in named or not doubtful[1:]]
    passed_over = [name for name in doubtful if name not in questions]
    if passed_over := [name for name in passed_over if name in named or not named]:
        yield Remark(
            f"No two annotators differ on {listed(passed_over, most=3)}, so each is taken for a "
            "field of the task; if one is a question, use the full JSON export, or "
            "--item id --rater annotator --label NAME."
        )
    for row in records_in(files):
        if not _is_annotation(row):
            yield LeftOut("unannotated task")
            continue
        yield Submission(
            item=row["id"],
            rater=row["annotator"],
            answers={name: _answer(row[name]) for name in questions if _is_filled(row.get(name))},
            shown={
                name: cell
                for name, cell in row.items()
                if name not in questions and name not in _ABOUT_THE_WORK
            },
            time=row.get("updated_at") or row.get("created_at"),
        )


def _is_filled(cell: Any) -> bool:
    return cell not in (None, "")


def _is_annotation(row: Record) -> bool:
    return _is_filled(row["annotation_id"])


def _answer(cell: Any) -> Answer:
    """One choice or one text is written bare, and all else as the values of its results."""
    value = decoded(cell)
    values = value if isinstance(value, list) else [value]
    if values and all(isinstance(part, dict) for part in values):
        return label_studio.answer(values)
    # Choices for several regions, without the regions.
    return UNMEASURABLE if isinstance(cell, list) else Answer(Kind.SINGLE, cell)


@dataclass
class _Column:
    """`seen` has hashes, and stops growing once it is too long for a list of choices."""

    differs: bool = False
    holds_results: bool = False
    is_task_field: bool = False
    seen: set[int] = field(default_factory=set)


def _find_questions(files: Sequence[ExportFile]) -> tuple[list[str], list[str]]:
    """The columns of answers, and those that are either a task's field or agreed throughout."""
    columns: dict[str, _Column] = {}
    first_rows: dict[object, array[int]] = {}
    in_front, headed = list[str](), set[str]()
    for row in records_in(files):
        cells = {name: cell for name, cell in row.items() if _is_filled(cell)}
        in_front = in_front or _in_front(row)
        headed.update(row)
        columns |= {
            name: _Column() for name in cells if name not in columns and name not in _ABOUT_THE_WORK
        }
        hashes = array("q", [hash(str(cells[name])) if name in cells else 0 for name in columns])
        first = chain(first_rows.setdefault(row["id"], hashes), repeat(0))
        for (name, column), own, usual in zip(columns.items(), hashes, first, strict=False):
            column.differs |= own != usual
            if own:
                column.is_task_field |= not _is_annotation(row)
                column.holds_results = column.holds_results or _holds_results(cells[name])
                column.seen.update([own] * (len(column.seen) <= _MOST_CHOICES))
    most = min(_MOST_CHOICES, len(first_rows) - 1)
    questions, doubtful = [], []
    for name, column in columns.items():
        if column.differs or (column.holds_results and not column.is_task_field):
            questions.append(name)
        elif not (column.is_task_field or name in in_front) and len(column.seen) <= most:
            doubtful.append(name)
    # A column with nothing in it is likelier the question than one that is agreed throughout.
    return questions, doubtful + sorted(headed - columns.keys() - _ABOUT_THE_WORK)


def _in_front(row: Record) -> list[str]:
    """Unless the columns are sorted, those in front of the id are the task's own."""
    names = list(row)[: list(row).index("id")]
    return [] if "annotator" in names else names


def _holds_results(cell: Any) -> bool:
    return _answer(cell).kind in (Kind.SET, Kind.SPANS, Kind.ORDINAL, Kind.NUMBER)


TOOL = Tool("Label Studio", recognises, read, whole_form=True, typed=False)
