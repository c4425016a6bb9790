"""Labels that are made of labels: a set of them, or the spans marked in a text.

Each is its own JSON text, so it is shown, compared and stored as any other label is.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np

from kappa_expectations.model.arrays import Ints, ranges
from kappa_expectations.model.values import Label, in_display_order

Span: TypeAlias = tuple[int, int, Label]

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Compound(str):
    members: tuple[Label, ...]


class LabelSet(Compound):
    @classmethod
    def of(cls, members: Sequence[Label]) -> "LabelSet":
        made = cls(_as_json(members))
        made.members = tuple(members)
        return made


class SpanSet(Compound):
    """`members` has the label of each span, and `extents` a row with its start and end."""

    extents: Ints

    @classmethod
    def of(cls, spans: Sequence[Span]) -> "SpanSet":
        made = cls(_as_json(spans))
        made.members = tuple(label for _, _, label in spans)
        made.extents = np.array([span[:2] for span in spans], np.int64).reshape(-1, 2)
        return made

    @property
    def spans(self) -> list[Span]:
        return [(start, end, label) for start, end, label in json.loads(self)]


def compounds(labels: Sequence[Label] | None) -> list[Compound]:
    """A scale's labels if they are sets or spans, and otherwise none."""
    if not labels or not isinstance(labels[0], Compound):
        return []
    return [label for label in labels if isinstance(label, Compound)]


@dataclass(frozen=True)
class Members:
    """What a scale's compound labels hold: `member` indexes `labels`, `size` of them for each."""

    labels: Sequence[Label]
    size: Ints
    member: Ints

    @classmethod
    def of(cls, scale: Sequence[Compound]) -> "Members":
        held = list(chain.from_iterable(each.members for each in scale))
        labels = [label for label in in_display_order(set(held)) if label is not None]
        index = {label: at for at, label in enumerate(labels)}
        size = np.array([len(each.members) for each in scale], np.int64)
        return cls(labels, size, np.array([index[label] for label in held], np.int64))

    @cached_property
    def start(self) -> Ints:
        return np.asarray(self.size.cumsum() - self.size)

    def spread_out(self, wholes: Ints) -> tuple[Ints, Ints]:
        """For each member of these compounds: which of them it is in, and its place in `member`."""
        size = self.size[wholes]
        return np.arange(len(wholes)).repeat(size), ranges(self.start[wholes], size)

    def mentions(self, owner: Ints, wholes: Ints) -> tuple[Ints, Ints]:
        """Each distinct pair of an owner and a label that one of its compounds holds, sorted."""
        row, place = self.spread_out(wholes)
        keys = np.unique(owner[row] * len(self.labels) + self.member[place])
        return np.divmod(keys, max(len(self.labels), 1))

    def hold(self, wholes: Ints, labels: Ints) -> Ints:
        """1 where the compound holds the label beside it, and 0 where not."""
        stride = len(self.labels) + 1
        held = np.arange(len(self.size)).repeat(self.size) * stride + self.member
        return np.isin(wholes.astype(np.int64) * stride + labels, held).astype(np.int64)
