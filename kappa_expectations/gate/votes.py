"""Items with their ids, and who gave each of them which label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import Ints
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.states import ScoreTally, Source
from kappa_expectations.model.values import Label, Spelling, plain, spelling
from kappa_expectations.resolve import resolve


@dataclass(frozen=True)
class Votes:
    """A row of `ids` for each unit of `ratings`. With scores there are no `labels`."""

    ids: pa.Table
    ratings: Ratings
    raters: Sequence[str]
    labels: Sequence[Label]

    @classmethod
    def joined(cls, parts: Sequence["Votes"]) -> "Votes":
        """End to end."""
        if len(parts) == 1:
            return parts[0]
        each = [part.ratings for part in parts]
        raters, rater = _in_common([part.raters for part in parts], [r.rater for r in each])
        labels: list[Label] = []
        label = np.concatenate([r.label for r in each])
        if has_labels := each[0].n_labels is not None:
            labels, label = _in_common([part.labels for part in parts], [r.label for r in each])
        size = np.concatenate([r.size for r in each])
        ratings = Ratings(
            size=size,
            weight=np.concatenate([r.weight for r in each]),
            group=np.zeros_like(size),
            rater=rater,
            label=label,
            n_groups=1,
            n_raters=len(raters),
            n_labels=len(labels) if has_labels else None,
        )
        ids = pa.concat_tables([part.ids for part in parts], promote_options="permissive")
        return cls(ids, ratings, raters, labels)

    def take(self, units: Ints) -> "Votes":
        return replace(self, ids=self.ids.take(units), ratings=self.ratings.take(units))

    def with_labels(self) -> "Votes":
        """Each distinct score as a label."""
        if self.ratings.n_labels is not None:
            return self
        scores, label = np.unique(self.ratings.label, return_inverse=True)
        ratings = replace(self.ratings, label=label, n_labels=len(scores))
        return replace(self, ratings=ratings, labels=scores.tolist())


def itemised(
    source: Source,
    layout: Layout,
    policy: Policy,
    whole: Rated | None,
    id_columns: Sequence[str],
    most: int | None,
) -> Iterator[tuple[pa.Table, Rated]]:
    """Each part of the batch, with the ids that its `source_units` index.

    Where there may be several, all read it alike if `policy` declares the labels of the `whole`.
    """
    raters = whole.presence.raters if whole else ()
    layout = replace(layout, segments=(), clusters=())
    for state in source.itemise(layout, id_columns, most):
        assert not isinstance(state, ScoreTally)
        assert state.ids is not None
        yield state.ids, resolve(state, layout, policy, raters)


def as_objects(values: Sequence[Label], places: Ints | slice = slice(None)) -> Any:
    """The values at these places, and None at -1. A whole score is an int, as a label is."""
    plain_values = [plain(value) if isinstance(value, float) else value for value in values]
    return np.array([*plain_values, None], object)[places]


def as_arrow(values: Sequence[Label], places: Ints) -> pa.Array:
    """The same in one type, which is text if the values are of several."""
    try:
        column = pa.array(values, None if values else pa.string())
    except (pa.ArrowException, OverflowError):
        column = pa.array(map(str, values), pa.string())
    return column.take(pa.array(places, mask=places < 0))


def _in_common(values: Sequence[Sequence[Any]], places: Sequence[Ints]) -> tuple[list[Any], Ints]:
    """Several lists as one, and the places in each of them as places in that."""
    known: dict[Spelling, int] = {}
    tables = [[known.setdefault(spelling(value), len(known)) for value in own] for own in values]
    moved = [np.array(table, np.int32)[own] for table, own in zip(tables, places, strict=True)]
    return [value for _, value in known], np.concatenate(moved)
