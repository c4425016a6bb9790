"""How far apart floating-point arithmetic alone can leave two scores."""

import numpy as np

from kappa_expectations.model.arrays import Bools, Reals

# A figure this small beside the one it was taken from is rounding error.
ROUNDING = 1e-13


def rounding_error(low: Reals, high: Reals) -> Reals:
    """For scores between these two. Whole numbers are exact for as long as floats hold them."""
    size = np.maximum(np.abs(low), np.abs(high))
    return np.asarray(np.where(size < 2**53, np.minimum(size * ROUNDING, 0.25), size * ROUNDING))


def is_constant(low: Reals, high: Reals) -> Bools:
    """0.3 and 0.1 + 0.2 are one score."""
    return np.asarray((low <= high) & (high - low <= rounding_error(low, high)))
