"""What a rater's colleagues said on the items that the rater missed."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, Reals, sum_by
from kappa_expectations.model.rated import Given, Others, Presence
from kappa_expectations.model.ratings import Ratings

_MOST_GRADES, _FIRST_SCORES = 20, 1000
_BLOCK = 1 << 16


def with_others(presence: Presence, given: Given) -> Presence:
    """Of three or more raters, colleagues are those whose items a rater mostly shares.

    So another team's work is no gap, and nor is all that a specialist was never shown.
    """
    ratings, labels, label = given.ratings, given.scale.labels, given.ratings.label
    n_raters, n_items = len(presence.raters), ratings.weight.sum()
    is_regular = (presence.rated >= n_items / 2) | (n_raters == 2)
    regulars = (is_regular & (presence.rated < n_items)).nonzero()[0].tolist()
    if not regulars:
        return presence
    if ratings.n_labels is None:
        # Continuous scores show in the first few, which spares sorting them all.
        if any(len(np.unique(some)) > _MOST_GRADES for some in (label[:_FIRST_SCORES], label)):
            return presence
        scores, label = np.unique(label, return_inverse=True)
        ratings = replace(ratings, label=label, n_labels=len(scores))
        labels = [int(score) if score.is_integer() else score for score in scores.tolist()]
    ends, others = ratings.size.cumsum(), {}
    teams: dict[bytes, tuple[Ints, Reals]] = {}
    everyone = sum(_by_rater(block) for block in ratings.blocks(_BLOCK))
    for at in regulars:
        # Only the rater's own ratings and the items that they missed are gone through each time.
        places = (ratings.rater == at).nonzero()[0]
        own = np.searchsorted(ends, places, side="right")
        lacked = np.delete(np.arange(len(ends)), own)
        missed = ratings.take(lacked)
        in_team = (everyone - _by_rater(missed) > presence.rated / 2) | (n_raters == 2)
        in_team[at] = True
        if in_team.tobytes() not in teams:
            teams[in_team.tobytes()] = _team(ratings, in_team)
        size, heard = teams[in_team.tobytes()]
        said = sum_by(
            label[places], ratings.weight[own] / np.maximum(size[own] - 1, 1), len(labels)
        )
        heard = heard - said - _heard(missed, in_team, size[lacked] - 1)
        others[presence.raters[at]] = Others(_heard(missed, in_team, size[lacked]), heard.round(6))
    return replace(presence, labels=labels, others=others)


def _by_rater(ratings: Ratings) -> Reals:
    return sum_by(ratings.rater, ratings.per_rating(ratings.weight), ratings.n_raters)


def _team(ratings: Ratings, in_team: Bools) -> tuple[Ints, Reals]:
    """How many of the team rated each unit, and their labels as any one of them hears the rest."""
    sizes, heard = [], np.zeros(ratings.n_labels or 0)
    for block in ratings.blocks(_BLOCK):
        sizes.append(np.bincount(block.unit[in_team[block.rater]], minlength=len(block.size)))
        heard += _heard(block, in_team, sizes[-1] - 1)
    return np.concatenate(sizes), heard


def _heard(ratings: Ratings, in_team: Bools, voices: Ints) -> Reals:
    """The team's labels, where an item is shared among this many voices."""
    share = ratings.per_rating(ratings.weight / np.maximum(voices, 1)) * in_team[ratings.rater]
    return sum_by(ratings.label, share, ratings.n_labels or 0)
