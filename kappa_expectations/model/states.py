"""What an engine returns: counts of the data as it is spelled, with nulls kept visible."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Bools, Ints, Reals, narrowest
from kappa_expectations.model.gaps import looks_like_a_code
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.score_sums import ScoreSums
from kappa_expectations.model.values import LARGEST_NUMBER, meaning, plain


@dataclass(frozen=True)
class Coded:
    """A column as indexes into its raw values, some of which may be unused or repeated."""

    codes: Ints
    values: Sequence[object]
    order: Sequence[object] | None = None

    def take(self, rows: Ints) -> "Coded":
        """The given rows, where row -1 is a null."""
        if not len(rows) or rows.min() >= 0:
            return Coded(self.codes[rows], self.values, self.order)
        null = np.array([len(self.values)], narrowest(len(self.values)))
        codes = np.append(self.codes, null)[rows]
        return Coded(codes, [*self.values, None], self.order)


@dataclass(frozen=True)
class Scores:
    """A column of plain numbers, NaN where a cell is empty or is one of `words`."""

    numbers: Reals
    words: Coded | None = None

    def take(self, rows: Ints) -> "Scores":
        """The given rows, where row -1 is a null."""
        return Scores(np.append(self.numbers, np.nan)[rows], self.words and self.words.take(rows))


Column: TypeAlias = Coded | Scores


@dataclass(frozen=True)
class Tally:
    """The wide layout: patterns of cells, and how many rows hold each."""

    columns: dict[str, Column]
    rows: Ints
    ids: pa.Table | None = None

    @property
    def size(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class JoinTally:
    """Feeds joined on their keys: patterns of cells, and how many keys hold each.

    `feed_rows` is 0, 1, or 2 for more; under `latest`, it counts the different labels that are
    still tied for latest. A row with a null key counts as a key of its own. A key's `traits` come
    from the first feed that holds the key and `has_traits`. `ids` has a key for each pattern.
    """

    labels: tuple[Column, ...]
    traits: dict[str, Coded]
    feed_rows: tuple[Ints, ...]
    null_key: Bools
    keys: Ints
    ids: pa.Table
    has_traits: tuple[bool, ...]
    loose_matches: int | None = None

    @property
    def size(self) -> int:
        return len(self.keys)

    @property
    def matches(self) -> int:
        """The keys that every feed holds."""
        return int(self.keys[np.logical_and.reduce(self.feed_rows)].sum())

    @property
    def few_keys_match(self) -> bool:
        """Whether it is worth a second look, to count `loose_matches`."""
        held = (self.keys[(rows > 0) & ~self.null_key].sum() for rows in self.feed_rows)
        return are_few(self.matches, held)


def are_few(matches: int, keys_held: Iterable[int]) -> bool:
    return bool(matches < 0.95 * min(keys_held))


@dataclass(frozen=True)
class ItemTally:
    """The long layout: the rows of some items, each of which stands for `items` alike ones.

    `unit` says which of those items a row belongs to. A row with no item id is an item of its
    own. Where an engine has merged equal rows, `copies` counts them.
    """

    unit: Ints
    rater: Coded
    label: Column
    traits: dict[str, Coded]
    order: pa.ChunkedArray | None
    copies: Ints | None
    items: Ints
    null_key: Bools
    ids: pa.Table

    @property
    def size(self) -> int:
        return len(self.unit)

    def standing_for(self, items: Ints) -> "ItemTally":
        """With these counts, and without the items that stand for none."""
        if (kept := items > 0).all():
            return replace(self, items=items)
        rows = kept[self.unit].nonzero()[0]
        return ItemTally(
            unit=(kept.cumsum() - 1)[self.unit[rows]],
            rater=self.rater.take(rows),
            label=self.label.take(rows),
            traits={name: column.take(rows) for name, column in self.traits.items()},
            order=None if self.order is None else self.order.take(rows),
            copies=None if self.copies is None else self.copies[rows],
            items=items[kept],
            null_key=self.null_key[kept],
            ids=self.ids.filter(kept),
        )


@dataclass(frozen=True)
class ScoreTally:
    """Continuous scores that an engine has summed, in one part for each pattern of segments.

    `counts` has three rows: each rater's items listed, scored and compared. `ends` includes the
    lowest and highest of all scores, compared or not. Each rater's `words` were taken for gaps.
    """

    raters: tuple[str, ...]
    traits: dict[str, Coded]
    sums: ScoreSums
    items: Ints
    counts: Ints
    ends: Reals
    n_disputed: int
    words: tuple[frozenset[object], ...]
    left_out: dict[str, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    def suffices(self) -> bool:
        """Whether the scores themselves would give no other result, so need not be kept."""
        if not self.counts[2].any() or not all(map(_is_word, frozenset().union(*self.words))):
            return False
        ends = np.fmin.reduce(self.ends), np.fmax.reduce(self.ends)
        if any(abs(end) > LARGEST_NUMBER or looks_like_a_code(end) for end in ends):
            return False
        # Only a panel's ratings tell which rater is weak, so it is summed only past the limit.
        if len(self.raters) > 2 and self.items.sum() * len(self.raters) <= limits.PATTERNS.most:
            return False
        return not self.sums.merged(self.items * 0, 1).may_rest_on_outliers()


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and isinstance(meaning(plain(cell) or ""), str)


State: TypeAlias = Tally | JoinTally | ItemTally | ScoreTally


class Source(Protocol):
    """A batch on some engine. Problems with the data are raised as `DataError`."""

    def count(self, layout: Layout) -> State: ...

    def itemise(self, layout: Layout, ids: Sequence[str], most: int | None) -> Iterator[State]:
        """States with `ids` for every item, or at least for the first `most` of each pattern.

        Only the wide layout reads the `ids` columns; the others have their own keys.
        """
        ...
