"""Tell which units of ratings are alike."""

from typing import TYPE_CHECKING

import numpy as np

from kappa_expectations.model.arrays import LARGEST_KEY, Ints

if TYPE_CHECKING:
    from kappa_expectations.model.ratings import Ratings


def pattern_keys(ratings: "Ratings", keep_raters: bool) -> Ints | None:
    """A number for each unit that only alike units share, where one fits in 64 bits."""
    if ratings.n_labels is None or not len(ratings.size):
        return None
    if not keep_raters:
        base = int(ratings.size.max()) + 1
        if (powers := _powers(ratings, base, ratings.n_labels)) is not None:
            return np.asarray(ratings.by_unit(powers[ratings.label]) + ratings.group * powers[-1])
    if (powers := _powers(ratings, ratings.n_labels + 1, ratings.n_raters)) is not None:
        return np.asarray(
            ratings.by_unit(powers[ratings.rater] * (ratings.label + 1))
            + ratings.group * powers[-1]
        )
    return None


def _powers(ratings: "Ratings", base: int, digits: int) -> Ints | None:
    if digits > 63 or base**digits * ratings.n_groups > LARGEST_KEY:
        return None
    return base ** np.arange(digits + 1)
