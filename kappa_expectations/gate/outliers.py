"""A few far-out items can make unrelated scores seem to agree, as they dwarf all else."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kappa_expectations.gate.groups import measure_groups
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.arrays import Bools, Reals
from kappa_expectations.model.policy import Reading
from kappa_expectations.model.rated import Rated, Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, figure, joined
from kappa_expectations.resolve.totals import label_numbers
from kappa_expectations.stats.panel import Standing

_HANDFUL = 5
_SPANS_AWAY = 2
_STUCK_SHARE = 0.95
_REMEDY = (
    "remove totals, name codes for a gap in missing_values, or compare real scores by rank with "
    "krippendorff_alpha and level='ordinal'"
)


def carried_by_outliers(measurement: Measurement, rule: Rule) -> Iterator[Problem]:
    """For a batch that meets its minimum: is the rest proven to miss it, or stuck on one score?"""
    rated, method = measurement.rated, measurement.check.method
    numbers = label_numbers(rated) if isinstance(method.weights, str) else None
    if not isinstance(rated.sample, Ratings):
        return
    if numbers is None and method.reading is not Reading.SCORE:
        return

    def scores_of(ratings: Ratings) -> Reals:
        return ratings.label if numbers is None else numbers[ratings.label]

    def without_far(sample: Sample) -> Ratings:
        assert isinstance(sample, Ratings)
        return sample.take((~_any_of(sample, np.isin(scores_of(sample), far))).nonzero()[0])

    if not len(far := _far_out(rated.sample, scores_of(rated.sample))):
        return
    sample, segments = without_far(rated.sample), rated.segments
    rest = replace(
        rated,
        sample=sample,
        n_items=int(sample.weight.sum()),
        segments=segments and replace(segments, sample=without_far(segments.sample)),
    )
    if fault := next(_faults(rest, measurement, rule), None):
        items = counted(rated.n_items - rest.n_items, "far-out item")
        shown = joined([f"{score:g}" for score in far])
        yield Problem(Reason.TOO_FEW_ITEMS, f"it rests on {items}, at {shown}, and {fault}")


def _faults(rest: Rated, whole: Measurement, rule: Rule) -> Iterator[str]:
    statistic, least = replace(whole.statistic, thresholds=()), _least_accepted(rule)
    found, others = statistic(rest.sample), f"the other {rest.n_items:,}"
    if found[0].unanimous or found[0].value is None:
        n_items = whole.rated.n_items
        is_stuck = rest.n_items >= max(n_items - _HANDFUL, _STUCK_SHARE * n_items)
        # A rare label is no fault, but scores that never move are.
        if is_stuck and rule.on_unanimous != "pass" and whole.check.method.reading is Reading.SCORE:
            yield (
                "every other item has the same scores, as when feeds are stuck; "
                "set on_unanimous='pass' if such batches are expected"
            )
        return
    if found.upper[0] < least:
        yield f"{others} give {figure(found.value[0], least)}; {_REMEDY}"
    if isinstance(found, Standing) and found.gap.upper[0] < -rule.max_gap:
        yield f"{others} give a gap to the panel of {figure(found.gap.value[0])}; {_REMEDY}"
    if rule.min_value is not None:
        kinds = [kind for kind in whole.check.method.group_kinds if kind != "label"]
        for groups in measure_groups(rest, kinds, statistic):
            each = groups.estimates.among(len(groups.keys))
            is_telling = (each.n_items > 1) & ~each.unanimous
            for at in (is_telling & (each.upper < rule.min_value)).nonzero()[0].tolist():
                value = figure(each.value[at], rule.min_value)
                yield f"without them the {groups.noun} {groups.name(at)} gives {value}; {_REMEDY}"


def _least_accepted(rule: Rule) -> float:
    floors = [rule.min_value] if rule.min_value is not None else []
    if isinstance(rule.baseline, float) and rule.max_drop is not None:
        floors.append(rule.baseline - rule.max_drop)
    return max(floors, default=-np.inf)


def _any_of(ratings: Ratings, where: Bools) -> Bools:
    return ratings.by_unit(where.astype(np.int64)) > 0


def _far_out(ratings: Ratings, scores: Reals) -> Reals:
    """The numbers beyond the widest gaps, if they are a handful of items or all one number."""
    every = values = np.unique(scores)
    far, narrowest = every[:0], np.inf

    def items_outside(kept: Reals) -> float:
        return float(ratings.weight @ _any_of(ratings, (scores < kept[0]) | (scores > kept[-1])))

    for _ in range(_HANDFUL):
        if len(values) < 2:
            break
        cut = int(np.diff(values).argmax()) + 1
        narrowest = min(narrowest, values[cut] - values[cut - 1])
        sides = [(items_outside(kept), kept) for kept in (values[cut:], values[:cut])]
        sides.sort(key=lambda side: side[0])
        few = [kept for outside, kept in sides if outside <= _HANDFUL]
        alike = [kept for _, kept in sides if len(kept) == len(values) - 1 > 2]
        if not (few or alike):
            break
        values = (few or alike)[0]
        if narrowest > _SPANS_AWAY * (values[-1] - values[0]):
            far = every[(every < values[0]) | (every > values[-1])]
    return far
