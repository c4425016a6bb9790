"""Turn one sample into groups: each label against the rest, or each pair of raters."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import (
    Ints,
    combined_ids,
    dense_ids,
    pairs_within,
    sum_by,
)
from kappa_expectations.model.compound import Members
from kappa_expectations.model.ratings import Ratings, paired


def by_label(ratings: Ratings, *, keep_raters: bool, members: Members | None = None) -> Ratings:
    """A group for each label, in which a rating is 1 if it is that label and 0 if not.

    With `members` a rating is a set, and is 1 if it holds the label.
    """
    n_labels = len(members.labels) if members else ratings.n_labels or 0
    ratings = ratings.compressed(keep_raters=keep_raters)
    unit, label = members.mentions(ratings.unit, ratings.label) if members else ratings.cells[:2]
    # The units that never mention a label differ only in who rated them, so one of a kind will do.
    kind, examples = _kinds(ratings, keep_raters)
    limits.COMPARISONS.enforce(ratings.size[unit].sum() + n_labels * ratings.size[examples].sum())
    cell = label * len(examples) + kind[unit]
    mentioned = sum_by(cell, ratings.weight[unit], n_labels * len(examples))
    rest = np.tile(sum_by(kind, ratings.weight, len(examples)), n_labels) - mentioned
    rest_label, rest_kind = np.divmod(rest.nonzero()[0], len(examples))

    holds = members.hold if members else np.equal
    copies = ratings.take(np.concatenate([unit, examples[rest_kind]]))
    focus = np.concatenate([label, np.full(len(rest_label), -1)])
    return replace(
        copies,
        weight=np.concatenate([ratings.weight[unit], rest[rest != 0]]),
        group=np.concatenate([label, rest_label]),
        label=holds(copies.label, focus[copies.unit]).astype(np.int64),
        n_groups=n_labels,
        n_labels=2,
    )


def _kinds(ratings: Ratings, keep_raters: bool) -> tuple[Ints, Ints]:
    if keep_raters and ratings.n_raters > 62:
        return np.arange(len(ratings.size)), np.arange(len(ratings.size))
    keys = ratings.by_unit(1 << ratings.rater.astype(np.int64)) if keep_raters else ratings.size
    return combined_ids([(keys, int(keys.max()) + 1), *ratings.draws()])


def by_rater_pair(ratings: Ratings) -> tuple[Ratings, list[tuple[int, int]]]:
    """A group for each two raters who share an item, and which two they are."""
    limits.COMPARISONS.enforce(ratings.size @ (ratings.size - 1) / 2)
    batches = zip(*pairs_within(ratings.unit), strict=True)
    first, second = (np.concatenate(places) for places in batches)
    rater = ratings.rater.astype(np.int64)
    group, pairs = dense_ids(rater[first] * ratings.n_raters + rater[second])
    weight = ratings.weight[ratings.unit[first]]
    sample = merged_pairs(ratings, first, ratings.label[second], weight, group, len(pairs))
    return sample, [divmod(pair, ratings.n_raters) for pair in pairs.tolist()]


def merged_pairs(
    source: Ratings, places: Ints, second: Ints, weight: Ints, group: Ints, n_groups: int
) -> Ratings:
    """The ratings at these places of `source`, each paired with a second label."""
    first, units = source.label[places], source.unit[places]
    if (n_labels := source.n_labels) is not None:
        columns = [(group, n_groups), (first, n_labels), (second, n_labels)]
        ids, rows = combined_ids([*columns, *source.draws(units)])
        weight = sum_by(ids, weight, len(rows))
        first, second, group, units = first[rows], second[rows], group[rows], units[rows]
    pairs = paired(first, second, weight, group.astype(np.int64), n_groups, n_labels)
    return pairs.drawn_as(source, units)
