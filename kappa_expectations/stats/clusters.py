"""Intervals for items that come in clusters, such as the sentences of one document."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtrit

from kappa_expectations.model.arrays import Ints, Reals, combined_ids, dense_ids, sum_by
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.chance import ChanceModel, Terms
from kappa_expectations.stats.distances import Distance, Ordinal, Quadratic
from kappa_expectations.stats.estimates import Estimates, Level
from kappa_expectations.stats.interval import Binomial

# What is left of the chance disagreement without a cluster is rounding error below this share.
_VANISHED = 1e-11
# And so is a standard error below this.
NO_ERROR = 1e-8
# With less, t is so vast far out in its tail that no fault in a group could ever be proven.
_LEAST_FREEDOM_AMONG_GROUPS = 4


@dataclass(frozen=True)
class Clusters:
    """A cluster counts once in each group that it reaches. `owner` is that group."""

    of_unit: Ints
    owner: Ints
    n_groups: int

    @classmethod
    def of(cls, ratings: Ratings) -> "Clusters":
        assert ratings.cluster is not None
        if ratings.n_groups == 1:
            of_unit, present = dense_ids(ratings.cluster)
            return cls(of_unit, np.zeros(len(present), np.int64), 1)
        clusters = ratings.cluster, int(ratings.cluster.max()) + 1
        of_unit, examples = combined_ids([(ratings.group, ratings.n_groups), clusters])
        return cls(of_unit, ratings.group[examples], ratings.n_groups)

    def totals(self, per_unit: Reals) -> Reals:
        return sum_by(self.of_unit, per_unit, len(self.owner))

    def by_group(self, per_cluster: Reals) -> Reals:
        return sum_by(self.owner, per_cluster, self.n_groups)

    def outside(self, per_cluster: Reals) -> Reals:
        """For each cluster, the sum over the others in its group."""
        return np.asarray(self.by_group(per_cluster)[self.owner] - per_cluster)

    @property
    def count(self) -> Ints:
        return np.bincount(self.owner, minlength=self.n_groups)

    def effective_count(self, weight: Reals) -> Reals:
        """How many clusters of one size would be worth as much."""
        sizes = self.totals(weight)
        return np.asarray(self.by_group(sizes) ** 2 / self.by_group(sizes**2))


def student(count: Reals, level: Level) -> Reals:
    """The quantile of t for a mean of this many things. One alone rules nothing out."""
    if level.among:
        return np.asarray(-stdtrit(np.maximum(count - 1, _LEAST_FREEDOM_AMONG_GROUPS), level.tail))
    return np.where(count > 1, -stdtrit(np.maximum(count - 1, 1), level.tail), np.inf)


@dataclass(frozen=True)
class _Widened:
    """`plain` takes the items to be independent, and `ratio` is the true error over its own.

    `count` is the effective number of clusters, and `copies` how many items are as good as one.
    """

    plain: Binomial
    value: Reals
    ratio: Reals
    count: Reals
    copies: Reals | float

    def lower(self, level: Level) -> Reals:
        diluted = np.nan_to_num(self._diluted(level).lower(level), nan=-1)
        # A sample of few clusters may have missed all those in which raters agree only by chance.
        cap = self.value * level.tail ** (1 / self.count)
        return np.asarray(np.minimum(np.minimum(self.plain.lower(level), diluted), cap))

    def upper(self, level: Level) -> Reals:
        diluted = np.nan_to_num(self._diluted(level).upper(level), nan=1)
        return np.asarray(np.maximum(self.plain.upper(level), diluted))

    def _diluted(self, level: Level) -> Binomial:
        """Its bounds are undefined where no evidence is left."""
        factor = self.ratio * student(self.count, level) / ndtri(level.tail)
        return self.plain.diluted(factor**2, np.maximum(factor**2, self.copies))


def jackknifed(
    found: Estimates,
    ratings: Ratings,
    terms: Terms,
    chance: ChanceModel,
    distance: Distance,
    without_replacement: bool,
) -> Estimates:
    """The same values, with errors from how much they move when each cluster is left out.

    `terms` are those of the unclustered patterns, which are far fewer than the units.
    """
    clusters, (patterns, pattern) = Clusters.of(ratings), ratings.unclustered
    mass, observed, with_all = (
        clusters.totals(ratings.weight * (each * terms.mass / patterns.weight)[pattern])
        for each in (1, terms.observed, terms.expected)
    )
    ratings = ratings.weighted()
    # Chance disagreement is a quadratic form in the labels' counts, so (all - own)² expands.
    own = replace(ratings, group=clusters.of_unit, n_groups=len(clusters.owner))
    within = chance(*_with_ranks_fixed(own, ratings, distance))
    with_own, whole = clusters.totals(within.mass * within.expected), clusters.by_group(with_all)
    expected = whole[clusters.owner] - 2 * with_all + with_own
    partners = clusters.outside(mass) - int(without_replacement)
    observed = clusters.outside(observed) * partners
    without = np.where(expected > whole[clusters.owner] * _VANISHED, 1 - observed / expected, 0)
    purity = 1 - clusters.by_group(with_own / mass) * clusters.by_group(mass) / whole
    return widened(found, without - found.value[clusters.owner], clusters, ratings.weight, purity)


def widened(
    found: Estimates, moves: Reals, clusters: Clusters, weight: Reals, purity: Reals | float = 0
) -> Estimates:
    """`moves` says how far its group's value moves when each cluster is left out.

    `purity` is 1 if each cluster has a single label. Its items may then be copies, and a
    disagreement that the sample missed would come as a whole cluster of them.
    """
    count, plain_error = clusters.count, found.standard_error
    error = np.maximum(np.sqrt(clusters.by_group(moves**2) * (count - 1) / count), plain_error)
    assert isinstance(found.bounds, Binomial)
    ratio = np.where(plain_error > NO_ERROR, error / plain_error, 1)
    effective = clusters.effective_count(weight)
    by_chance = count / found.n_items
    beyond_chance = np.where(
        by_chance < 1, np.clip((purity - by_chance) / (1 - by_chance), 0, 1), 0
    )
    copies = 1 + (found.n_items / effective - 1) * beyond_chance**2
    bounds = _Widened(found.bounds, found.value, ratio, effective, copies)
    return replace(found, standard_error=error, bounds=bounds)


def _with_ranks_fixed(own: Ratings, whole: Ratings, distance: Distance) -> tuple[Ratings, Distance]:
    """An ordinal label keeps the rank that it has in its group, whatever its cluster holds."""
    if not isinstance(distance, Ordinal):
        return own, distance
    assert whole.n_labels is not None
    slot, keys = dense_ids(whole.per_rating(whole.group) * whole.n_labels + whole.label)
    use = sum_by(slot, whole.per_rating(whole.weight), len(keys))
    ranks = distance.points(*np.divmod(keys, whole.n_labels), use)
    return replace(own, label=slot, n_labels=len(keys)), Quadratic(ranks)
