"""Measure every segment, label, rater or pair of raters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.rated import Rated, Sample
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.wording import joined, quoted
from kappa_expectations.stats import regrouping
from kappa_expectations.stats.each_label import each_label
from kappa_expectations.stats.each_rater import by_rater, comparisons_by_rater
from kappa_expectations.stats.estimates import Estimates
from kappa_expectations.stats.statistic import Statistic


@dataclass(frozen=True)
class Groups:
    """The groups of one kind. Only segments have `total_items`, and so a coverage of their own.

    Raters share their items, so however many are pooled, they have only `shared_items`.
    """

    kind: str
    keys: Sequence[Any]
    sample: Sample
    statistic: Statistic
    total_items: Reals | None = None
    shared_items: float = np.inf

    @cached_property
    def estimates(self) -> Estimates:
        return self.statistic(self.sample)

    @cached_property
    def coverage(self) -> Reals | None:
        return None if self.total_items is None else self.estimates.n_items / self.total_items

    @property
    def noun(self) -> str:
        return self.kind.replace("_", " ")

    def name(self, group: int) -> str:
        key = self.keys[group]
        if self.kind == "segment":
            cells = [f"{name}={'null' if at is None else quoted(at)}" for name, at in key.items()]
            return ", ".join(cells)
        return joined([quoted(part) for part in (key if self.kind == "rater_pair" else [key])])


def measure_groups(rated: Rated, kinds: Sequence[str], statistic: Statistic) -> Iterator[Groups]:
    if segments := rated.segments:
        yield Groups("segment", segments.keys, segments.sample, statistic, segments.total_items)
    for kind in kinds:
        assert isinstance(rated.sample, Ratings)
        if kind == "label":
            yield Groups(kind, *each_label(rated.sample, rated.scale.labels, statistic))
            continue
        ratings = rated.sample.compressed(keep_raters=True)
        if kind == "rater":
            limits.COMPARISONS.enforce(comparisons_by_rater(ratings))
            sample = by_rater(ratings)
            yield Groups(kind, rated.raters, sample, statistic, shared_items=rated.n_items)
        else:
            sample, pairs = regrouping.by_rater_pair(ratings)
            names = [[rated.raters[first], rated.raters[second]] for first, second in pairs]
            yield Groups(kind, names, sample, statistic, shared_items=rated.n_items)
