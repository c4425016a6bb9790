"""Put states end to end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.model.arrays import dense_ids, narrowest
from kappa_expectations.model.layouts import Join, Layout, Long
from kappa_expectations.model.score_sums import ScoreSums
from kappa_expectations.model.states import Coded, Column, Scores, ScoreTally, State
from kappa_expectations.model.wording import quoted

S = TypeVar("S", bound=State)


def stacked(states: Sequence[S], layout: Layout) -> S:
    parts: Sequence[Any] = states
    first = parts[0]

    def each(field: str) -> list[Any]:
        return [getattr(part, field) for part in parts]

    def joined(*fields: str) -> dict[str, Any]:
        return {field: _joined(each(field)) for field in fields}

    def columns(field: str) -> dict[str, Column]:
        names = getattr(first, field)
        return {name: _column([own[name] for own in each(field)], name, layout) for name in names}

    if isinstance(first, ScoreTally):
        changes = joined("items", "ends") | {
            "traits": columns("traits"),
            "sums": ScoreSums.stacked(each("sums")),
            "counts": sum(each("counts")),
            "n_disputed": sum(each("n_disputed")),
            "words": tuple(frozenset().union(*own) for own in zip(*each("words"), strict=True)),
        }
    elif isinstance(layout, Join):
        labels = zip(layout.feeds, *each("labels"), strict=True)
        changes = joined("null_key", "keys", "ids") | {
            "labels": tuple(_column(own, feed.label, layout) for feed, *own in labels),
            "traits": columns("traits"),
            "feed_rows": tuple(np.concatenate(each("feed_rows"), axis=1)),
            "loose_matches": sum(part.loose_matches or part.matches for part in parts),
        }
    elif isinstance(layout, Long):
        starts = np.cumsum([0, *map(len, each("items"))])
        changes = joined("order", "copies", "items", "null_key", "ids") | {
            "unit": _joined([part.unit + starts[at] for at, part in enumerate(parts)]),
            "rater": _column(each("rater"), layout.rater, layout),
            "label": _column(each("label"), layout.label, layout),
            "traits": columns("traits"),
        }
    else:
        changes = joined("rows") | {"columns": columns("columns")}
    whole: S = replace(first, **changes)
    return whole


def _joined(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], pa.Table):
        return pa.table({n: _joined([part[n] for part in parts]) for n in parts[0].column_names})
    if isinstance(parts[0], pa.ChunkedArray):
        kinds = {part.type for part in parts} - {pa.null()}
        kind = kinds.pop() if len(kinds) == 1 else pa.large_string()
        return pa.chunked_array([chunk for part in parts for chunk in part.cast(kind).chunks], kind)
    return None if parts[0] is None else np.concatenate(parts)


def _column(parts: Sequence[Any], name: str, layout: Layout) -> Column:
    if isinstance(parts[0], Coded):
        return _coded(parts, name, layout)
    numbers = np.concatenate([part.numbers for part in parts])
    if not any(part.words for part in parts):
        return Scores(numbers)
    words = [part.words or Coded(np.zeros(len(part.numbers), np.int8), [None]) for part in parts]
    return Scores(numbers, _coded(words, name, layout))


def _coded(parts: Sequence[Coded], name: str, layout: Layout) -> Coded:
    """With one code for each value in use."""
    known: dict[tuple[type, object], int] = {(type(None), None): 0}
    order: dict[object, None] = {}
    codes = []
    for part in parts:
        own, used = dense_ids(part.codes)
        values = (part.values[at] for at in used.tolist())
        # NaN differs from itself, so each would otherwise get a code of its own.
        table = [known.setdefault((type(v), v), len(known)) if v == v else 0 for v in values]
        layout.limit_of(name).enforce(len(known) - 1, f"column {quoted(name)}")
        codes.append(np.array(table, narrowest(len(known)))[own])
        order |= dict.fromkeys(part.order or ())
    return Coded(np.concatenate(codes), [value for _, value in known], list(order) or None)
