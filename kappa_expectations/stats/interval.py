"""The standard error and interval of 1 - observed / expected disagreement.

docs/methods.md derives them and gives their simulated error rates.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv, ndtri

from kappa_expectations.model.arrays import Bools, Reals
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.estimates import TINY, Estimates, Level

# A variance this small beside a binomial one is rounding error.
_DEGENERATE = 1e-10
_NORMAL_BEYOND = 1e9
_MOST_TRIALS_AN_ITEM = 1.25


@dataclass(frozen=True)
class Disagreement:
    """Each group's disagreement, on a scale where 1 is the most that an item can have.

    An item has an observed disagreement d and a chance disagreement e, whose means are `observed`
    and `expected`; `dd`, `de` and `ee` are the variances and covariance of those means.
    `outlying` is e for the label farthest from the rest. `unseen_weight` is how many items one
    that the sample missed would count for.
    """

    n_items: Reals
    observed: Reals
    expected: Reals
    dd: Reals
    de: Reals
    ee: Reals
    outlying: Reals
    unseen_weight: Reals | float = 1

    @property
    def draws(self) -> Reals:
        return self.n_items / self.unseen_weight

    def variance(self, ratio: Reals) -> Reals:
        """The delta-method variance of the coefficient, times `expected` squared."""
        return np.asarray(np.maximum(self.dd - 4 * ratio * (self.de - ratio * self.ee), 0))


@dataclass(frozen=True)
class Binomial:
    """Clopper and Pearson's bounds on the observed disagreement, mapped to the coefficient."""

    sample: Disagreement
    shrink: Reals | float

    def lower(self, level: Level) -> Reals:
        most = _most_disagreement(self.sample, self._size, level.tail) / self.sample.expected
        return np.asarray(np.maximum(1 - self.shrink * most, -1))

    def upper(self, level: Level) -> Reals:
        sample = self.sample
        least = _least_disagreement(sample.observed, self._size, level.tail) / sample.expected
        return np.asarray(1 - self.shrink * np.minimum(least, _least_with_more(sample, level)))

    def diluted(self, times: Reals, unseen_times: Reals) -> "Binomial":
        """With this many times the variance, and an unseen item that many times as heavy."""
        scaled = {name: getattr(self.sample, name) * times for name in ("dd", "de", "ee")}
        unseen = self.sample.unseen_weight * unseen_times
        return replace(self, sample=replace(self.sample, **scaled, unseen_weight=unseen))

    @property
    def _size(self) -> Reals:
        sample = self.sample
        variance = sample.variance(sample.observed / sample.expected)
        return _effective_size(sample.observed, variance, sample.draws)


def unseen_weight(ratings: Ratings) -> Reals | float:
    """An item that the sample missed is most likely among those that were sampled thinly."""
    if ratings.sampling is None:
        return 1
    each = ratings.weighted().weight / ratings.weight
    squares = ratings.weight * each**2
    return ratings.by_group(squares * each) / ratings.by_group(squares)


def with_interval(
    value: Reals,
    sample: Disagreement,
    unanimous: Bools,
    confidence: float,
    *,
    shrink: Reals | float,
    unbiased: bool,
) -> Estimates:
    """`shrink` is alpha's small-sample factor. `unbiased` takes the divisor n - 1 for n."""
    n, variance = sample.n_items, sample.variance(sample.observed / sample.expected)
    error = np.sqrt(variance * n / (n - 1) if unbiased else variance) / sample.expected
    return Estimates(
        value=value,
        standard_error=np.where(np.isnan(value), np.nan, error),
        observed_agreement=1 - sample.observed,
        expected_agreement=1 - sample.expected / shrink,
        n_items=n,
        unanimous=unanimous,
        bounds=Binomial(sample, shrink),
        level=Level.of(confidence),
    )


def _effective_size(observed: Reals, variance: Reals, n_items: Reals) -> Reals:
    """How many yes-or-no trials would give this variance."""
    binomial = observed * (1 - observed)
    informative = (binomial > _DEGENERATE / n_items) & (variance * n_items > _DEGENERATE * binomial)
    return np.where(informative, binomial / variance, n_items)


def _beta_quantile(a: Reals, b: Reals, share: float) -> Reals:
    """SciPy's search can fail on huge counts, where the distribution is normal anyway."""
    huge = np.minimum(a, b) > _NORMAL_BEYOND
    normal = (a + ndtri(share) * np.sqrt(a * b / (a + b))) / (a + b)
    return np.where(huge, normal, betaincinv(np.where(huge, 1, a), b, share))


def _least_disagreement(observed: Reals, size: Reals, tail: float) -> Reals:
    events = np.minimum(observed, 1) * size
    return np.where(events > 0, _beta_quantile(events, size - events + 1, tail), 0)


def _most_disagreement(sample: Disagreement, size: Reals, tail: float) -> Reals:
    """Clopper and Pearson allow for one more event; here it may be larger than those seen."""
    events = sample.observed * size
    unseen = np.minimum(2 * sample.outlying, 1)
    # It would add to the expected disagreement too, which leaves this much of its effect.
    effect = unseen * (1 - sample.observed / sample.expected) / sample.draws
    heavier = np.where(events > 0, np.maximum(effect * size, 1), 1)
    step = (events + heavier**2) / (events + heavier)
    bound = _beta_quantile((events + heavier) / step, (size - events) / step, 1 - tail)
    return np.where(events > 0, np.where(events < size, bound, 1), bound * unseen)


def _least_with_more(sample: Disagreement, level: Level) -> Reals:
    """With rare flags, a sample may hold no agreement on the flag by bad luck alone."""
    more = level.unseen_agreements
    n = sample.draws + more
    share = sample.draws / n
    observed = sample.observed * share
    expected = share**2 * sample.expected + 2 * share * (1 - share) * sample.outlying
    ratio = observed / expected
    influence = sample.observed + 2 * ratio * (sample.outlying - sample.expected)
    variance = share**2 * sample.variance(ratio) + more * share * (influence / n) ** 2
    size = _effective_size(observed, variance, n)
    if level.among:
        # Of thousands of tiny tables, some have next to no variance by luck.
        size = np.where(sample.n_items < TINY, np.minimum(size, _MOST_TRIALS_AN_ITEM * n), size)
    return np.asarray(_least_disagreement(observed, size, level.tail) / expected)
