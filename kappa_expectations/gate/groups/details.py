"""The fields of a result that list its groups."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from kappa_expectations.gate.groups.judging import STATUSES, UNPROVEN, Judged, worst_first
from kappa_expectations.model.result.groups import Group
from kappa_expectations.stats.estimates import Estimates, finites
from kappa_expectations.stats.panel import Standing

MOST_GROUPS = 100


def group_details(all_judged: Sequence[Judged], *, judge: bool) -> dict[str, Any]:
    """A verdict lists the worst groups, and a measurement all of them."""
    if not all_judged:
        return {}
    statuses = np.concatenate([judged.status for judged in all_judged])
    groups = _listed(all_judged, MOST_GROUPS if judge else None, judge)
    details: dict[str, Any] = {"groups": groups, "n_groups": len(statuses)}
    if not judge:
        return details
    counts = np.bincount(statuses, minlength=len(STATUSES)).tolist()
    details["group_counts"] = {
        STATUSES[at]: count for at, count in enumerate(counts) if count or at != UNPROVEN
    }
    if pools := [judged.pools for judged in all_judged if judged.pools]:
        details["pools"] = _listed(pools, None, judge)
    return details


def _listed(all_judged: Sequence[Judged], most: int | None, judge: bool) -> list[Group]:
    order = worst_first(all_judged, most)
    entries = {
        id(judged): iter(_entries(judged, [at for own, at in order if own is judged], judge))
        for judged in all_judged
    }
    return [next(entries[id(judged)]) for judged, _ in order]


def _entries(judged: Judged, some: list[int], judge: bool) -> list[Group]:
    """Built a field at a time, as there may be 100,000."""
    groups, places = judged.groups, np.array(some, np.int64)
    found = groups.estimates.take(places)
    fields: dict[str, Sequence[Any]] = {
        "kind": [groups.kind] * len(some),
        "name": [groups.name(at) for at in some],
        "key": [groups.keys[at] for at in some],
        "value": finites(found.value),
        "confidence_interval": _intervals(found),
        "n_items": found.n_items.astype(np.int64).tolist(),
    }
    if groups.coverage is not None:
        fields["coverage"] = finites(groups.coverage[places])
    if isinstance(found, Standing):
        fields["panel_value"] = finites(found.panel_value)
        fields["gap"], fields["gap_interval"] = finites(found.gap.value), _intervals(found.gap)
    if judge:
        fields["status"] = [STATUSES[status] for status in judged.status[places]]
        fields["reasons"] = [judged.reasons(at) for at in some]
    entries = [dict(zip(fields, each, strict=True)) for each in zip(*fields.values(), strict=True)]
    return cast(list[Group], entries)


def _intervals(found: Estimates) -> list[list[float] | None]:
    ends = np.column_stack([found.lower, found.upper]) + 0.0
    defined = np.isfinite(ends).all(axis=1).tolist()
    return [pair if known else None for pair, known in zip(ends.tolist(), defined, strict=True)]
