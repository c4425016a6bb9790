"""Read cells as sets of labels, and notice sets that would be taken for single labels."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from kappa_expectations.model.compound import Compound, LabelSet, compounds
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.values import Label
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.resolve.labels import MISSING

_SEPARATORS = ";,|"
_OPENINGS = ("[", "{", "(")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_quoted_texts = re.compile(_QUOTED).findall
# How pandas writes a list, a set, a tuple or an array of words to CSV.
_is_printed = re.compile(rf"[\[{{(]\s*(?:(?:{_QUOTED})[,\s]*)+[\]}})]").fullmatch
_starts_an_array = re.compile(r"""\[\s*["'\[{]""").match


def array_in(value: object) -> list[Any] | None:
    """
    >>> [array_in(text) for text in ('["a", 1]', "['a' 'b']", '{"choices": ["a"]}', "[a]")]
    [['a', 1], ['a', 'b'], ['a'], None]
    """
    if not isinstance(value, str) or not (text := value.strip()).startswith(_OPENINGS):
        return None
    try:
        return _unwrapped(json.loads(text))
    except (ValueError, RecursionError):
        with suppress(ValueError, SyntaxError):
            return list(map(ast.literal_eval, _quoted_texts(text))) if _is_printed(text) else None
    return None


def _unwrapped(value: Any) -> list[Any] | None:
    """Label Studio writes a set as {"choices": [...]} or [{"taxonomy": [...]}]."""
    inner = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(inner, dict) and len(inner) == 1:
        [held] = inner.values()
        value = held if isinstance(held, list) else value
    return value if isinstance(value, list) else None


def are_sets(values: Iterable[object], policy: Policy) -> bool:
    """Text such as [0, 5] stays a label where labels or label_map names any like it."""
    if policy.compound or policy.label_separator or compounds(policy.labels):
        return True
    named = [*(policy.labels or ()), *(old for _, old, _ in policy.renames)]
    return policy.reading is Reading.NAME and _any_array(values) and not _any_array(named)


def _any_array(values: Iterable[object]) -> bool:
    return any(array_in(value) is not None for value in values)


def reader(policy: Policy) -> Callable[[object], frozenset[Any] | None]:
    """A cell that holds one label is a set of one."""
    separator = policy.label_separator

    def read(value: object) -> frozenset[Any] | None:
        if not isinstance(value, str):
            return frozenset([(value,)])
        if not value.strip() or value in policy.missing_values:
            return None
        if (members := array_in(value)) is not None:
            try:
                return frozenset(zip(members))
            except TypeError:
                return frozenset(zip(map(_hashable, members)))
        if _starts_an_array(value.lstrip()):
            raise ValueError("which is not a whole JSON array; it may have been cut short")
        return frozenset(zip(value.split(separator) if separator else [value]))

    return read


def _hashable(member: Any) -> Any:
    """A path in a taxonomy is one label."""
    is_nested = isinstance(member, list | dict)
    return json.dumps(member, ensure_ascii=False, sort_keys=True) if is_nested else member


def resolved(parts: Sequence[Any], indexes: list[int]) -> tuple[Any, ...] | None:
    """An empty set is an answer, but one that holds only gaps is a gap."""
    kept = sorted(set(indexes) - {MISSING})
    return tuple(kept) if kept or not parts else None


def compound(indexes: Sequence[int], labels: Sequence[Label]) -> Compound:
    return LabelSet.of([labels[at] for at in indexes])


def unsplit(scale: Scale, policy: Policy, sets: Sequence[Compound] = ()) -> list[Problem]:
    """Labels that look like sets written with a separator, whose order would then count."""
    if policy.labels or policy.label_separator or policy.reading is not Reading.NAME:
        return []
    words = [label for label in scale.labels if isinstance(label, str)]
    found = _reordered(words)
    # Where sets were asked for and none has two members, it is enough that a part occurs alone.
    if policy.compound and all(len(each.members) < 2 for each in sets):
        found = _with_a_part_alone(words)
    for separator, examples in found:
        message = (
            f"the labels {listed(examples)} look like sets; set label_separator to "
            f"{quoted(separator)} to split them, or list every label in labels to keep each whole"
        )
        return [Problem(Reason.AMBIGUOUS_LABELS, message)]
    return []


def _splits(words: Sequence[str]) -> Iterator[tuple[str, str, frozenset[str]]]:
    for separator in _SEPARATORS:
        for word in words:
            if separator in word and not word.startswith(_OPENINGS):
                yield separator, word, frozenset(map(str.strip, word.casefold().split(separator)))


def _reordered(words: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    seen: dict[tuple[str, frozenset[str]], str] = {}
    for separator, word, parts in _splits(words):
        if len(parts) > 1 and (other := seen.setdefault((separator, parts), word)) != word:
            yield separator, [other, word]


def _with_a_part_alone(words: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    seen = {word.casefold(): word for word in words}
    for separator, word, parts in _splits(words):
        for part in sorted(parts):
            if (other := seen.setdefault(part, word)) != word:
                yield separator, [other, word]
