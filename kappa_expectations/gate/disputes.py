"""The items on which raters disagree, worst first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.votes import Votes, as_arrow, as_objects, itemised
from kappa_expectations.model.arrays import Ints, Reals
from kappa_expectations.model.layouts import Layout, Long
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.states import Source
from kappa_expectations.model.values import Label, UnsupportedValueError, meaning, plain
from kappa_expectations.stats.disagreement import item_disagreement

if TYPE_CHECKING:
    import pandas as pd

_ITEMS_AT_A_TIME = 100_000


@dataclass(frozen=True)
class Disputes:
    votes: Votes
    disagreement: Reals

    @property
    def ids(self) -> pa.Table:
        return self.votes.ids

    def take(self, items: Ints) -> "Disputes":
        return Disputes(self.votes.take(items), self.disagreement[items])

    def worst_first(self, most: int | None) -> "Disputes":
        """Items that disagree alike come in the order of their ids."""
        names = [str(at) for at in range(self.ids.num_columns + 1)]
        table = pa.table([-self.disagreement, *self.ids.columns], names=names)
        keys = [(name, "ascending") for name in names]
        if most and most < len(table) and not any(column.null_count for column in table.columns):
            return self.take(np.asarray(pc.select_k_unstable(table, most, keys), np.int64))
        return self.take(np.asarray(pc.sort_indices(table, keys), np.int64)[:most])

    def records(self, *, with_labels: bool) -> list[dict[str, Any]]:
        """GX's form: one dict for each item, of its id columns and its raters' labels."""
        votes = self.votes.with_labels()
        records: list[dict[str, Any]] = [{} for _ in self.disagreement]
        if with_labels:
            ratings = votes.ratings
            labels = as_objects(votes.labels, ratings.label)
            for item, rater, label in zip(ratings.unit, ratings.rater, labels, strict=True):
                records[item][votes.raters[rater]] = label
        for record, ids in zip(records, self.ids.to_pylist(), strict=True):
            record.update({name: _id(cell) for name, cell in ids.items()})
        return records

    def to_frame(self, measurement: Measurement) -> "pd.DataFrame":
        import pandas as pd

        item, given = self._rows(measurement.check.layout, as_objects)
        labels = pd.DataFrame(given, dtype=object)
        disagreement = pd.DataFrame({"disagreement": self.disagreement[item]})
        return pd.concat([self.ids.take(item).to_pandas(), labels, disagreement], axis=1)

    def to_tables(self, layout: Layout, about: pa.Table) -> Iterator[pa.Table]:
        """The same rows, some at a time. `about` has a row for each item, in place of its ids."""
        for first in range(0, max(len(about), 1), _ITEMS_AT_A_TIME):
            items = np.arange(first, min(first + _ITEMS_AT_A_TIME, len(about)))
            item, given = self.take(items)._rows(layout, as_arrow)
            columns = [*about.take(items[item]).columns, *given.values()]
            names = [*about.column_names, *given, "disagreement"]
            yield pa.table([*columns, self.disagreement[items[item]]], names)

    def _rows(
        self, layout: Layout, cells: Callable[[Sequence[Label], Ints], Any]
    ) -> tuple[Ints, dict[str, Any]]:
        """Each row's item and ratings, in the batch's layout: a row per rating, or per item."""
        votes = self.votes.with_labels()
        ratings = votes.ratings
        if isinstance(layout, Long):
            raters, labels = cells(votes.raters, ratings.rater), cells(votes.labels, ratings.label)
            return ratings.unit, {layout.rater: raters, layout.label: labels}
        grid = np.full((len(layout.raters), len(ratings.size)), -1)
        column = np.array([layout.raters.index(name) for name in votes.raters], int)
        grid[column[ratings.rater], ratings.unit] = ratings.label
        given = {name: cells(votes.labels, grid[at]) for at, name in enumerate(layout.raters)}
        return np.arange(len(ratings.size)), given


def count_disputes(measurement: Measurement) -> int | None:
    if (evidence := measurement.evidence) is None:
        return measurement.rated.n_disputed
    blocks, distance = evidence.ratings.blocks(_ITEMS_AT_A_TIME), evidence.statistic.distance
    return round(
        sum(float(each.weight @ (item_disagreement(each, distance) > 0)) for each in blocks)
    )


def find_disputes(
    measurement: Measurement, source: Source, id_columns: Sequence[str], most: int | None
) -> Disputes:
    check = measurement.check
    policy = replace(check.policy, labels=measurement.rated.scale.labels or check.policy.labels)
    parts = [
        _disputed(ids, rated, measurement, most)
        for ids, rated in itemised(
            source, check.layout, policy, measurement.rated, id_columns, most
        )
    ]
    disagreement = np.concatenate([part.disagreement for part in parts])
    return Disputes(Votes.joined([part.votes for part in parts]), disagreement).worst_first(most)


def _disputed(ids: pa.Table, rated: Rated, whole: Measurement, most: int | None) -> Disputes:
    ratings, labels = rated.sample, rated.scale.labels
    assert isinstance(ratings, Ratings)
    sample = whole.rated.sample if labels else None
    disagreement = item_disagreement(ratings, whole.statistic.distance, sample)
    cutoff = np.sort(disagreement)[-most] if most and most < len(disagreement) else 0
    units = ((disagreement > 0) & (disagreement >= cutoff)).nonzero()[0]
    ratings, declared = ratings.take(units), whole.check.policy.labels
    if not labels and declared and isinstance(meaning(declared[0]), str):
        # Words were scored by their places on the scale.
        labels = declared
        ratings = replace(ratings, label=ratings.label.astype(int), n_labels=len(labels))
    votes = Votes(ids.take(rated.source_units[units]), ratings, rated.raters, labels)
    disputes = Disputes(votes, disagreement[units])
    return disputes.worst_first(most) if most else disputes


def _id(cell: object) -> Any:
    try:
        return cell if isinstance(cell, str) else plain(cell)
    except UnsupportedValueError:
        return cell.hex() if isinstance(cell, bytes) else str(cell)
