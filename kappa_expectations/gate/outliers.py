"""A few far-out items can make unrelated scores seem to agree, as they dwarf all else."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.arrays import Bools, Reals
from kappa_expectations.model.policy import Reading
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, figure, joined
from kappa_expectations.resolve.totals import label_numbers

_HANDFUL = 5
_SPANS_AWAY = 2
_STUCK_SHARE = 0.95


def carried_by_outliers(measurement: Measurement, rule: Rule) -> Iterator[Problem]:
    """For a batch that meets its minimum: is the rest proven to miss it, or stuck on one score?"""
    ratings, scores = measurement.rated.sample, _distant_numbers(measurement)
    if (
        not isinstance(ratings, Ratings)
        or scores is None
        or (far := _far_out(ratings, scores)) is None
    ):
        return
    is_far = ratings.by_unit(far.astype(np.int64)) > 0
    rest = replace(measurement.statistic, thresholds=())(ratings.take((~is_far).nonzero()[0]))[0]
    n_far, least = ratings.weight[is_far].sum(), _least_accepted(rule)
    if rest.unanimous:
        is_stuck = n_far <= _HANDFUL and rest.n_items >= _STUCK_SHARE * ratings.weight.sum()
        # A rare label is no fault, but scores that never move are.
        if not is_stuck or rule.on_unanimous == "pass" or ratings.n_labels is not None:
            return
        without = "every other score is the same, as when feeds are stuck"
        remedy = "set on_unanimous='pass' if such batches are expected"
    elif rest.value is not None and rest.upper is not None and rest.upper < least:
        without = f"the other {rest.n_items:,} give {figure(rest.value, least)}"
        remedy = (
            "remove totals, name codes for a gap in missing_values, or compare real scores by "
            "rank with krippendorff_alpha and level='ordinal'"
        )
    else:
        return
    shown = joined([f"{score:g}" for score in np.unique(scores[far])])
    message = f"it rests on {counted(n_far, 'far-out item')}, at {shown}, and {without}; {remedy}"
    yield Problem(Reason.TOO_FEW_ITEMS, message)


def _distant_numbers(measurement: Measurement) -> Reals | None:
    """The number of each rating, where distances grow with the numbers in the data."""
    ratings, method = measurement.rated.sample, measurement.check.method
    if not isinstance(ratings, Ratings):
        return None
    if method.reading is Reading.SCORE:
        return ratings.label
    numbers = label_numbers(measurement.rated) if isinstance(method.weights, str) else None
    return None if numbers is None else numbers[ratings.label]


def _least_accepted(rule: Rule) -> float:
    floors = [rule.min_value] if rule.min_value is not None else []
    if isinstance(rule.baseline, float) and rule.max_drop is not None:
        floors.append(rule.baseline - rule.max_drop)
    return max(floors, default=-np.inf)


def _far_out(ratings: Ratings, scores: Reals) -> Bools | None:
    """The ratings beyond the widest gaps, if they are a handful of items or all one number."""
    values, inside, found = np.unique(scores), np.ones(len(scores), bool), None
    narrowest = np.inf

    def items(where: Bools) -> float:
        return float(ratings.weight[ratings.by_unit(where.astype(np.int64)) > 0].sum())

    for _ in range(_HANDFUL):
        if len(values) < 2:
            break
        cut = int(np.diff(values).argmax()) + 1
        narrowest = min(narrowest, values[cut] - values[cut - 1])
        below = inside & (scores < values[cut])
        sides = [(below, values[:cut], values[cut:]), (inside & ~below, values[cut:], values[:cut])]
        sides.sort(key=lambda side: items(side[0]))
        few = [side for side in sides if items(~inside | side[0]) <= _HANDFUL]
        alike = [side for side in sides if len(side[1]) == 1 and len(side[2]) > 2]
        if not (few or alike):
            break
        dropped, _, values = (few or alike)[0]
        inside = inside & ~dropped
        if narrowest > _SPANS_AWAY * (values[-1] - values[0]):
            found = ~inside
    return found
