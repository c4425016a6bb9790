"""Keep the items that the coefficient can use, and the raters and labels that they involve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, dense_ids
from kappa_expectations.model.policy import Design
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, listed


class Usable(NamedTuple):
    """`units` indexes the candidates. The maps renumber raters and labels for `keep_alike`."""

    ratings: Ratings
    units: Ints
    raters: Sequence[str]
    scale: Scale
    problems: list[Problem]
    rater_ids: Ints
    label_ids: Ints | None
    required_size: int | None


def keep_usable(candidates: Ratings, raters: Sequence[str], scale: Scale, design: Design) -> Usable:
    """`candidates` may hold units with fewer than two ratings, and units that weigh nothing."""
    required_size = _required_size(candidates, design)
    units = _usable_units(candidates, required_size).nonzero()[0]
    ratings = candidates if len(units) == len(candidates.size) else candidates.take(units)
    problems = _design_problems(candidates, ratings, raters, design)

    rater, rater_ids = dense_ids(ratings.rater, narrow=True)
    ratings = replace(ratings, rater=rater, n_raters=len(rater_ids))
    label_ids = None
    if ratings.n_labels is not None and not scale.fixed:
        label, label_ids = dense_ids(ratings.label, narrow=True)
        ratings = replace(ratings, label=label, n_labels=len(label_ids))
        scale = scale.take(label_ids)
    names = [raters[index] for index in rater_ids.tolist()]
    return Usable(ratings, units, names, scale, problems, rater_ids, label_ids, required_size)


def keep_alike(candidates: Ratings, source: Ints, whole: Usable) -> Ratings:
    """The usable parts of the same items, which `source` names, numbered as in `whole`."""
    parts = _usable_units(candidates, whole.required_size).nonzero()[0]
    parts = parts[np.isin(source[parts], whole.units)]
    units = np.searchsorted(whole.units, source[parts])
    ratings = candidates.take(parts).drawn_as(whole.ratings, units)
    label = ratings.label
    return replace(
        ratings,
        rater=np.searchsorted(whole.rater_ids, ratings.rater),
        label=label if whole.label_ids is None else np.searchsorted(whole.label_ids, label),
        n_raters=whole.ratings.n_raters,
        n_labels=whole.ratings.n_labels,
    )


def _usable_units(candidates: Ratings, required_size: int | None) -> Bools:
    enough = candidates.size >= 2 if required_size is None else candidates.size == required_size
    return np.logical_and(enough, candidates.weight > 0)


def _required_size(candidates: Ratings, design: Design) -> int | None:
    if design not in (Design.COMPLETE, Design.EQUAL_SIZES):
        return None
    everyone = max(candidates.n_raters, 2)
    items_by_size = np.bincount(candidates.size, candidates.weight, 3)
    if design is Design.COMPLETE or items_by_size[everyone:].any():
        return everyone
    # The one-way ICC lets every item have its own raters, so long as it has as many.
    return int(items_by_size[2:].argmax()) + 2


def _design_problems(
    candidates: Ratings, usable: Ratings, raters: Sequence[str], design: Design
) -> list[Problem]:
    if design is Design.TWO_RATERS and len(raters) > 2:
        message = (
            f"this coefficient compares two raters, and the batch has {len(raters):,} "
            f"({listed(raters)}); use fleiss_kappa, conger_kappa or krippendorff_alpha"
        )
        return [Problem(Reason.UNSUPPORTED_VALUES, message)]
    if design is Design.COMPLETE and not len(usable.size) and _usable_units(candidates, None).any():
        message = (
            f"this ICC needs items scored by all {counted(len(raters), 'rater')}, and there are "
            "none; use icc1, or krippendorff_alpha with level='interval'"
        )
        return [Problem(Reason.UNSUPPORTED_VALUES, message)]
    return []
