"""The rater whose removal lifts agreement most."""

from dataclasses import replace

import numpy as np

from kappa_expectations.diagnosis.evidence import Evidence, Findings, Goal
from kappa_expectations.model.policy import Design
from kappa_expectations.model.wording import figure, quoted, sentence
from kappa_expectations.stats.each_rater import by_rater, comparisons_by_rater
from kappa_expectations.stats.estimates import Estimate

_SMALLEST_LIFT = 0.02
_MOST_SUSPECTS = 3
_SCREENED_COMPARISONS = 2_000_000


def weak_rater(evidence: Evidence, goal: Goal) -> Findings:
    value = evidence.estimate.value
    if value is None or len(evidence.raters) < 3 or evidence.has_candidate:
        return
    tried = [(_without(evidence, at), at) for at in _suspects(evidence, value)]
    if not tried:
        return
    rest, at = max(tried, key=lambda trial: -np.inf if trial[0].value is None else trial[0].value)
    own = (evidence.each_rater or evidence.statistic(by_rater(evidence.ratings, only=at)))[at]
    if rest.value is None or rest.lower is None or own.value is None or own.upper is None:
        return
    noise = np.hypot(rest.value - rest.lower, own.upper - own.value)
    if rest.value - value >= _SMALLEST_LIFT and rest.value - own.value > 1.25 * noise:
        yield {
            "message": sentence(
                f"without {quoted(evidence.raters[at])} the coefficient would rise from "
                f"{figure(value)} to {figure(rest.value)}; against the others that rater scores "
                f"{figure(own.value)}, so review their work"
            ),
            "rater": evidence.raters[at],
            "value_without": rest.value,
        }


def _suspects(evidence: Evidence, value: float) -> list[int]:
    """Removing a rater costs a pass over the ratings, so only the likeliest are tried."""
    ratings, each = evidence.ratings, evidence.each_rater
    if each is None:
        # Too large to compare every rater in full, so a sample points out those who stand out.
        step = int(ratings.size @ ratings.size) // _SCREENED_COMPARISONS + 1
        ratings = ratings.take(np.arange(0, len(ratings.size), step))
        if comparisons_by_rater(ratings) > 10 * _SCREENED_COMPARISONS:
            return []
        each = evidence.statistic(by_rater(ratings))
    drag = np.nan_to_num((np.nanmax(each.value, initial=value) - each.value) * each.n_items)
    could_matter = (each.n_items > ratings.weight.sum() / 200) & (
        each.value < value - _SMALLEST_LIFT / 4
    )
    if ratings is not evidence.ratings:
        could_matter &= each.upper < value - _SMALLEST_LIFT
    likeliest = np.argsort(-drag.round(6), kind="stable")[:_MOST_SUSPECTS].tolist()
    return [at for at in likeliest if could_matter[at]]


def _without(evidence: Evidence, rater: int) -> Estimate:
    rest = evidence.ratings.keeping(evidence.ratings.rater != rater)
    if evidence.statistic.coefficient.design is Design.EQUAL_SIZES and len(rest.size):
        rest = rest.take((rest.size == np.bincount(rest.size).argmax()).nonzero()[0])
    return replace(evidence.statistic, thresholds=())(rest)[0]
