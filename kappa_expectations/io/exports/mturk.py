"""Mechanical Turk's batch results: a row for each assignment."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kappa_expectations.io.exports.answers import (
    NOTHING,
    Answer,
    LeftOut,
    Reading,
    Submission,
    Tool,
    by_shape,
    choices,
)
from kappa_expectations.io.exports.files import ExportFile, decoded, records_in
from kappa_expectations.io.json_text import Record

_is_number = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?").fullmatch


def recognises(record: Record) -> bool:
    return record.keys() >= {"HITId", "WorkerId"}


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    for row in records_in(files):
        if row.get("AssignmentStatus") == "Rejected":
            yield LeftOut("rejected assignment")
            continue
        cells = {name: decoded(cell) for name, cell in row.items() if name.startswith("Answer.")}
        # A form of Crowd HTML Elements may put all its answers in one cell.
        for form in cells.pop("Answer.taskAnswers", None) or ():
            cells |= {f"Answer.{name}": value for name, value in form.items()}
        yield Submission(
            item=row["HITId"],
            rater=row["WorkerId"],
            answers=dict(each for name, cell in cells.items() for each in _answers(name, cell)),
            shown={name[6:]: cell for name, cell in row.items() if name.startswith("Input.")},
        )


def _answers(name: str, value: Any) -> Iterator[tuple[str, Answer]]:
    # An empty box is written as {}.
    if value in ({}, []):
        yield name, NOTHING
    elif isinstance(value, dict) and all(type(ticked) is bool for ticked in value.values()):
        yield name, choices([option for option, ticked in value.items() if ticked])
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _answers(f"{name}.{key}", part)
    elif isinstance(value, str) and "|" in value:
        yield name, choices(value.split("|"))
    else:
        is_number = isinstance(value, str) and _is_number(value)
        yield name, by_shape((float if "." in value else int)(value) if is_number else value)


TOOL = Tool("Mechanical Turk", recognises, read, whole_form=True, typed=False)
