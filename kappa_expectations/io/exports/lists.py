"""Datasets as they are published: a record for each item, with a list of its labels."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kappa_expectations.io.exports.answers import (
    Kind,
    LeftOut,
    Position,
    Reading,
    Submission,
    Tool,
    by_shape,
)
from kappa_expectations.io.exports.files import ExportFile
from kappa_expectations.io.json_text import Record

_names_raters = re.compile(
    r"(?:annotator|rater|worker|coder|judge|labell?er|user)s?(?:[_ ]?(?:id|name)s?)?", re.IGNORECASE
).fullmatch


def recognises(record: Record) -> bool:
    return any(_ratings(record))


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    for file in files:
        for record in file.records():
            item = f"{file.name}:{file.at}" if len(files) > 1 else file.at
            ratings = list(_ratings(record))
            yield LeftOut("unannotated record", not ratings)
            for question, rater, value in ratings:
                answers = {question: by_shape(value)}
                yield Submission(item, rater, answers, record, item_name=record.get("id"))


def _ratings(record: Record, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    """The question, the rater and the answer."""
    lists = {name: value for name, value in record.items() if _has_answers(value)}
    raters = next(
        (name for name, each in lists.items() if _names_raters(name) and not _has_objects(each)),
        None,
    )
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _ratings(value, f"{prefix}{name}.")
        elif name in lists and name != raters:
            who = lists[raters] if raters else ()
            if len(who) != len(value):
                who = [Position(f"position {at}") for at in range(1, len(value) + 1)]
            for rater, given in zip(who, value, strict=True):
                yield from _given(prefix + name, rater, given)


def _has_answers(value: Any) -> bool:
    """A list of spans is one answer, not an answer from each rater."""
    return isinstance(value, list) and by_shape(value).kind is not Kind.SPANS


def _has_objects(values: list[Any]) -> bool:
    return any(isinstance(value, dict) for value in values)


def _given(question: str, rater: Any, given: Any) -> Iterator[tuple[str, Any, Any]]:
    if not isinstance(given, dict):
        yield question, rater, given
        return
    who = next(filter(_names_raters, given), None)
    for name, value in given.items():
        if name != who:
            yield f"{question}.{name}", given[who] if who else rater, value


TOOL = Tool("lists of labels", recognises, read, whole_form=False, typed=False)
