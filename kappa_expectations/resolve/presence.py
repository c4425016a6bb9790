"""What a rater's colleagues said on the items that the rater missed."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import sum_by
from kappa_expectations.model.rated import Given, Others, Presence

_MOST_GRADES, _FIRST_SCORES = 20, 1000


def with_others(presence: Presence, given: Given) -> Presence:
    """Of three or more raters, colleagues are those whose items a rater mostly shares.

    So another team's work is no gap, and nor is all that a specialist was never shown.
    """
    ratings, labels, label = given.ratings, given.scale.labels, given.ratings.label
    n_raters, n_items = len(presence.raters), ratings.weight.sum()
    is_regular = (presence.rated >= n_items / 2) | (n_raters == 2)
    regulars = (is_regular & (presence.rated < n_items)).nonzero()[0].tolist()
    if not regulars:
        return presence
    if ratings.n_labels is None:
        # Continuous scores show in the first few, which spares sorting them all.
        if any(len(np.unique(some)) > _MOST_GRADES for some in (label[:_FIRST_SCORES], label)):
            return presence
        scores, label = np.unique(label, return_inverse=True)
        labels = [int(score) if score.is_integer() else score for score in scores.tolist()]
    unit, weight, others = ratings.unit, ratings.per_rating(ratings.weight), {}
    for at in regulars:
        is_shared = np.bincount(unit[ratings.rater == at], minlength=len(ratings.size))[unit] > 0
        shared = sum_by(ratings.rater, weight * is_shared, n_raters)
        is_colleague = (shared > presence.rated / 2) | (n_raters == 2)
        is_colleague[at] = False
        heard = is_colleague[ratings.rater]
        share = weight * heard / np.maximum(np.bincount(unit, heard), 1)[unit]
        counts = (sum_by(label, share * where, len(labels)) for where in (~is_shared, is_shared))
        others[presence.raters[at]] = Others(*counts)
    return replace(presence, labels=labels, others=others)
