"""One label for each unit, from ratings that may differ. A unit may have any number of them."""

from typing import NamedTuple

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, dense_ids, max_by
from kappa_expectations.model.ratings import Ratings

NO_LABEL = -1
MOST_ROUNDS = 100
_SETTLED = 1e-6
_TIED = 1e-9
# How many ratings' worth of the whole crowd's habits each rater is assumed to start from.
_PRIOR_RATINGS = 5


class Choice(NamedTuple):
    """Each unit's label, NO_LABEL on a tie, and its confidence, NaN where there is no rating."""

    label: Ints
    confidence: Reals


class Fit(NamedTuple):
    rounds: int
    converged: bool


def majority(ratings: Ratings) -> Choice:
    """The most given label, and its share of the unit's ratings."""
    unit, label, times = ratings.cells
    return _best(unit, label, times / ratings.size[unit], len(ratings.size))


def dawid_skene(ratings: Ratings) -> tuple[Choice, Fit]:
    """The likeliest label given how each rater errs (Dawid and Skene 1979), and its probability."""
    rated = ratings.size.nonzero()[0]
    if not len(rated):
        return majority(ratings), Fit(0, converged=True)
    chances, fit = posteriors(ratings if ratings.size.all() else ratings.take(rated))
    label, row = (chances >= chances.max(axis=0) - _TIED).nonzero()
    return _best(rated[row], label, chances[label, row], len(ratings.size)), fit


def posteriors(ratings: Ratings, most_rounds: int = MOST_ROUNDS) -> tuple[Reals, Fit]:
    """The probability of each label (in rows) for each unit, all of which have a rating."""
    from scipy.sparse import csr_array

    assert ratings.n_labels
    n_units, n_labels, weight = len(ratings.size), ratings.n_labels, ratings.weight
    # An answer is one rater's use of one label. Only those that occur are kept.
    answer, answers = dense_ids(ratings.rater.astype(np.int64) * n_labels + ratings.label)
    rater, label = np.divmod(answers, n_labels)
    limits.DAWID_SKENE.enforce((n_units + len(answers)) * n_labels)
    given = csr_array((np.ones(len(answer)), answer, np.append(0, ratings.size.cumsum())))

    def totals(owner: Ints, counts: Reals) -> Reals:
        """For each true label and answer, the sum over the answers that have the same owner."""
        return np.array([np.bincount(owner, row)[owner] for row in counts])

    chances, cells = np.zeros((n_labels, n_units)), ratings.cells
    chances[cells.label, cells.unit] = cells.times / ratings.size[cells.unit]
    likelihood, n_ratings = -np.inf, weight @ ratings.size
    for done in range(1, most_rounds + 1):
        chances *= weight
        counts = np.array([row @ given for row in chances])
        pooled = (totals(label, counts) + 1 / n_labels) / (counts.sum(axis=1, keepdims=True) + 1)
        errs = (counts + _PRIOR_RATINGS * pooled) / (totals(rater, counts) + _PRIOR_RATINGS)
        prior = (chances.sum(axis=1, keepdims=True) + 1 / n_labels) / (weight.sum() + 1)
        chances = np.array([given @ row for row in np.log(errs)]) + np.log(prior)
        largest = chances.max(axis=0)
        np.exp(chances - largest, out=chances)
        total = chances.sum(axis=0)
        chances /= total
        before, likelihood = likelihood, weight @ (largest + np.log(total)) / n_ratings
        if abs(likelihood - before) < _SETTLED:
            return chances, Fit(done, converged=True)
    return chances, Fit(most_rounds, converged=False)


def _best(unit: Ints, label: Ints, score: Reals, n_units: int) -> Choice:
    best = max_by(unit, score, n_units)
    leads = score >= best[unit] - _TIED
    chosen = np.full(n_units, NO_LABEL)
    chosen[unit[leads]] = label[leads]
    chosen[np.bincount(unit[leads], minlength=n_units) > 1] = NO_LABEL
    return Choice(chosen, np.where(np.isinf(best), np.nan, best))
