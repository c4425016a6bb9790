"""Tell labels from free text and rankings, for tools that write them all alike."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import Any

from kappa_expectations.io.exports.answers import Kind

_LONGEST_LABEL = 200
_LONGEST_WORD = 30


class JsonList(str):
    """JSON text, which takes far less memory than the list."""

    __slots__ = ()


def shortened(value: Any) -> Any:
    """Text too long for a label keeps its identity, but not its memory."""
    if not isinstance(value, str) or len(value) <= _LONGEST_LABEL:
        return value
    return f"{value[: _LONGEST_LABEL // 2]}… {sha256(ascii(value).encode()).hexdigest()[:16]}"


def guessed_kind(kinds: Collection[Kind], values: Iterable[Any]) -> Kind | None:
    """Where the answers' shapes are those of labels, but the answers are not."""
    if Kind.SINGLE in kinds and _is_free_text(Counter(values)):
        return Kind.TEXT
    return Kind.RANKING if kinds == {Kind.SET} and _is_ranking(set(values) - {None}) else None


def _is_ranking(values: Collection[Any]) -> bool:
    """Every answer lists the same options, and only their order differs."""
    lists = (json.loads(value) for value in values if isinstance(value, JsonList))
    return len(values) > 1 and len({frozenset(each) for each in lists}) == 1


def _is_free_text(values: Counter[Any]) -> bool:
    """Most of the distinct answers are phrases, and hardly any phrase is given twice."""
    uses: Counter[object] = Counter()
    for value, times in values.items():
        for part in json.loads(value) if isinstance(value, JsonList) else filter(None, [value]):
            uses[part] += times
    phrases = [
        times
        for answer, times in uses.items()
        if isinstance(answer, str) and (" " in answer or len(answer.encode()) > _LONGEST_WORD)
    ]
    return 2 * len(phrases) > len(uses) and phrases.count(1) >= 0.8 * len(phrases)
