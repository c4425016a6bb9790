"""Which groups fail. Among many, some look bad by luck, so a failure needs proof."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kappa_expectations.gate.groups.measuring import Groups
from kappa_expectations.gate.groups.pools import Pools, pooled
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.arrays import Bools, Ints, Reals
from kappa_expectations.model.reasons import Reason
from kappa_expectations.stats.estimates import TINY, Estimates
from kappa_expectations.stats.panel import Standing

STATUSES = ("failed", "unproven", "passed", "not_judged")
FAILED, UNPROVEN, PASSED, NOT_JUDGED = range(4)

_FEW_GROUPS = 10
# A group this far on the good side of a threshold is comfortably good.
_HEADROOM = 0.1


@dataclass(frozen=True)
class Judged:
    """`eligible` groups have enough items and some variety. `pools` are of the smaller groups."""

    groups: Groups
    status: Ints
    causes: dict[str, Bools]
    eligible: Bools
    pools: "Judged | None" = None

    def reasons(self, group: int) -> list[str]:
        return [cause for cause, applies in self.causes.items() if applies[group]]


class _Threshold(NamedTuple):
    """`side` is 1 for a minimum, and -1 for a maximum."""

    reason: Reason
    estimates: Estimates
    rule: Rule
    side: int
    headroom: float

    def is_missed_by(self, figures: Reals) -> Bools:
        return np.asarray((self.rule.is_below if self.side > 0 else self.rule.is_above)(figures))

    @property
    def demands_proof(self) -> bool:
        return self.rule.gate_on == ("lower_bound" if self.side > 0 else "upper_bound")

    def failures(self, held: Bools, suspects: Bools, n_groups: int) -> Bools:
        """`held` groups meet the threshold as a batch does. Other suspects must be proven bad."""
        failed = np.zeros(len(held), bool)
        failed[held] = self.is_missed_by(self.rule.gated(self.estimates.take(held.nonzero()[0])))
        tried = (suspects & ~held).nonzero()[0]
        adjusted = self.estimates.take(tried).among(n_groups)
        at_best = adjusted.upper if self.side > 0 else adjusted.lower
        lenient = self.rule.gate_on != "estimate" and not self.demands_proof
        failed[tried] = self.is_missed_by(at_best - (0 if lenient else self.side * self.headroom))
        return failed


def _thresholds(estimates: Estimates, rule: Rule) -> Iterator[_Threshold]:
    if rule.min_value is not None:
        headroom = min(_HEADROOM, (1 - rule.min_value) / 2)
        yield _Threshold(Reason.BELOW_MIN, estimates, rule, 1, headroom)
    if rule.max_value is not None:
        yield _Threshold(Reason.ABOVE_MAX, estimates, rule, -1, _HEADROOM)
    if isinstance(estimates, Standing):
        on_gap = Rule(min_value=-rule.max_gap, gate_on=rule.gate_on)
        yield _Threshold(
            Reason.BEHIND_PANEL, estimates.gap, on_gap, 1, min(_HEADROOM, rule.max_gap)
        )


def judge_groups(groups: Groups, rule: Rule) -> Judged:
    n_groups = max(int(_varied(groups.estimates).sum()), 1)
    few = n_groups <= _FEW_GROUPS or rule.group_rule == "each"
    enough = groups.estimates.n_items >= rule.min_items
    pools = None
    if any(_thresholds(groups.estimates, rule)) and (merged := pooled(groups, ~(enough & few))):
        pools = _judge(merged, rule, n_groups, np.ones(len(merged.keys), bool), few)
    return replace(_judge(groups, rule, n_groups, enough, few), pools=pools)


def _varied(estimates: Estimates) -> Bools:
    return np.asarray((estimates.n_items > 0) & ~estimates.unanimous)


def _judge(groups: Groups, rule: Rule, n_groups: int, enough: Bools, few: bool) -> Judged:
    estimates, varied = groups.estimates, _varied(groups.estimates)
    eligible, undefined = varied & enough, varied & np.isnan(estimates.value)
    coverage = np.ones(len(varied)) if groups.coverage is None else groups.coverage
    # A pool is there to prove a fault, and is never asked to prove itself.
    answerable = eligible & (not isinstance(groups, Pools))
    no_excuse = answerable & (few or rule.gate_on == "lower_bound")
    failures = {
        Reason.LOW_COVERAGE: coverage < rule.min_coverage,
        Reason.UNDEFINED: undefined & (no_excuse | (estimates.n_items >= TINY)),
    }
    doubts = {Reason.UNDEFINED: undefined & eligible}
    for threshold in _thresholds(estimates, rule):
        # One item has no spread, so its coefficient says nothing.
        telling = eligible | (varied & (estimates.n_items > 1))
        doubts[threshold.reason] = telling & threshold.is_missed_by(threshold.estimates.value)
        held = answerable & (few or threshold.demands_proof)
        failures[threshold.reason] = threshold.failures(held, doubts[threshold.reason], n_groups)
    failed, doubted = (np.logical_or.reduce(list(each.values())) for each in (failures, doubts))
    causes = {
        reason.value: np.where(failed, applies, doubts.get(reason, False))
        for reason, applies in failures.items()
    }
    causes[Reason.TOO_FEW_ITEMS.value] = ~enough & ~failed
    causes["unanimous"] = estimates.unanimous & (estimates.n_items > 0) & ~failed
    status = np.select([failed, doubted, eligible], [FAILED, UNPROVEN, PASSED], NOT_JUDGED)
    return Judged(groups, status, causes, eligible)


def worst_first(all_judged: Sequence[Judged], most: int | None) -> list[tuple[Judged, int]]:
    """In the order of `STATUSES`, and by value within each."""
    status = np.concatenate([judged.status for judged in all_judged])
    value = np.concatenate([judged.groups.estimates.value for judged in all_judged])
    kind = np.concatenate([np.full(len(judged.status), at) for at, judged in enumerate(all_judged)])
    group = np.concatenate([np.arange(len(judged.status)) for judged in all_judged])
    # Rounding keeps equal values in key order, whichever engine summed them.
    order = np.lexsort([np.nan_to_num(value.round(12), nan=-np.inf), status])[:most]
    places = zip(kind[order].tolist(), group[order].tolist(), strict=True)
    return [(all_judged[own], at) for own, at in places]
