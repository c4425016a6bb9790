"""What the other raters said on the items that one rater missed."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Reals, sum_by
from kappa_expectations.model.rated import Given, Others, Presence
from kappa_expectations.model.ratings import Ratings

# Of a rater who saw fewer of the items, as most of a crowd did, the misses tell nothing.
_LEAST_SHARE = 0.1


def with_others(presence: Presence, given: Given) -> Presence:
    ratings, labels, n_items = given.ratings, given.scale.labels, given.ratings.weight.sum()
    regulars = (presence.rated >= _LEAST_SHARE * n_items).nonzero()[0].tolist()
    if ratings.n_labels is None or not regulars or ratings.width == len(presence.raters):
        return presence

    def counts(some: Ratings) -> Reals:
        return sum_by(some.label, some.per_rating(some.weight), len(labels))

    total, others, ends = counts(ratings), {}, ratings.size.cumsum()
    for at in regulars:
        places = (ratings.rater == at).nonzero()[0]
        units = np.searchsorted(ends, places, side="right")
        lacks = ratings.weight > 0
        lacks[units] = False
        if lacks.any():
            missed = counts(ratings.take(lacks.nonzero()[0]))
            gave = sum_by(ratings.label[places], ratings.weight[units], len(labels))
            others[presence.raters[at]] = Others(missed, total - missed - gave)
    return replace(presence, labels=labels, others=others)
