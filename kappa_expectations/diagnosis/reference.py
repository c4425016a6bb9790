"""Score each rater against the one whose labels are taken as right."""

import numpy as np

from kappa_expectations.diagnosis.evidence import Evidence
from kappa_expectations.model.arrays import dense_ids, sum_by
from kappa_expectations.model.ratings import paired
from kappa_expectations.model.result.reference import AgainstReference, RaterAgainstReference


def against_reference(evidence: Evidence, most: int) -> AgainstReference | None:
    if evidence.reference is None:
        return None
    ratings = evidence.ratings
    is_gold = ratings.rater == evidence.raters.index(evidence.reference)
    gold = np.full(len(ratings.size), -1)
    gold[ratings.unit[is_gold]] = ratings.label[is_gold]
    places = (~is_gold & (gold[ratings.unit] >= 0)).nonzero()[0]
    units, given = ratings.unit[places], ratings.label[places]
    group, raters = dense_ids(ratings.rater[places])
    weight = ratings.weight[units]
    pairs = paired(gold[units], given, weight, group, len(raters), ratings.n_labels)
    estimates = evidence.pairwise(pairs.drawn_as(ratings, units))
    if ratings.sampling is not None:
        weight = weight * ratings.sampling[units]
    right, total = (
        sum_by(group, each, len(raters)) for each in (weight * (given == gold[units]), weight)
    )
    # With few items a coefficient is often undefined, and then accuracy tells who is wrong.
    accuracy = right / total
    rank = np.where(np.isnan(estimates.value), accuracy, estimates.value)
    worst = np.argsort(rank.round(12), kind="stable")[:most]
    scored = [
        RaterAgainstReference(
            value=each.value,
            confidence_interval=None if evidence.is_clustered else each.interval,
            n_items=each.n_items,
            rater=evidence.raters[raters[at]],
            accuracy=float(accuracy[at]),
        )
        for at, each in zip(worst, estimates.each(worst), strict=True)
    ]
    return AgainstReference(evidence.reference, scored, len(raters))
