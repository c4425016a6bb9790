"""Read an engine's rating columns as labels or as scores."""

import sys
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, Reals, narrowest
from kappa_expectations.model.gaps import looks_like_a_code, stray_codes
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.states import Coded, Column, Scores
from kappa_expectations.model.values import LARGEST_NUMBER, meaning, unusable_score
from kappa_expectations.model.wording import listed
from kappa_expectations.resolve.compound import resolve_cells
from kappa_expectations.resolve.doubts import label_or_gap
from kappa_expectations.resolve.labels import MISSING, Written
from kappa_expectations.resolve.words import plain_words

_MOST_CODES = 20


class Cells(NamedTuple):
    """For each cell, row by row, its label index or score and whether it has one."""

    scale: Scale
    label: Reals
    present: Bools
    problems: list[Problem]


def read_columns(
    columns: Sequence[Column],
    rater: Ints,
    raters: Sequence[str],
    place: Callable[[int], str],
    policy: Policy,
) -> Cells:
    """`rater` has an entry for each cell, row by row."""
    coded = [column.words if isinstance(column, Scores) else column for column in columns]
    scale, label, problems = Scale([]), np.full(0, MISSING), list[Problem]()
    if any(coded):
        owners = raters if len(columns) > 1 else [None]
        orders = [
            (owner, column.order)
            for owner, column in zip(owners, coded, strict=True)
            if column and column.order is not None
        ]
        codes, values = _side_by_side(coded, len(rater) // len(columns))
        written = Written(rater, codes, values, raters, orders, place)
        scale, label, problems = plain_words(written, policy) or resolve_cells(written, policy)
    if policy.reading is not Reading.SCORE:
        return Cells(scale, label, label != MISSING, problems)

    positions = np.zeros(len(scale.labels)) if scale.positions is None else scale.positions
    scores = np.append(positions, np.nan)[label]
    if any(isinstance(column, Scores) for column in columns):
        numbers = np.column_stack([_numbers(column) for column in columns]).ravel()
        if missing := missing_numbers(policy):
            numbers[np.isin(numbers, missing)] = np.nan
        problems += _unusable_numbers(numbers, rater, place) or _codes(numbers, rater, place)
        if any(coded) and not np.isnan(numbers).all():
            # Among numbers, no order of the words would make them scores.
            problems = [each for each in problems if each.reason is not Reason.UNORDERED_LABELS]
            problems += [_ranks_among_numbers(scale)] if scale.fixed else []
            if scale.positions is None:
                scores = np.full_like(scores, np.nan)
        scores = np.where(np.isnan(numbers), scores, numbers) if any(coded) else numbers
    return Cells(Scale([]), scores, ~np.isnan(scores), problems)


def missing_numbers(policy: Policy) -> tuple[float, ...]:
    meanings = (meaning(value) for value in policy.missing_values)
    numbers = [
        float(means)
        for means in meanings
        if not isinstance(means, str) and -sys.float_info.max <= means <= sys.float_info.max
    ]
    # A 32-bit column holds -99.9 as a slightly different number.
    with np.errstate(over="ignore"):
        narrowed = np.array(numbers, np.float32)
    return tuple(sorted({*numbers, *narrowed[np.isfinite(narrowed)].tolist()}))


def _numbers(column: Column) -> Reals:
    return column.numbers if isinstance(column, Scores) else np.full(len(column.codes), np.nan)


def _ranks_among_numbers(scale: Scale) -> Problem:
    return Problem(
        Reason.UNSUPPORTED_VALUES,
        f"one column holds numbers and another the categories {listed(scale.labels)}; "
        "give each category a number in label_map",
    )


def _side_by_side(columns: Sequence[Coded | None], n_rows: int) -> tuple[Ints, Sequence[object]]:
    """One column of all the cells, row by row. Equal text shares a code, to be read only once."""
    if len(columns) == 1 and columns[0]:
        return columns[0].codes, columns[0].values
    held = [column.values if column else () for column in columns]
    # Python holds True, 1 and 1.0 to be equal, but they are three spellings.
    shared = all(set(map(type, own)) <= {str, int, type(None)} for own in held)
    values = list(dict.fromkeys(chain([None], *held)) if shared else chain([None], *held))
    index, start = dict(zip(values, count())) if shared else {}, 1
    codes = np.zeros((len(columns), n_rows), narrowest(len(values)))
    for at, (column, own) in enumerate(zip(columns, held, strict=True)):
        if column:
            table = map(index.__getitem__, own) if shared else count(start)
            codes[at] = np.fromiter(table, codes.dtype, len(own)).take(column.codes)
            start += len(own)
    return codes.T.ravel(), values


def _codes(numbers: Reals, rater: Ints, place: Callable[[int], str]) -> list[Problem]:
    ends = np.fmin.reduce(numbers, initial=np.nan), np.fmax.reduce(numbers, initial=np.nan)
    if not any(map(looks_like_a_code, ends)):
        return []
    values = np.unique(numbers[~np.isnan(numbers)])
    # Only the ends can be codes, and the scores next to them give the span of the rest.
    outer = (
        values
        if len(values) <= 2 * _MOST_CODES
        else np.r_[values[:_MOST_CODES], values[-_MOST_CODES:]]
    )
    codes = stray_codes(outer.tolist())
    if len(codes) in (0, len(values)):
        return []
    first = rater[np.isin(numbers, codes)].min()
    held = [
        int(code) if code.is_integer() else code
        for code in codes
        if code in numbers[rater == first]
    ]
    return [label_or_gap(place(int(first)), held, among_scores=True)]


def _unusable_numbers(numbers: Reals, rater: Ints, place: Callable[[int], str]) -> list[Problem]:
    unusable = (numbers > LARGEST_NUMBER) | (numbers < -LARGEST_NUMBER)
    if not unusable.any():
        return []
    first = rater[unusable].min()
    return [unusable_score(place(int(first)), numbers[unusable & (rater == first)].max())]
