"""Stream the records of JSON text: an array of them, or one on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO, TypeAlias

from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.model.wording import quoted

Record: TypeAlias = dict[str, Any]

_CHARACTERS_AT_A_TIME = 1 << 20
_LONGEST_RECORD = 1 << 26
_SHAPE = "expected an array of objects, or one object on each line"
_after_record = re.compile(r"\s*([,\]])\s*").match


def is_json_array(location: Location, encoding: str) -> bool:
    with location.text(encoding) as text:
        return text.read(_CHARACTERS_AT_A_TIME).lstrip().startswith("[")


def json_records(location: Location, encoding: str) -> Iterator[Record]:
    is_array = is_json_array(location, encoding)
    with location.text(encoding) as text:
        yield from _array_records(text) if is_array else line_records(text, 1)


def line_records(lines: Iterable[str], first_line: int) -> Iterator[Record]:
    for number, line in enumerate(lines, first_line):
        if line.strip():
            try:
                # Files put end to end bring their byte-order marks along.
                value = json.loads(line.removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                raise UnreadableFileError(
                    f"line {number:,} is not JSON ({getattr(error, 'msg', error)}): "
                    f"{quoted(line.strip())}; {_SHAPE}"
                ) from None
            yield _record(value, "line", number)


def _array_records(text: TextIO) -> Iterator[Record]:
    """One record at a time, where `json.load` would hold every key of them all."""
    decode = json.JSONDecoder().raw_decode
    held, at, number = text.read(_CHARACTERS_AT_A_TIME).lstrip()[1:].lstrip(), 0, 1
    ended = held.startswith("]")
    while not ended:
        try:
            value, end = decode(held, at)
            if not (after := _after_record(held, end)):
                raise json.JSONDecodeError("Expecting ',' or ']'", held, end)
        except (ValueError, RecursionError) as error:
            more = text.read(max(_CHARACTERS_AT_A_TIME, len(held) - at))
            if not more or len(held) - at > _LONGEST_RECORD:
                raise UnreadableFileError(
                    f"record {number:,} is not JSON, or is cut short "
                    f"({getattr(error, 'msg', error)}): {quoted(held[at : at + 100])}"
                ) from None
            held, at = (held[at:] + more).lstrip(), 0
            continue
        yield _record(value, "record", number)
        at, number, ended = after.end(), number + 1, after[1] == "]"
    if rest := (held[max(at, 1) :] + text.read(_CHARACTERS_AT_A_TIME)).strip():
        raise UnreadableFileError(f"{quoted(rest[:100])} follows the array; {_SHAPE}")


def _record(value: object, unit: str, number: int) -> Record:
    if not isinstance(value, dict):
        raise UnreadableFileError(f"{unit} {number:,} is {quoted(value)}; {_SHAPE}")
    return value
