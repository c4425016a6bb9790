"""Whether a candidate, such as a model or a new vendor, can stand in for the other raters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kappa_expectations.diagnosis.panel import PanelView, departures, members
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.arrays import Ints
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.result.candidate import Candidate
from kappa_expectations.model.wording import counted, figure, listed, percent, quoted
from kappa_expectations.stats.distances import Distance
from kappa_expectations.stats.estimates import Estimates, finite
from kappa_expectations.stats.panel import AgainstPanel, Standing
from kappa_expectations.stats.trios import LEAST_SHARED_ITEMS, Trios

_MOST_MEMBERS = 100
_MOST_DEPARTURES = 20
# Gaps that fall at random are this many standard errors apart in under one batch in a thousand.
_BEYOND_NOISE = 3.3


@dataclass(frozen=True)
class Candidacy:
    """`whole` is the batch with the items that the candidate cannot be compared on."""

    name: str
    whole: Rated

    @cached_property
    def estimator(self) -> AgainstPanel:
        candidate = self.whole.raters.index(self.name)
        pairs = Trios.of(self._patterns, candidate).usable_pairs(self._patterns.weight)
        return AgainstPanel(candidate, pairs)

    @cached_property
    def compared(self) -> Rated:
        """Only the items that the candidate and a pair of the panel rated. The rest are gaps."""
        whole = self.whole
        if whole.problems or not whole.n_items:
            return whole
        if obstacle := self._obstacle():
            return replace(whole, problems=[obstacle])
        sample, units = self._narrowed(whole.sample)
        n_items = int(sample.weight.sum())
        missing = whole.left_out["missing_label"] + whole.n_items - n_items
        hint = f"an item needs {quoted(self.name)} and two of the panel"
        segments = whole.segments
        return replace(
            whole,
            sample=sample,
            source_units=whole.source_units[units],
            n_items=n_items,
            left_out=whole.left_out | {"missing_label": missing},
            segments=segments and replace(segments, sample=self._narrowed(segments.sample)[0]),
            hints=[*whole.hints, hint],
        )

    def result(self, found: Estimates, distance: Distance, rule: Rule | None) -> Candidate:
        assert isinstance(found, Standing)
        ratings, own, gap = self._narrowed(self._patterns)[0], found[0], found.gap[0]
        view = PanelView.of(ratings, self.estimator.candidate)
        panel = members(self.estimator.tables(ratings, distance), ratings, self.whole.raters)
        return Candidate(
            name=self.name,
            value=own.value,
            confidence_interval=own.interval,
            panel_value=finite(found.panel_value[0]),
            gap=gap.value,
            gap_interval=gap.interval,
            gap_standard_error=gap.standard_error,
            max_gap=rule.max_gap if rule else None,
            panel=panel[:_MOST_MEMBERS],
            n_panel=len(panel),
            united_items=int(ratings.weight @ view.united),
            departed_items=int(ratings.weight @ (view.united & (view.own != view.theirs))),
            departures=departures(ratings, view, self.whole.scale.labels, _MOST_DEPARTURES),
        )

    def abstention(self, rule: Rule) -> Iterator[Problem]:
        """Skipping the hard items is no way to match a panel that had to answer them."""
        ratings = self._patterns
        view = PanelView.of(ratings, self.estimator.candidate)
        hard, easy = ratings.weight * view.split, ratings.weight * view.united
        n_hard, n_easy = hard.sum(), easy.sum()
        skipped_hard, skipped_easy = hard @ (view.own < 0), easy @ (view.own < 0)
        if not n_hard or not n_easy or (n_hard - skipped_hard) / n_hard >= rule.min_coverage:
            return
        # The arcsine gives a share one variance, however small the share is.
        apart = math.asin((skipped_hard / n_hard) ** 0.5) - math.asin(
            (skipped_easy / n_easy) ** 0.5
        )
        if 2 * apart > _BEYOND_NOISE * math.sqrt(1 / n_hard + 1 / n_easy):
            yield Problem(
                Reason.LOW_COVERAGE,
                f"{quoted(self.name)} skips {percent(skipped_hard / n_hard)} of the "
                f"{counted(n_hard, 'item')} on which the panel is split, and only "
                f"{percent(skipped_easy / n_easy)} of the rest; min_coverage={rule.min_coverage:g} "
                "holds for the hard items too",
            )

    @cached_property
    def _patterns(self) -> Ratings:
        assert isinstance(self.whole.sample, Ratings)
        return self.whole.sample.compressed(keep_raters=True)

    def _obstacle(self) -> Problem | None:
        if self.name not in self.whole.raters:
            return Problem(
                Reason.MISSING_COLUMN,
                f"the candidate {quoted(self.name)} rated nothing that another rater did; "
                f"the raters are {listed(self.whole.raters)}",
            )
        if not len(self.estimator.pairs):
            return Problem(
                Reason.TOO_FEW_ITEMS,
                f"no two other raters share {LEAST_SHARED_ITEMS} items with {quoted(self.name)} "
                "and use more than one label on them, so there is no panel to compare it with",
            )
        return None

    def _narrowed(self, ratings: object) -> tuple[Ratings, Ints]:
        assert isinstance(ratings, Ratings)
        trios = Trios.of(ratings, self.estimator.candidate).of_pairs(self.estimator.pairs)
        units = np.bincount(trios.unit).nonzero()[0]
        return ratings.take(units), units


def beside_panel(found: Candidate) -> str:
    """A clause for the summary."""
    if found.gap is None or found.panel_value is None or found.gap_interval is None:
        return "the gap to the panel is undefined"
    lower, upper = (figure(end, -(found.max_gap or 0)) for end in found.gap_interval)
    return (
        f"the panel's own is {figure(found.panel_value)}, so the gap is {figure(found.gap)} "
        f"(interval {lower} to {upper})"
    )


def behind_panel(found: Candidate, rule: Rule) -> Iterator[Problem]:
    name, limit = quoted(found.name), f"max_gap={rule.max_gap:g}"
    lower, upper = found.gap_interval or (-math.inf, math.inf)
    if upper < -rule.max_gap:
        message = f"{name} is behind the panel by more than {limit}{_commonest_departure(found)}"
    elif lower <= -rule.max_gap:
        message = f"these items do not prove that {name} is within {limit} of the panel"
        close = found.gap is not None and found.gap > -rule.max_gap
        message += ", though more might" if close else _commonest_departure(found)
    elif not found.confidence_interval or found.confidence_interval[0] <= 0:
        message = f"{name} is not proven to agree with the panel beyond chance"
    else:
        return
    yield Problem(Reason.BEHIND_PANEL, message)


def _commonest_departure(found: Candidate) -> str:
    if not found.departures:
        return ""
    top = found.departures[0]
    return (
        f": it departs from a united panel on {found.departed_items:,} of "
        f"{counted(found.united_items, 'item')}, most often with {quoted(top.candidate_label)} "
        f"for {quoted(top.panel_label)}"
    )
