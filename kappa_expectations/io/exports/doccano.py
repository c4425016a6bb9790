"""doccano: a file for each member of the project, with a record for every item."""

from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import Any

from kappa_expectations.io.exports.answers import (
    Answer,
    Answers,
    Kind,
    LeftOut,
    Reading,
    Submission,
    Tool,
    by_shape,
    choices,
)
from kappa_expectations.io.exports.files import ExportFile
from kappa_expectations.io.json_text import Record

_TEXTS = ("text", "data", "filename")
_QUESTIONS = ("label", "labels", "entities", "cats", "relations", "bbox", "segmentation")


def recognises(record: Record) -> bool:
    has_text = any(isinstance(record.get(name), str) for name in _TEXTS)
    if has_text and _users_spans(record):
        return True
    has_lists = any(isinstance(record.get(name), list) for name in _QUESTIONS)
    return has_text and (has_lists or record.keys() >= {"id", "label", "Comments"})


def could_be_lists(record: Record) -> bool:
    """In a file that comes alone, a list of labels is likelier several raters' than one's."""
    has_spans = any(by_shape(record.get(name)).kind is Kind.SPANS for name in _QUESTIONS)
    return not has_spans and not _users_spans(record) and "Comments" not in record


def _users_spans(record: Record) -> list[Record]:
    """Early versions wrote one file, with the user on each span."""
    marked = record.get("annotations")
    is_spans = by_shape(marked).kind is Kind.SPANS
    return [span for span in marked or () if "user" in span] if is_spans else []


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    for file in files:
        # Whoever set the project up is a member too, and gets a file.
        if file.name == "admin" and not any(
            record.get(name) for record in file.records() for name in _QUESTIONS
        ):
            yield LeftOut("empty admin file")
            continue
        for record in file.records():
            text = record[next((name for name in _TEXTS if name in record), "text")]
            # Ids agree only within one project.
            item, name = sha256(text.encode(errors="replace")).digest(), record.get("id", file.at)
            marked = _users_spans(record)
            for user in dict.fromkeys(span["user"] for span in marked):
                own = by_shape([span for span in marked if span["user"] == user])
                yield Submission(item, user, {"annotations": own}, {"text": text}, item_name=name)
            if answers := _answers(record, in_table=file.is_table):
                yield Submission(item, file.name, answers, {"text": text}, item_name=name)


def _answers(record: Record, *, in_table: bool) -> Answers:
    given = {name: record[name] for name in _QUESTIONS if name in record}
    if in_table:
        return {name: choices(cell.split("#") if cell else []) for name, cell in given.items()}
    return {name: _answer(value) for name, value in given.items()}


def _answer(value: Any) -> Answer:
    answer = by_shape(value)
    return choices(value) if answer.kind is Kind.SET else answer


TOOL = Tool("doccano", recognises, read, whole_form=True, typed=False, lists_unopened=True)
