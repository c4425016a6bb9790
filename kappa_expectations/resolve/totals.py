"""Notice items that are really totals or subtotals of the others."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, joined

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
        yield from _totals_among(ratings, ratings.label)
    elif (numbers := label_numbers(rated)) is not None:
        sizes = np.unique(np.abs(numbers[numbers != 0]))
        if (sizes[1:] > 2 * sizes[:-1]).any():
            yield from _totals_among(ratings, numbers[ratings.label])


def _totals_among(ratings: Ratings, scores: Reals) -> Iterator[Problem]:
    if message := _total(ratings, scores) or _subtotals(ratings, scores):
        yield Problem(Reason.UNSUPPORTED_VALUES, message)


def _total(ratings: Ratings, scores: Reals) -> str | None:
    top = int(max(scores.argmax(), scores.argmin(), key=lambda at: abs(scores[at])))
    unit = int(np.searchsorted(ratings.start, top, side="right")) - 1
    own = slice(ratings.start[unit], ratings.start[unit] + ratings.size[unit])
    whole = ratings.weight @ ratings.by_unit(scores)
    if ratings.weight[unit] != 1 or not np.isclose(whole, 2 * scores[own].sum(), _ROUNDING, 0):
        return None
    weight, rest = ratings.per_rating(ratings.weight), ratings.unit != unit
    sums = np.bincount(ratings.rater[rest], (weight * scores)[rest], ratings.n_raters)
    n_terms = weight[rest] @ (scores[rest] != 0) / ratings.size[unit]
    if n_terms < _FEWEST_TERMS or abs(scores[top]) <= 2 * np.abs(scores[rest]).max():
        return None
    if np.allclose(sums[ratings.rater[own]], scores[own], _ROUNDING, 0):
        shown = joined([f"{score:g}" for score in scores[own]])
        return f"the item scored {shown} is the total of all the others; remove that row"
    return None


def _subtotals(ratings: Ratings, scores: Reals) -> str | None:
    """Above a gap, each rater's scores add up to the rest, or to twice it with a grand total."""
    powers = np.flatnonzero(np.bincount(np.frexp(scores)[1].clip(0)))
    for power in powers[1:][np.diff(powers) > 1][-2:]:
        is_high, weight = abs(scores) >= 2.0 ** (power - 1), ratings.per_rating(ratings.weight)
        high, low = (
            np.bincount(ratings.rater, weight * scores * side) for side in (is_high, ~is_high)
        )
        # Where the raters' sums are equal, one coincidence would do for them all.
        if np.ptp(low) and any(np.allclose(high, times * low, 1e-9, 0) for times in (1, 2)):
            items = counted(ratings.weight @ is_high[ratings.start], "item")
            least = abs(scores[is_high]).min()
            return f"the {items} scored {least:g} or more add up all the others; remove those rows"
    return None
