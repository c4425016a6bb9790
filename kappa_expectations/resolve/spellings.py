"""The label rules that act on one value at a time: what is missing, and what is renamed."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from kappa_expectations.model.gaps import is_null_word
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.values import Label, Meaning, Spelling, meaning, spelling

NULL_AMONG_NUMBERS = frozenset({"na", "n/a"})

T = TypeVar("T")


class Lookup(Generic[T]):
    """Finds a label by its spelling or, where only one entry means the same, by its meaning."""

    def __init__(self, entries: Iterable[tuple[Label, T]]) -> None:
        self.exact: dict[Spelling, T] = {}
        self.alike: dict[Meaning, list[T]] = {}
        for label, entry in entries:
            self.exact[spelling(label)] = entry
            self.alike.setdefault(meaning(label), []).append(entry)

    def find(self, label: Label, means: Meaning) -> list[T]:
        """The entry for a label in a list, or an empty list."""
        if spelling(label) in self.exact:
            return [self.exact[spelling(label)]]
        alike = self.alike.get(means, [])
        return alike[:1] if all(entry == alike[0] for entry in alike) else []


class Read(NamedTuple):
    """A value as written, and the label that it became. `named` if label_map has that spelling."""

    written: Label
    label: Label
    means: Meaning
    named: bool
    renamed: bool


class Speller:
    def __init__(self, policy: Policy) -> None:
        self.declared = Lookup((label, at) for at, label in enumerate(policy.labels or ()))
        self._missing = {meaning(value) for value in policy.missing_values}
        self._policy = policy
        self._renames: dict[str | None, Lookup[Label | None]] = {}

    def read(self, written: Label, rater: str | None) -> Read | None:
        """The label that a value stands for, or None if it is missing."""
        means = meaning(written)
        if self._missing and self._declared_missing(written, means):
            return None
        label, named, renamed = written, False, False
        if self._policy.renames:
            renames = self._renames_for(rater)
            named = spelling(written) in renames.exact
            found = renames.find(written, means)
            if found and (named or spelling(written) not in self.declared.exact):
                if found[0] is None:
                    return None
                label, renamed = found[0], meaning(found[0]) != means
                means = meaning(label)
                if self._declared_missing(label, means):
                    return None
        if is_null_word(label, means) and means not in self.declared.alike:
            return None
        return Read(written, label, means, named, renamed)

    def _declared_missing(self, label: Label, means: Meaning) -> bool:
        return means in self._missing and spelling(label) not in self.declared.exact

    def _renames_for(self, rater: str | None) -> Lookup[Label | None]:
        if rater not in self._renames:
            renames = self._policy.renames
            own = [(old, new) for scope, old, new in renames if rater and scope == rater]
            overridden = {meaning(old) for old, _ in own}
            shared = [
                (old, new)
                for scope, old, new in renames
                if scope is None and meaning(old) not in overridden
            ]
            self._renames[rater] = Lookup([*shared, *own])
        return self._renames[rater]
