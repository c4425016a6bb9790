"""What a result says about its groups."""

from collections.abc import Iterator

from kappa_expectations.gate.groups.judging import FAILED, UNPROVEN, Judged, worst_first
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, figure, joined, percent
from kappa_expectations.stats.panel import Standing

_MOST_NAMED = 3


def failed_groups(judged: Judged, rule: Rule) -> Iterator[Problem]:
    if failed := _with_status(judged, FAILED):
        message = f"{_share(judged, failed)} failed: {_examples(judged, failed, rule)}"
        yield Problem(Reason.GROUP_FAILED, message)
    if pools := judged.pools:
        for pool in _with_status(pools, FAILED):
            message = f"{pools.groups.name(pool)} fail together, {_outcome(pools, pool, rule)}"
            yield Problem(Reason.GROUP_FAILED, message)


def none_judged(judged: Judged, rule: Rule) -> Iterator[Problem]:
    if not judged.eligible.any() and not any(failed_groups(judged, rule)):
        yield Problem(
            Reason.GROUP_FAILED,
            f"no {judged.groups.noun} could be judged, as each is unanimous or "
            f"has fewer than min_items={rule.min_items} items",
        )


def unproven_groups(judged: Judged, rule: Rule) -> Iterator[str]:
    """A clause for the summary, which a pass has too."""
    if unproven := _with_status(judged, UNPROVEN):
        verb = "is" if len(unproven) == 1 else "are"
        yield (
            f"{_share(judged, unproven)} {verb} unproven, missing the threshold by what may be "
            f"noise: {_examples(judged, unproven, rule)}"
        )


def _with_status(judged: Judged, status: int) -> list[int]:
    """Worst first."""
    before, count = int((judged.status < status).sum()), int((judged.status == status).sum())
    return [group for _, group in worst_first([judged], before + count)[before:]] if count else []


def _share(judged: Judged, some: list[int]) -> str:
    return f"{len(some):,} of {counted(len(judged.status), judged.groups.noun)}"


def _examples(judged: Judged, some: list[int], rule: Rule) -> str:
    named = [f"{judged.groups.name(at)} {_outcome(judged, at, rule)}" for at in some[:_MOST_NAMED]]
    return joined(named, total=len(some))


def _outcome(judged: Judged, group: int, rule: Rule) -> str:
    groups, reasons = judged.groups, judged.reasons(group)
    if Reason.LOW_COVERAGE in reasons and groups.coverage is not None:
        return f"with {percent(groups.coverage[group])} coverage"
    estimates, thresholds, subject = groups.estimates, rule.thresholds, "at"
    if Reason.BEHIND_PANEL in reasons and isinstance(estimates, Standing):
        estimates, thresholds, subject = estimates.gap, [-rule.max_gap], "with a gap of"
    estimate = estimates[group]
    if estimate.value is None:
        return "undefined"
    outcome = f"{subject} {figure(estimate.value, thresholds)}"
    if rule.gate_on == "estimate" or (bound := rule.gated(estimate)) is None:
        return outcome
    return f"{outcome} ({rule.gate_on.replace('_', ' ')} {figure(bound, thresholds)})"
