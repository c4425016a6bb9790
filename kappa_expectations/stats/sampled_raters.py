"""The modified large-sample interval of ICC(2,1), which holds for raters like those in the panel.

A trial value of the ICC turns the three mean squares into terms whose true sum is zero. The
interval is the trial values for which a bound on that sum, built from chi-squares, allows zero.
"""

import numpy as np
from scipy.special import chdtri, fdtri

from kappa_expectations.model.arrays import Bools, Reals
from kappa_expectations.stats.anova import Anova

_BISECTIONS = 50


def end_for_sampled_raters(
    anova: Anova, value: Reals, freedoms: tuple[Reals, Reals], tail: float, side: int
) -> Reals:
    """The lower end if `side` is -1, and the upper end if it is 1.

    `freedoms` are the degrees of freedom of the items and of the residual.
    """
    n, k = anova.n, anova.k
    freedom = np.array([freedoms[0], np.full(len(n), k - 1), freedoms[1]])
    shrunk, grown = 1 - freedom / chdtri(freedom, tail), freedom / chdtri(freedom, 1 - tail) - 1
    ratio = fdtri(freedom[:, None], freedom, 1 - tail)
    crossed = ((ratio - 1) ** 2 - (shrunk[:, None] * ratio) ** 2 - grown**2) / ratio

    def is_ruled_out(trial: Reals) -> Bools:
        factors = n * (1 - trial), -k * trial, -n - (n * k - n - k) * trial
        terms = -side * np.array(factors) * [anova.items, anova.raters, anova.residual]
        above, below = np.maximum(terms, 0), np.maximum(-terms, 0)
        variance = ((shrunk * above) ** 2 + (grown * below) ** 2).sum(axis=0)
        variance += (crossed * above[:, None] * below).sum(axis=(0, 1))
        return np.asarray(terms.sum(axis=0) > np.sqrt(np.maximum(variance, 0)))

    # The raters' term changes sign at 0, so each search keeps to one side of it.
    short_of_zero = is_ruled_out(np.zeros(len(n)))
    outside = np.where(short_of_zero, 0, side)
    inside = np.where(short_of_zero | (side * value > 0), value, 0)
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        out = is_ruled_out(middle)
        inside, outside = np.where(out, inside, middle), np.where(out, middle, outside)
    return np.asarray(outside)
