"""Gather submissions into each question's ratings, keeping a rater's latest answer to an item."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from kappa_expectations.io.exports.answers import Answer, Kind, Position, Submission, Tool
from kappa_expectations.io.exports.guessing import JsonList, guessed_kind, shortened
from kappa_expectations.model.ordering import comparable

_MEASURED = (Kind.ORDINAL, Kind.NUMBER, Kind.SINGLE, Kind.SET, Kind.SPANS)
_PRECEDENCE = list(Kind)


@dataclass(frozen=True)
class Question:
    """A row for each rating. A label is text, a number, or a set or spans as JSON text.

    `blanks` has the item and rater of each submission that left the question unanswered.
    """

    name: str
    kind: Kind
    names_raters: bool
    items: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    labels: list[Any] = field(default_factory=list)
    blanks: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_measured(self) -> bool:
        return self.kind in _MEASURED

    @property
    def holds_lists(self) -> bool:
        return self.kind in (Kind.SET, Kind.SPANS)


@dataclass(slots=True)
class _Visit:
    """One submission, which its answers share."""

    time: Any

    def is_before(self, other: "_Visit") -> bool:
        if not (self.time and other.time):
            return False
        times = pa.chunked_array([[self.time, other.time]])
        own, others = comparable(times, "its time").to_numpy()
        return bool(own < others)


@dataclass
class _Given:
    kinds: set[Kind] = field(default_factory=set)
    by_position: bool = False
    latest: dict[tuple[str, str], tuple[_Visit, Any]] = field(default_factory=dict)


class Gatherer:
    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.n_replaced = 0
        self._visits: dict[tuple[str, str], _Visit] = {}
        self._given: dict[str, _Given] = {}
        self._answered: set[str] = set()

    def add(self, submission: Submission) -> None:
        key, visit = (str(submission.item), str(submission.rater)), _Visit(submission.time)
        if self.tool.whole_form:
            known = self._visits.get(key)
            self.n_replaced += known is not None
            if known is None or not visit.is_before(known):
                self._visits[key] = visit
        for name, answer in submission.answers.items():
            given = self._given.get(name) or self._given.setdefault(name, _Given())
            if answer.kind:
                given.kinds.add(answer.kind)
            if answer.kind and answer.value != []:
                self._answered.add(key[0])
            given.by_position |= isinstance(submission.rater, Position)
            earlier = given.latest.get(key)
            self.n_replaced += earlier is not None and not self.tool.whole_form
            if earlier is None or not visit.is_before(earlier[0]):
                given.latest[key] = visit, self._packed(answer)

    def drop_unopened(self) -> int:
        """Empty sets would agree, so if most items have no label, nobody opened those."""
        items = {item for item, _ in self._visits}
        are_sets = any(Kind.SET in given.kinds for given in self._given.values())
        if not (self.tool.lists_unopened and are_sets and len(items) > 2 * len(self._answered)):
            return 0
        self._visits = {key: each for key, each in self._visits.items() if key[0] in self._answered}
        return len(items) - len(self._answered)

    def questions(self, named: Iterable[str]) -> list[Question]:
        """A question that is `named` is never taken for free text on a guess."""
        found = [
            self._question(name, given, may_guess=name not in named and not self.tool.typed)
            for name, given in self._given.items()
            if given.kinds
        ]
        answered = self._answered.union(*(each.items for each in found))
        return [replace(each, blanks=self._gaps(each, answered)) for each in found]

    def _gaps(self, question: Question, answered: set[str]) -> list[tuple[str, str]]:
        """Not where all skipped just this question, as it may be asked only of some items."""
        rated = set(question.items if question.names_raters else ())
        return [
            (item, rater)
            for item, rater in question.blanks
            if item in rated or not (item in answered or self.tool.lists_unopened)
        ]

    def _packed(self, answer: Answer) -> Any:
        value = answer.value
        if answer.kind is Kind.SPANS:
            return JsonList(json.dumps(value, ensure_ascii=False))
        if isinstance(value, list):
            return JsonList(json.dumps(list(map(shortened, value)), ensure_ascii=False))
        return shortened(value)

    def _question(self, name: str, given: _Given, *, may_guess: bool) -> Question:
        kind = max(given.kinds, key=_PRECEDENCE.index)
        if may_guess and kind in (Kind.SINGLE, Kind.SET):
            kind = guessed_kind(given.kinds, (value for _, value in given.latest.values())) or kind
        question = Question(name, kind, names_raters=not given.by_position)
        if not question.is_measured:
            return question
        for key in self._visits if self.tool.whole_form else given.latest:
            visit, value = given.latest.get(key, (None, None))
            if self.tool.whole_form and (value is None or visit is not self._visits[key]):
                value = JsonList("[]")
            if value is None or (isinstance(value, JsonList) and not question.holds_lists):
                question.blanks.append(key)
                continue
            if question.holds_lists and not isinstance(value, JsonList):
                value = json.dumps([value], ensure_ascii=False)
            question.items.append(key[0])
            question.raters.append(key[1])
            question.labels.append(value)
        return question
