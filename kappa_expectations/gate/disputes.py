"""The items on which raters disagree, worst first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.model.arrays import Ints, Reals
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.states import ScoreTally, Source, State
from kappa_expectations.model.values import Label, UnsupportedValueError, plain
from kappa_expectations.resolve import resolve
from kappa_expectations.stats.disagreement import item_disagreement

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Disputes:
    """A row of `ids` for each item. `ratings` has its labels by rater."""

    ids: pa.Table
    disagreement: Reals
    ratings: list[dict[str, Label]]

    def records(self, *, with_labels: bool) -> list[dict[str, Any]]:
        """GX's form: one dict for each item, of its id columns and its raters' labels."""
        rows = zip(self.ids.to_pylist(), self.ratings, strict=True)
        return [
            {**(labels if with_labels else {}), **{name: _id(cell) for name, cell in ids.items()}}
            for ids, labels in rows
        ]

    def to_frame(self, measurement: Measurement) -> "pd.DataFrame":
        """In the batch's own layout: a row per rating, or else a row per item."""
        import pandas as pd

        layout = measurement.check.layout
        ids, disagreement = self.ids, self.disagreement
        if isinstance(layout, Long):
            item = np.arange(len(ids)).repeat([len(labels) for labels in self.ratings])
            ids, disagreement = ids.take(item), disagreement[item]
            rows = [rating for labels in self.ratings for rating in labels.items()]
            labels = pd.DataFrame(rows, columns=[layout.rater, layout.label], dtype=object)
        else:
            labels = pd.DataFrame(self.ratings, columns=list(layout.raters), dtype=object)
        parts = [ids.to_pandas(), labels, pd.DataFrame({"disagreement": disagreement})]
        return pd.concat(parts, axis=1)


def count_disputes(measurement: Measurement) -> int | None:
    if (evidence := measurement.evidence) is None:
        return None
    ratings = evidence.ratings
    disputed = item_disagreement(ratings, evidence.statistic.distance) > 0
    return round(float(ratings.weight @ disputed))


def find_disputes(
    measurement: Measurement, source: Source, id_columns: Sequence[str], most: int | None
) -> Disputes:
    """Items that disagree alike come in the order of their ids."""
    check = measurement.check
    layout = replace(check.layout, segments=())
    # Declaring the whole batch's labels makes each part of it read them the same way.
    labels = measurement.rated.scale.labels or check.policy.labels
    policy = replace(check.policy, labels=labels)
    parts = [
        _worst_of(state, resolve(state, layout, policy), measurement, most)
        for state in source.itemise(layout, id_columns, most)
    ]
    if len(parts) == 1:
        return parts[0]
    ids = pa.concat_tables([part.ids for part in parts], promote_options="permissive")
    disagreement = np.concatenate([part.disagreement for part in parts])
    ratings = [labels for part in parts for labels in part.ratings]
    order = _worst_first(ids, disagreement, most)
    return Disputes(ids.take(order), disagreement[order], [ratings[at] for at in order])


def _worst_of(state: State, rated: Rated, whole: Measurement, most: int | None) -> Disputes:
    ratings = rated.sample
    assert isinstance(ratings, Ratings)
    assert not isinstance(state, ScoreTally)
    assert state.ids is not None
    sample = whole.rated.sample
    distance = whole.statistic.distance
    disagreement = item_disagreement(ratings, distance, sample if rated.scale.labels else None)
    cutoff = np.sort(disagreement)[-most] if most and most < len(disagreement) else 0
    units = ((disagreement > 0) & (disagreement >= cutoff)).nonzero()[0]
    ids = state.ids.take(rated.source_units[units])
    order = _worst_first(ids, disagreement[units], most)
    worst = ratings.take(units[order])
    labels = [rated.scale.labels[at] for at in worst.label] if rated.scale.labels else None
    given = list(
        zip(
            [rated.raters[at] for at in worst.rater.tolist()],
            labels or map(_id, worst.label.tolist()),
            strict=True,
        )
    )
    spans = zip(worst.start.tolist(), worst.size.tolist(), strict=True)
    by_item = [dict(given[start : start + size]) for start, size in spans]
    return Disputes(ids.take(order), disagreement[units[order]], by_item)


def _worst_first(ids: pa.Table, disagreement: Reals, most: int | None) -> Ints:
    names = [str(at) for at in range(ids.num_columns + 1)]
    table = pa.table([-disagreement, *ids.columns], names=names)
    keys = [(name, "ascending") for name in names]
    if most and most < len(table) and not any(column.null_count for column in ids.columns):
        return np.asarray(pc.select_k_unstable(table, most, keys), np.int64)
    return np.asarray(pc.sort_indices(table, keys), np.int64)[:most]


def _id(cell: object) -> Any:
    try:
        return cell if isinstance(cell, str) else plain(cell)
    except UnsupportedValueError:
        return cell.hex() if isinstance(cell, bytes) else str(cell)
