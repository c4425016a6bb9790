"""Merge groups of like size, which may prove together what none of them can alone."""

from dataclasses import dataclass, replace

import numpy as np

from kappa_expectations.gate.groups.measuring import Groups
from kappa_expectations.model.arrays import Bools, Reals
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.estimates import entries

# Where each pool's sizes begin. Every label is measured on all the items, so its size is its use.
_ITEMS = np.array([1, 4, 16, 64, 256, 1024])
_RATINGS_OF_A_LABEL = np.array([1, 64])


@dataclass(frozen=True)
class Pools(Groups):
    """A key holds the number of groups in the pool, and the range of sizes that it takes."""

    def name(self, group: int) -> str:
        n_groups, smallest, largest = self.keys[group].values()
        things = "ratings" if self.kind == "label" else "items"
        return f"the {n_groups:,} {self.noun}s of {smallest:,} to {largest:,} {things}"


def pooled(groups: Groups, members: Bools) -> Pools | None:
    """Members are chosen by size alone: leaving out the good or the bad would bias the rest."""
    edges = _RATINGS_OF_A_LABEL if groups.kind == "label" else _ITEMS
    n_pools = len(edges) - 1
    band = np.searchsorted(edges, _sizes(groups), side="right") - 1
    # Groups that belong in no pool gather in one more, which is dropped.
    band[~members | (band < 0)] = n_pools
    counts = np.bincount(band, minlength=n_pools + 1)
    bands = (counts[:n_pools] >= 2).nonzero()[0]
    if not len(bands):
        return None
    pool = np.where(np.isin(band, bands), np.searchsorted(bands, band), len(bands))
    sample = groups.sample
    if isinstance(sample, Ratings):
        sample = replace(sample, group=pool[sample.group], n_groups=len(bands) + 1)
        sample = sample.compressed(keep_raters=groups.statistic.coefficient.tells_raters_apart)
        sample = replace(sample.take((sample.group < len(bands)).nonzero()[0]), n_groups=len(bands))
        share = np.minimum(groups.shared_items / sample.items, 1)
        sample = replace(sample, weight=sample.weight * share[sample.group])
    else:
        sample = entries(sample.merged(pool, len(bands) + 1), np.arange(len(bands)))
    keys = [
        {"n_groups": int(counts[at]), "smallest": int(edges[at]), "largest": int(edges[at + 1]) - 1}
        for at in bands
    ]
    return Pools(groups.kind, keys, sample, groups.statistic)


def _sizes(groups: Groups) -> Reals:
    if groups.kind != "label":
        return groups.estimates.n_items
    assert isinstance(groups.sample, Ratings)
    return groups.sample.by_group(groups.sample.weight * groups.sample.by_unit(groups.sample.label))
