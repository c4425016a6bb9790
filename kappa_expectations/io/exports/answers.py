"""What every tool's reader makes of its records."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from kappa_expectations.io.exports.files import ExportFile
from kappa_expectations.io.json_text import Record


class Kind(str, Enum):
    """A question whose answers are of several kinds has the last of them."""

    ORDINAL = "ordinal"
    NUMBER = "number"
    SINGLE = "single"
    SET = "set"
    SPANS = "spans"
    TEXT = "free text"
    RANKING = "a ranking"
    OTHER = "neither labels nor spans of text"


class Answer(NamedTuple):
    """An answer with no `kind` says nothing about its question's."""

    kind: Kind | None
    value: Any = None


Answers: TypeAlias = dict[str, Answer]

NOTHING = Answer(None, [])
FREE_TEXT = Answer(Kind.TEXT)
UNMEASURABLE = Answer(Kind.OTHER)
_SPAN_ENDS = [("start", "end"), ("start_offset", "end_offset"), ("startOffset", "endOffset")]


class Submission(NamedTuple):
    """One rater's answers to one item. `shown` has the item's own fields.

    The names stand in for an `item` or `rater` that would mean nothing to a reader.
    """

    item: Hashable
    rater: Hashable
    answers: Answers
    shown: Mapping[str, Any]
    time: str | float | None = None
    item_name: object = None
    rater_name: object = None


class Position(str):
    """A place in a list, which stands for a rater whom the export does not name."""


class LeftOut(NamedTuple):
    """Work that is not a rating. The cause is a noun whose plural ends in s."""

    cause: str
    number: int = 1


class Remark(NamedTuple):
    sentence: str


Reading: TypeAlias = Iterator[Submission | LeftOut | Remark]


@dataclass(frozen=True)
class Tool:
    """`read` takes the files and the questions that the user named.

    Where a submission is a `whole_form`, it replaces all of an earlier one, and a set that it
    does not mention is empty. A tool that is not `typed` writes free text as it writes a label.
    One that `lists_unopened` items writes them as it writes an empty answer.
    """

    title: str
    recognises: Callable[[Record], bool]
    read: Callable[[Sequence[ExportFile], Collection[str]], Reading]
    whole_form: bool
    typed: bool
    lists_unopened: bool = False


def choices(chosen: Sequence[Any]) -> Answer:
    """For tools that list the choices even where only one may be made."""
    if not chosen:
        return NOTHING
    return Answer(Kind.SET, list(chosen)) if len(chosen) > 1 else Answer(Kind.SINGLE, chosen[0])


def spans(marked: Iterable[Sequence[Any]]) -> Answer:
    """Offsets that are not whole numbers mark a time, not a text."""
    listed = [[start, end, label] for start, end, label in marked]
    ends = (end for span in listed for end in span[:2] if type(end) is not int)
    in_text = all(str(end).removesuffix(".0").isdecimal() for end in ends)
    return Answer(Kind.SPANS, listed) if in_text else UNMEASURABLE


def by_shape(value: Any) -> Answer:
    """For tools that do not say what kind of question was asked.

    >>> by_shape(4).kind.value, by_shape(["a"]).kind.value, by_shape([[0, 3, "PER"]]).kind.value
    ('ordinal', 'set', 'spans')
    """
    if value is None or value != value or value == "":
        return Answer(None)
    if isinstance(value, str | bool):
        return Answer(Kind.SINGLE, value)
    if isinstance(value, int | float):
        return Answer(Kind.NUMBER if value % 1 else Kind.ORDINAL, value)
    if not isinstance(value, list):
        return UNMEASURABLE
    if not any(isinstance(part, list | dict) for part in value):
        return Answer(Kind.SET, value)
    marked = [span for span in map(_span, value) if span]
    return spans(marked) if len(marked) == len(value) else UNMEASURABLE


def _span(part: Any) -> Sequence[Any] | None:
    if isinstance(part, dict) and "label" in part:
        ends = next((ends for ends in _SPAN_ENDS if part.keys() >= set(ends)), None)
        return ends and [part[ends[0]], part[ends[1]], part["label"]]
    return part if isinstance(part, list) and len(part) == 3 and isinstance(part[2], str) else None


def item_text(shown: Mapping[str, Any]) -> str:
    """An item's fields of text. The one that spans most likely refer to is first, and bare.

    >>> item_text({"source": "wire", "body": "Rain is due.", "words": 3})
    'Rain is due.\\n\\nsource: wire'
    """
    texts = {name: text for name, text in shown.items() if isinstance(text, str) and text}
    if "text" in texts or not texts:
        return texts.get("text", "")
    main = texts.pop(max(texts, key=lambda name: len(texts[name])))
    return "\n\n".join([main, *(f"{name}: {text}" for name, text in texts.items())])
