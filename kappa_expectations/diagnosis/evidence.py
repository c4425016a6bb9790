"""The tables and estimates that findings and result details draw on, each computed once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from kappa_expectations.model.compound import compounds
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.result.spans import SpanFigures
from kappa_expectations.model.values import Label
from kappa_expectations.model.wording import quoted
from kappa_expectations.stats import regrouping
from kappa_expectations.stats.each_label import span_figures
from kappa_expectations.stats.each_rater import by_rater, comparisons_by_rater, summed_by_rater
from kappa_expectations.stats.estimates import Estimate, Estimates
from kappa_expectations.stats.panel import AgainstPanel
from kappa_expectations.stats.statistic import Statistic
from kappa_expectations.stats.table import Table

Findings: TypeAlias = Iterator[dict[str, Any]]

# With no threshold to miss, disagreement is explained below this value.
WORTH_EXPLAINING = 0.6
MOST_LISTED = 20
# Explanations are extras, so they are left out where they would dwarf the cost of the verdict.
_MOST_COMPARISONS = 10_000_000
_MOST_COMPARISONS_A_RATING = 10
_MOST_RATERS_IN_DETAIL = 25


class Goal(NamedTuple):
    """`missed` says whether the gate failed for poor agreement, and is None with no gate."""

    min_value: float | None
    missed: bool | None

    def is_missed(self, estimate: Estimate) -> bool:
        if self.missed is None:
            return estimate.value is not None and estimate.value < WORTH_EXPLAINING
        return self.missed


class Comparison(NamedTuple):
    """One rater's labels, down the rows, against another's or all the others'."""

    rater: str
    against: str
    table: Table


@dataclass(frozen=True)
class Evidence:
    """`ratings` leave out any clusters, which would multiply the cost of every table."""

    ratings: Ratings
    raters: Sequence[str]
    labels: Sequence[Label]
    statistic: Statistic
    estimate: Estimate
    reference: str | None
    is_cohen: bool
    is_clustered: bool = False

    @property
    def has_candidate(self) -> bool:
        return isinstance(self.statistic.estimator, AgainstPanel)

    @cached_property
    def pairwise(self) -> Statistic:
        """For two raters at a time, of whom neither is the candidate of a panel."""
        estimator = self.statistic.coefficient.estimator
        return (
            replace(self.statistic, estimator=estimator) if self.has_candidate else self.statistic
        )

    @cached_property
    def comparisons(self) -> list[Comparison]:
        if not self.labels:
            return []
        if self.ratings.n_raters == 2:
            (first, second), table = self.raters, Table.of(self.ratings)
            flipped = replace(table, first=table.second, second=table.first)
            return [
                Comparison(first, quoted(second), table),
                Comparison(second, quoted(first), flipped),
            ]
        if self._against_others is None or len(self.raters) > _MOST_RATERS_IN_DETAIL:
            return []
        return [
            Comparison(name, "the other raters", Table.of(self._against_others, at))
            for at, name in enumerate(self.raters)
        ]

    @cached_property
    def overall(self) -> Table | None:
        """Any reference or candidate against the others, else every pair of ratings."""
        if not self.labels:
            return None
        estimator = self.statistic.estimator
        at = estimator.candidate if isinstance(estimator, AgainstPanel) else None
        at = at if self.reference is None else self.raters.index(self.reference)
        if self.ratings.n_raters == 2:
            return self.comparisons[at or 0].table
        if at is not None:
            return Table.of(self._against_others, at) if self._against_others else None
        pooled = self.ratings.compressed(keep_raters=False)
        if not _is_affordable(pooled):
            return None
        # Sharing an item among its ratings makes the table count items.
        pooled = replace(pooled, weight=pooled.weight / pooled.size, n_raters=1)
        return Table.of(by_rater(replace(pooled, rater=np.zeros_like(pooled.rater))))

    @cached_property
    def spans(self) -> SpanFigures | None:
        return span_figures(self.ratings, self.labels, self.statistic)

    @cached_property
    def max_kappa(self) -> float | None:
        if not self.is_cohen or self.has_candidate or self.estimate.value is None:
            return None
        if compounds(self.labels):
            return None
        return self.comparisons[0].table.weighted.max_kappa(self.statistic.distance)

    @cached_property
    def each_rater(self) -> Estimates | None:
        ratings = self.ratings
        if ratings.n_labels is not None or ratings.sampling is not None:
            return self.pairwise(self._against_others) if self._against_others else None
        if len(self.raters) < 3 or not _is_affordable(ratings):
            return None
        is_icc = self.statistic.coefficient.distance_from == "scores"
        return self.pairwise(summed_by_rater(ratings, complete_items=is_icc))

    def worst_raters(self, most: int) -> list[tuple[str, Estimate]]:
        if self.each_rater is None:
            return []
        worst = np.argsort(self.each_rater.value.round(12), kind="stable")[:most]
        names = [self.raters[at] for at in worst.tolist()]
        return list(zip(names, self._shown(self.each_rater).each(worst), strict=True))

    @cached_property
    def rater_pairs(self) -> list[tuple[list[str], Estimate]]:
        size = self.ratings.size
        if not 2 < len(self.raters) <= _MOST_RATERS_IN_DETAIL or size @ size > _MOST_COMPARISONS:
            return []
        sample, pairs = regrouping.by_rater_pair(self.ratings)
        names = [[self.raters[first], self.raters[second]] for first, second in pairs]
        estimates = self._shown(self.pairwise(sample)).each(np.arange(len(pairs)))
        return list(zip(names, estimates, strict=True))

    def _shown(self, estimates: Estimates) -> Estimates:
        """An interval that ignores the clusters would claim too much."""
        return replace(estimates, bounds=None) if self.is_clustered else estimates

    @cached_property
    def _against_others(self) -> Ratings | None:
        if len(self.raters) < 3 or not _is_affordable(self.ratings):
            return None
        return by_rater(self.ratings)


def _is_affordable(ratings: Ratings) -> bool:
    """More items of the same shape stay affordable, so that size alone hides no explanation."""
    if min(ratings.n_labels or np.inf, ratings.size.max()) <= _MOST_COMPARISONS_A_RATING:
        return True
    most = max(_MOST_COMPARISONS, _MOST_COMPARISONS_A_RATING * len(ratings.label))
    return comparisons_by_rater(ratings) <= most
