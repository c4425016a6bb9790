"""The chance models, which are all that tells the chance-corrected coefficients apart."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from kappa_expectations.model.arrays import Ints, Reals, dense_ids, max_by, sum_by
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.distances import Distance


class Terms(NamedTuple):
    """Each unit's observed and chance disagreement, and its mass in their means.

    `expected` comes multiplied by its group's whole mass, which keeps whole numbers whole.
    `outlying` is each group's largest chance disagreement of one label, multiplied likewise.
    """

    observed: Reals
    expected: Reals
    mass: Reals
    outlying: Reals


ChanceModel: TypeAlias = Callable[[Ratings, Distance], Terms]


class _Margins:
    """The labels that each owner (a group, or a rater in one) uses; `slot` maps entries to them."""

    def __init__(self, owner: Ints, label: Ints, n_labels: int | None) -> None:
        assert n_labels is not None
        self.slot, keys = dense_ids(owner * n_labels + label)
        self.owner, self.label = np.divmod(keys, n_labels)

    def totals(self, mass: Reals) -> Reals:
        return sum_by(self.slot, mass, len(self.label))


def cohen(ratings: Ratings, distance: Distance) -> Terms:
    """Two raters, each of whom labels at random with their own frequencies."""
    margins = _Margins(ratings.group.repeat(2), ratings.label, ratings.n_labels)
    first, second = margins.slot[0::2], margins.slot[1::2]
    rows = sum_by(first, ratings.weight, len(margins.label))
    columns = sum_by(second, ratings.weight, len(margins.label))
    points = distance.points(margins.owner, margins.label, rows + columns)
    as_first = distance.spread(margins.owner, points, columns) / 2
    as_second = distance.reversed().spread(margins.owner, points, rows) / 2
    return Terms(
        observed=distance.between(points[first], points[second]),
        expected=as_first[first] + as_second[second],
        mass=ratings.weight,
        outlying=max_by(margins.owner, as_first + as_second, ratings.n_groups),
    )


class _Pool:
    """All raters' labels together, with `per_item` as the mass of one item."""

    def __init__(self, ratings: Ratings, distance: Distance, per_item: Reals | int = 1) -> None:
        self.ratings, self.distance = ratings, distance.symmetric()
        unit, label, whole_times = ratings.cells
        times, size = ratings.real(whole_times), ratings.real(ratings.size)
        self.margins = _Margins(ratings.group[unit], label, ratings.n_labels)
        self.mass = ratings.weight * per_item
        self.shares = times / size[unit]
        self.totals = self.margins.totals(self.mass[unit] * self.shares)
        self.points = self.distance.points(self.margins.owner, self.margins.label, self.totals)
        apart = self.distance.spread(unit, self.points[self.margins.slot], times)
        self.observed = sum_by(unit, times * apart, len(size)) / (size * (size - 1))

    def mean_by_unit(self, per_label: Reals) -> Reals:
        weighted = self.shares * per_label[self.margins.slot]
        return sum_by(self.ratings.cells.unit, weighted, len(self.mass))

    def drawn_at_random(self) -> Terms:
        away = self.distance.spread(self.margins.owner, self.points, self.totals)
        outlying = max_by(self.margins.owner, away, self.ratings.n_groups)
        return Terms(self.observed, self.mean_by_unit(away), self.mass, outlying)

    def with_expected(self, expected: Reals) -> Terms:
        """For models in which no label is more outlying than another."""
        mean = self.ratings.by_group(self.mass * expected).astype(float)
        return Terms(self.observed, expected, self.mass, mean / self.ratings.items.astype(float))

    def mean_distance(self) -> float:
        """Between two labels picked evenly from the whole scale."""
        label = np.arange(self.ratings.n_labels or 0)
        bucket, ones = label * 0, self.ratings.real(label * 0 + 1)
        points = self.distance.points(bucket, label, ones)
        mean: float = self.distance.spread(bucket, points, ones).sum() / len(label) ** 2
        return mean


def fleiss(ratings: Ratings, distance: Distance) -> Terms:
    """Everyone labels at random with the pooled frequencies, in which items count equally."""
    return _Pool(ratings, distance).drawn_at_random()


def krippendorff(ratings: Ratings, distance: Distance) -> Terms:
    """As Fleiss, but ratings count equally."""
    return _Pool(ratings, distance, ratings.real(ratings.size)).drawn_at_random()


def squared_gaps(ratings: Ratings, distance: Distance) -> Terms:
    """Krippendorff's model for scores, which bring their own distance."""
    size, group, first = ratings.real(ratings.size), ratings.group, ratings.label[ratings.start]
    gaps = ratings.label - ratings.per_rating(first)
    shift = ratings.by_unit(gaps) / size
    within = ratings.by_unit(gaps * gaps) / size - shift * shift
    mass = ratings.weight * size
    total = ratings.by_group(mass)
    mean = ratings.by_group(mass * (first + shift)) / total
    away = within + (first + shift - mean[group]) ** 2
    variance = ratings.by_group(mass * away) / total
    lowest, highest = ratings.extremes()
    return Terms(
        observed=2 * within * size / (size - 1),
        expected=total[group] * (away + variance[group]),
        mass=mass,
        outlying=total * (np.maximum(highest - mean, mean - lowest) ** 2 + variance),
    )


def conger(ratings: Ratings, distance: Distance) -> Terms:
    """Cohen's model, averaged over all pairs of raters."""
    pool = _Pool(ratings, distance)
    own = _Margins(
        ratings.per_rating(ratings.group * ratings.n_raters) + ratings.rater,
        ratings.label,
        ratings.n_labels,
    )
    voice, voices = dense_ids(own.owner)
    voice_group = voices // ratings.n_raters
    used = own.totals(ratings.per_rating(ratings.weight))
    rated = sum_by(voice, used, len(voices))[voice]
    frequency = used / rated
    everyone = _Margins(voice_group[voice], own.label, ratings.n_labels)
    from_all = pool.distance.spread(everyone.owner, pool.points, everyone.totals(frequency))
    from_own = pool.distance.spread(voice, pool.points[everyone.slot], frequency)
    from_others = from_all[everyone.slot] - from_own
    usual = sum_by(voice, frequency * from_others, len(voices))
    panel = ratings.real(np.bincount(voice_group, minlength=ratings.n_groups))
    items = ratings.items[ratings.group]
    deviation = items * ratings.by_unit(((from_others - usual[voice]) / rated)[own.slot])
    mean = sum_by(voice_group, usual, ratings.n_groups)[ratings.group]
    expected = items * (mean + deviation) / (panel * (panel - 1))[ratings.group]
    return pool.drawn_at_random()._replace(expected=expected)


def gwet(ratings: Ratings, distance: Distance) -> Terms:
    """Raters guess evenly, but only on a share of items that grows with the variety of labels."""
    pool, n_labels = _Pool(ratings, distance), ratings.n_labels or 0
    variety = pool.mean_by_unit(ratings.items[pool.margins.owner] - pool.totals)
    guessed = (distance.largest - pool.mean_distance()) * n_labels / max(n_labels - 1, 1)
    possible = distance.largest if n_labels > 1 else 0
    return pool.with_expected(possible * ratings.items[ratings.group] - guessed * variety)


def uniform(ratings: Ratings, distance: Distance) -> Terms:
    """Everyone picks evenly from the scale."""
    pool = _Pool(ratings, distance)
    return pool.with_expected(pool.mean_distance() * ratings.items[ratings.group])


def no_chance(ratings: Ratings, distance: Distance) -> Terms:
    """No agreement is put down to chance."""
    possible = distance.largest or 1
    return _Pool(ratings, distance).with_expected(possible * ratings.items[ratings.group])
