"""Argilla: a record for each item, with its responses nested or flattened."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from kappa_expectations.io.exports.answers import (
    NOTHING,
    LeftOut,
    Reading,
    Submission,
    Tool,
    by_shape,
)
from kappa_expectations.io.exports.files import ExportFile, records_in
from kappa_expectations.io.json_text import Record

_USERS = ".responses.users"
_ABOUT_THE_RECORD = ("id", "status", "_server_id")


class _Response(NamedTuple):
    question: str
    user: str
    value: Any
    status: str | None


def recognises(record: Record) -> bool:
    is_nested = isinstance(record.get("fields"), dict) and "responses" in record
    return is_nested or "_server_id" in record or any(name.endswith(_USERS) for name in record)


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    for record in records_in(files):
        flat_suggestions = [name for name in record if name.endswith(".suggestion")]
        yield LeftOut("suggestion", sum(record[name] is not None for name in flat_suggestions))
        yield LeftOut("suggestion", len(record.get("suggestions") or ()))
        responses = [*_nested(record), *_flattened(record)]
        yield LeftOut("unanswered record", not responses)
        shown = record.get("fields") or {
            name: value
            for name, value in record.items()
            if "." not in name and name not in _ABOUT_THE_RECORD
        }
        for question, user, value, status in responses:
            if status == "submitted":
                answer = NOTHING if value == [] else by_shape(value)
                yield Submission(record["id"], user, {question: answer}, shown)
            else:
                yield LeftOut("discarded response" if status == "discarded" else "draft")


def _nested(record: Record) -> Iterator[_Response]:
    responses = record.get("responses") or {}
    if isinstance(responses, list):
        # As the server and Argilla 1 give them: a response for each user.
        for each in responses:
            for question, given in (each["values"] or {}).items():
                yield _Response(question, each["user_id"], given["value"], each["status"])
        return
    for question, given in responses.items():
        for each in given or ():
            yield _Response(
                question, each["user_id"], each["value"], each.get("status", "submitted")
            )


def _flattened(record: Record) -> Iterator[_Response]:
    for question in [name.removesuffix(_USERS) for name in record if name.endswith(_USERS)]:
        users, values = record[question + _USERS] or (), record[f"{question}.responses"] or ()
        statuses = record.get(f"{question}.responses.status") or ["submitted"] * len(users)
        for user, value, status in zip(users, values, statuses, strict=True):
            yield _Response(question, user, value, status)


TOOL = Tool("Argilla", recognises, read, whole_form=False, typed=False)
