"""Add up the states of a file's parts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.memory.frame import trait_limits
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, combined_ids, dense_ids
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.states import Coded, Column, JoinTally, Scores, Tally
from kappa_expectations.model.wording import quoted

_FEWEST_WORTH_MERGING = 50_000

S = TypeVar("S")


def merged_as_they_come(
    parts: Iterable[S], merge: Callable[[Sequence[S]], S], size: Callable[[S], int]
) -> S:
    """Parts wait until they rival the total in size, so that the work stays linear."""
    held: list[S] = []
    total = waiting = 0
    for part in parts:
        held.append(part)
        waiting += size(part)
        if waiting > max(total // 2, _FEWEST_WORTH_MERGING):
            held = [merge(held)]
            total, waiting = size(held[0]), 0
    return held[0] if len(held) == 1 else merge(held)


def merge_tallies(tallies: Iterable[Tally], roles: Mapping[str, Limit]) -> Tally:
    def merge(parts: Sequence[Tally]) -> Tally:
        pattern, columns = distinct_patterns([part.columns for part in parts], roles)
        rows = np.bincount(pattern, np.concatenate([part.rows for part in parts]))
        return Tally(dict(columns), rows.astype(np.int64))

    def size(tally: Tally) -> int:
        coded = [column for column in tally.columns.values() if isinstance(column, Coded)]
        return len(tally.rows) + sum(len(column.values) for column in coded)

    return merged_as_they_come(tallies, merge, size)


def distinct_patterns(
    parts: Sequence[Mapping[str, Column]], roles: Mapping[str, Limit]
) -> tuple[Ints, dict[str, Coded]]:
    """The pattern of each row of the parts, end to end, and the patterns themselves."""
    columns = {name: _coded([part[name] for part in parts], name, roles[name]) for name in roles}
    pattern, rows = combined_ids([(each.codes, len(each.values)) for each in columns.values()])
    limits.PATTERNS.enforce(len(rows))
    return pattern, {name: column.take(rows) for name, column in columns.items()}


def merge_joins(tallies: Iterable[JoinTally], layout: Join) -> JoinTally:
    """The parts must have no key in common."""

    def merge(parts: Sequence[JoinTally]) -> JoinTally:
        limits.PATTERNS.enforce(sum(len(part.keys) for part in parts))
        return JoinTally(
            labels=tuple(
                _labels([part.labels[at] for part in parts], name)
                for at, name in enumerate(layout.raters)
            ),
            traits={
                name: _coded([part.traits[name] for part in parts], name, limit)
                for name, limit in trait_limits(layout).items()
            },
            feed_rows=tuple(np.concatenate([part.feed_rows for part in parts], axis=1)),
            null_key=np.concatenate([part.null_key for part in parts]),
            keys=np.concatenate([part.keys for part in parts]),
            ids=pa.concat_tables([part.ids for part in parts]),
            has_traits=parts[0].has_traits,
            loose_matches=sum(part.loose_matches or part.matches for part in parts),
        )

    whole = merged_as_they_come(tallies, merge, lambda tally: len(tally.keys))
    return whole if whole.few_keys_match else replace(whole, loose_matches=None)


def _labels(parts: Sequence[Column], name: str) -> Column:
    scores = [part for part in parts if isinstance(part, Scores)]
    if not scores:
        return _coded(parts, name, limits.LABELS)
    numbers = np.concatenate([part.numbers for part in scores])
    if not any(part.words for part in scores):
        return Scores(numbers)
    words = [part.words or Coded(np.zeros(len(part.numbers), np.int8), [None]) for part in scores]
    return Scores(numbers, _coded(words, name, limits.LABELS))


def _coded(parts: Sequence[Column], name: str, limit: Limit) -> Coded:
    """The parts end to end, with one code for each value in use."""
    known: dict[tuple[type, object], int] = {(type(None), None): 0}
    order: dict[object, None] = {}
    codes = []
    for part in parts:
        assert isinstance(part, Coded)
        own, used = dense_ids(part.codes)
        # NaN differs from itself, so each would otherwise get a code of its own.
        values = [value if value == value else None for value in _taken(part.values, used)]
        table = [known.setdefault((type(value), value), len(known)) for value in values]
        limit.enforce(len(known) - 1, f"column {quoted(name)}")
        codes.append(np.array(table, np.int16 if len(known) < 1 << 15 else np.int32)[own])
        order |= dict.fromkeys(part.order or ())
    return Coded(np.concatenate(codes), [value for _, value in known], list(order) or None)


def _taken(values: Sequence[object], places: Ints) -> list[object]:
    return [values[at] for at in places.tolist()]
