"""Every item's merged label, and how it came about."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.votes import Votes, as_arrow, as_objects, itemised
from kappa_expectations.model.arrays import Ints, sorted_with_order
from kappa_expectations.model.containers import as_counts, as_lists
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.policy import Design, Reading
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source
from kappa_expectations.stats.consensus import NO_LABEL, Choice, Fit, dawid_skene, majority

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("majority", "dawid_skene")
STATUSES = ("unrated", "tie", "single", "majority", "agreed")
_COLUMNS = ("label", "status", "confidence", "votes", "dissenters")


@dataclass(frozen=True)
class Consensus:
    """Of some of a batch's items. `fit` says how Dawid-Skene ended."""

    votes: Votes
    choice: Choice
    fit: Fit | None = None

    @cached_property
    def status(self) -> Ints:
        """Each item's index into STATUSES."""
        size, n_dissenters = self.votes.ratings.size, np.diff(self._dissenters[1])
        tests = [size == 0, self.choice.label == NO_LABEL, size == 1, n_dissenters > 0]
        return np.select(tests, list(range(len(tests))), len(tests))

    def to_frame(self) -> "pd.DataFrame":
        """`votes` are dicts and `dissenters` are lists."""
        import pandas as pd

        labels, (dissenters, ends) = as_objects(self.votes.labels), self._dissenters
        columns = [
            pd.Series(labels[self.choice.label], dtype=object),
            as_arrow(STATUSES, self.status).to_pandas(),
            self.choice.confidence,
            as_counts(labels, *self._tallies),
            as_lists(as_objects(self.votes.raters)[dissenters], ends),
        ]
        frame: pd.DataFrame = self._ids.to_pandas()
        frame = frame.assign(**dict(zip(_COLUMNS, columns, strict=True)))
        frame.attrs.update(self.fit._asdict() if self.fit else {})
        return frame

    def to_table(self) -> pa.Table:
        """`votes` and `dissenters` are JSON text."""
        (label, times, ends), labels = self._tallies, self.votes.labels
        tallies = pc.binary_join_element_wise(_json(labels, label), pc.cast(times, "string"), ": ")
        columns = [
            as_arrow(labels, self.choice.label),
            as_arrow(STATUSES, self.status),
            pa.array(self.choice.confidence, from_pandas=True),
            _enclosed("{", tallies, ends, "}"),
            _enclosed("[", _json(self.votes.raters, self._dissenters[0]), self._dissenters[1], "]"),
        ]
        return pa.table([*self._ids.columns, *columns], [*self._ids.column_names, *_COLUMNS])

    @property
    def _ids(self) -> pa.Table:
        ids = self.votes.ids
        return ids.rename_columns([f"item.{n}" if n in _COLUMNS else n for n in ids.column_names])

    @cached_property
    def _tallies(self) -> tuple[Ints, Ints, Ints]:
        """Each item's labels, most given first, their counts, and where each item's lie."""
        unit, label, times = self.votes.ratings.cells
        most = int(times.max(initial=0))
        _, order = sorted_with_order(unit * (most + 1) + most - times)
        return label[order], times[order], self._ends(unit)

    @cached_property
    def _dissenters(self) -> tuple[Ints, Ints]:
        ratings = self.votes.ratings
        chosen = ratings.per_rating(self.choice.label)
        differs = (chosen != NO_LABEL) & (chosen != ratings.label)
        return ratings.rater[differs], self._ends(ratings.unit[differs])

    def _ends(self, unit: Ints) -> Ints:
        return np.append(0, np.bincount(unit, minlength=len(self.choice.label)).cumsum())


def find_consensus(
    check: Check,
    source: Source,
    id_columns: Sequence[str],
    method: str,
    whole: Rated | None = None,
) -> Iterator[Consensus]:
    """A part at a time. A source that may come in several needs the `whole` batch's count."""
    parts = _votes(check, source, id_columns, whole)
    if method == "majority":
        return (Consensus(part, majority(part.ratings)) for part in map(Votes.with_labels, parts))
    every = Votes.joined(list(parts)).with_labels()
    return iter([Consensus(every, *dawid_skene(every.ratings))])


def _votes(
    check: Check, source: Source, id_columns: Sequence[str], whole: Rated | None
) -> Iterator[Votes]:
    policy = replace(check.policy, design=Design.ANY)
    if policy.labels:
        # A vote is for the label, not for its place on the scale.
        policy = replace(policy, reading=Reading.NAME)
    elif whole and whole.given and whole.given.scale.labels:
        policy = replace(policy, labels=whole.given.scale.labels)
    for ids, rated in itemised(source, check.layout, policy, whole, id_columns, None):
        if rated.problems:
            raise DataError(*rated.problems)
        assert rated.given
        ratings, units, raters, scale = rated.given
        if (dropped := ratings.weight == 0).any():
            kept = ~ratings.per_rating(dropped)
            size = np.where(dropped, 0, ratings.size)
            ratings = replace(
                ratings, size=size, rater=ratings.rater[kept], label=ratings.label[kept]
            )
        votes = Votes(ids.take(units), ratings, raters, scale.labels)
        if not isinstance(check.layout, Wide) and any(key.null_count for key in ids.columns):
            has_key = np.logical_and.reduce([key.is_valid() for key in votes.ids.columns])
            votes = votes.take(has_key.nonzero()[0])
        yield votes


def _json(values: Sequence[Any], places: Ints) -> pa.Array:
    return as_arrow([json.dumps(str(value), ensure_ascii=False) for value in values], places)


def _enclosed(opening: str, parts: pa.Array, ends: Ints, closing: str) -> pa.Array:
    joined = pc.binary_join(pa.LargeListArray.from_arrays(ends, parts), ", ")
    return pc.binary_join_element_wise(opening, joined, closing, "")
