"""Where the ratings are in a table. Equal layouts need the same count, so they share one."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from kappa_expectations.model import limits
from kappa_expectations.model.names import candidates
from kappa_expectations.model.wording import quoted


@dataclass(frozen=True)
class ScoreRequest:
    """Lets an engine read plain numbers as scores, without listing the distinct ones."""

    complete_items: bool
    missing: tuple[float, ...]
    may_sum: bool


@dataclass(frozen=True, kw_only=True)
class _Layout:
    """Segments, clusters and weight are an item's `traits`: an engine counts by them all alike."""

    segments: tuple[str, ...] = ()
    clusters: tuple[str, ...] = ()
    weight: str | None = None
    scores: ScoreRequest | None = None
    list_labels: bool = False

    @property
    @abstractmethod
    def label_columns(self) -> tuple[str, ...]: ...

    @property
    def draws(self) -> tuple[str, ...]:
        """The columns that tell how the items were drawn."""
        return _distinct(*self.clusters, self.weight)

    @property
    def traits(self) -> tuple[str, ...]:
        return _distinct(*self.segments, *self.draws)

    @property
    def may_sum(self) -> bool:
        return bool(self.scores and self.scores.may_sum and not self.draws)

    def limit_of(self, column: str) -> limits.Limit:
        """On its distinct values. Sets and spans may be as many as the items."""
        if column in self.label_columns and not self.list_labels:
            return limits.LABELS
        return limits.SEGMENTS if column in self.segments else limits.PATTERNS


@dataclass(frozen=True)
class Wide(_Layout):
    """A column per rater."""

    raters: tuple[str, ...]
    count_column: str | None = None

    @property
    def label_columns(self) -> tuple[str, ...]:
        return self.raters

    @property
    def may_sum(self) -> bool:
        return super().may_sum and self.count_column is None

    @property
    def columns(self) -> tuple[str, ...]:
        return _distinct(*self.raters, *self.traits, self.count_column)


@dataclass(frozen=True)
class Long(_Layout):
    """A row per rating. Rows whose `order` is later than `as_of` do not exist."""

    items: tuple[str, ...]
    rater: str
    label: str
    order: str | None = None
    as_of: str | None = None

    @property
    def label_columns(self) -> tuple[str, ...]:
        return (self.label,)

    def limit_of(self, column: str) -> limits.Limit:
        return limits.RATERS if column == self.rater else super().limit_of(column)

    @property
    def columns(self) -> tuple[str, ...]:
        return _distinct(*self.items, self.rater, self.label, *self.traits, self.order)


@dataclass(frozen=True)
class Feed:
    """One side of a join: a row per key, or several of which `order` tells the latest."""

    name: str
    keys: tuple[str, ...]
    label: str
    order: str | None = None


@dataclass(frozen=True)
class Join(_Layout):
    """Feeds joined on their keys. The first is the batch, and each is a rater, by its name."""

    feeds: tuple[Feed, ...]
    as_of: str | None = None

    @property
    def raters(self) -> tuple[str, ...]:
        return tuple(feed.name for feed in self.feeds)

    @property
    def label_columns(self) -> tuple[str, ...]:
        return tuple(feed.label for feed in self.feeds)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required(0)

    def required(self, at: int) -> tuple[str, ...]:
        """The columns that the feed at this place must have."""
        feed = self.feeds[at]
        own = (name for name in (*self.traits, feed.order) if name not in self.optional(at))
        return _distinct(*feed.keys, feed.label, *own)

    def optional(self, at: int) -> tuple[str, ...]:
        """The batch's columns that another feed is read for only where it has them."""
        order = self.feeds[at].order
        inherited = order if order == self.feeds[0].order else None
        return _distinct(*self.traits, inherited) if at else ()

    @property
    def unfiltered_columns(self) -> tuple[str, ...]:
        """What tells the keys that the batch had before a row condition."""
        return _distinct(*self.feeds[0].keys, self.feeds[0].order if self.as_of else None)

    def place(self, at: int) -> str:
        """The feed in a message."""
        if len(self.feeds) > 2:
            return f"feed {quoted(self.feeds[at].name)}"
        return "the other feed" if at else "the batch"

    def read_from(self, at: int, available: Sequence[str]) -> tuple[str, ...]:
        """The columns to read from the feed at this place, given those that it has."""
        held = (name for name in self.optional(at) if candidates(name, available))
        return _distinct(*self.required(at), *held)


def pair_names(label: str, other_label: str) -> tuple[str, str]:
    """Two feeds that have no names of their own go by their label columns."""
    return label, f"other.{other_label}" if other_label == label else other_label


Layout: TypeAlias = Wide | Long | Join


def _distinct(*names: str | None) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if name is not None)
