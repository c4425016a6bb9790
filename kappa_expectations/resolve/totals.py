"""Notice an item that is really the total of the others."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import joined

# Among fewer, one score is often the sum of the rest by chance.
_FEWEST_TERMS = 6
# A total may be shown with fewer decimals than its terms.
_ROUNDING = 0.005


def label_numbers(rated: Rated) -> Reals | None:
    """The number of each label, if all are numbers that nobody has declared."""
    with suppress(ValueError, OverflowError):
        numbers = np.array(rated.scale.labels, float)
        if not rated.scale.fixed and np.isfinite(numbers).all():
            return numbers
    return None


def row_of_totals(rated: Rated) -> Iterator[Problem]:
    ratings = rated.sample
    if not isinstance(ratings, Ratings) or not rated.n_items or rated.problems:
        return
    if ratings.n_labels is None:
        yield from _total_among(ratings, ratings.label)
    elif (numbers := label_numbers(rated)) is not None:
        sizes = np.unique(np.abs(numbers[numbers != 0]))
        if (sizes[1:] > 2 * sizes[:-1]).any():
            yield from _total_among(ratings, numbers[ratings.label])


def _total_among(ratings: Ratings, scores: Reals) -> Iterator[Problem]:
    top = int(max(scores.argmax(), scores.argmin(), key=lambda at: abs(scores[at])))
    unit = int(np.searchsorted(ratings.start, top, side="right")) - 1
    own = slice(ratings.start[unit], ratings.start[unit] + ratings.size[unit])
    whole = ratings.weight @ ratings.by_unit(scores)
    if ratings.weight[unit] != 1 or not np.isclose(whole, 2 * scores[own].sum(), _ROUNDING, 0):
        return
    weight, rest = ratings.per_rating(ratings.weight), ratings.unit != unit
    sums = np.bincount(ratings.rater[rest], (weight * scores)[rest], ratings.n_raters)
    n_terms = weight[rest] @ (scores[rest] != 0) / ratings.size[unit]
    if n_terms < _FEWEST_TERMS or abs(scores[top]) <= 2 * np.abs(scores[rest]).max():
        return
    if np.allclose(sums[ratings.rater[own]], scores[own], _ROUNDING, 0):
        shown = joined([f"{score:g}" for score in scores[own]])
        message = f"the item scored {shown} is the total of all the others; remove that row"
        yield Problem(Reason.UNSUPPORTED_VALUES, message)
