"""Who rated what, where each rater has a column or a feed."""

from collections.abc import Sequence

import numpy as np

from kappa_expectations.model.arrays import Bools, Reals, sum_by
from kappa_expectations.model.rated import Others, Presence
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.values import Label


def presence_in_grid(
    raters: Sequence[str], labels: Sequence[Label], ratings: Ratings, given: Bools, items: Reals
) -> Presence:
    """`given` has a row for each unit of `ratings`, which stands for `items`, and a column each."""
    everything = np.full(len(raters), items.sum(), np.int64)
    if given.all():
        return Presence(raters, everything, everything)
    rated = np.array([items[own].sum() for own in given.T], np.int64)
    if ratings.n_labels is None:
        return Presence(raters, everything, rated)

    def counts(some: Ratings) -> Reals:
        return sum_by(some.label, some.per_rating(some.weight), len(labels))

    total, others = counts(ratings), {}
    for at in np.flatnonzero(rated < everything).tolist():
        own = given[:, at]
        # Whichever are fewer, so that neither a full panel nor a sparse one takes quadratic time.
        if 2 * np.count_nonzero(own) < len(own):
            missed = total - counts(ratings.take(own.nonzero()[0]))
        else:
            missed = counts(ratings.take((~own).nonzero()[0]))
        places = ratings.start[own] + given[own, :at].sum(axis=1)
        gave = sum_by(ratings.label[places], ratings.weight[own], len(labels))
        others[raters[at]] = Others(missed, total - missed - gave)
    return Presence(raters, everything, rated, labels, others)
