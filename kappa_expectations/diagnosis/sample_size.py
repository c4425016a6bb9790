"""Whether there are enough items to tell which side of the threshold agreement is on."""

import math

from kappa_expectations.diagnosis.evidence import Evidence, Findings, Goal
from kappa_expectations.model.wording import counted, figure, percent, sentence
from kappa_expectations.stats.estimates import Estimate
from kappa_expectations.stats.planning import MOST_ITEMS, Plan
from kappa_expectations.stats.statistic import Statistic

# This runs in ordinary results, so it simulates little, and only where patterns are few.
_CELLS = 10_000
_MOST_PATTERNS_SIMULATED = 30
_MOST_PATTERNS_MEASURED_AGAIN = 2000


def too_few_to_tell(evidence: Evidence, goal: Goal) -> Findings:
    return unsettled(evidence.estimate, evidence.statistic, goal, evidence)


def unsettled(
    estimate: Estimate, statistic: Statistic, goal: Goal, evidence: Evidence | None = None
) -> Findings:
    """Scores may come as sums, with no `evidence`, so for them only the estimate is used."""
    value, _, lower, upper, *_ = estimate
    threshold = goal.min_value
    if value is None or lower is None or upper is None or threshold is None:
        return
    if estimate.unanimous or not lower < threshold < upper:
        return
    plan = Plan(statistic, threshold)
    items = (
        _resampling(evidence, plan) if evidence and evidence.labels else plan.extrapolated(estimate)
    )
    needed, advice = None, "the value is too close to it for any practical number to settle"
    if (items := max(items, estimate.n_items + 1)) <= MOST_ITEMS:
        step = 10 ** max(int(math.log10(items)) - 1, 0)
        needed = math.ceil(items / step) * step
        advice = (
            f"about {needed:,} would settle it {percent(plan.power)} of the time, "
            f"if the true value is {figure(value)}"
        )
    yield {
        "message": sentence(
            f"with {counted(estimate.n_items, 'item')} the interval, {figure(lower, threshold)} to "
            f"{figure(upper, threshold)}, lies on both sides of {threshold}; {advice}"
        ),
        "items_needed": needed,
    }


def _resampling(evidence: Evidence, plan: Plan) -> float:
    keep_raters = evidence.statistic.coefficient.tells_raters_apart
    pilot = evidence.ratings.compressed(keep_raters=keep_raters)
    n_patterns = len(pilot.size)
    if evidence.is_clustered or n_patterns > _MOST_PATTERNS_MEASURED_AGAIN:
        return plan.extrapolated(evidence.estimate)
    # Units that could not be merged come in the engine's order, on which the draws would depend.
    if pilot is evidence.ratings or n_patterns > _MOST_PATTERNS_SIMULATED:
        return plan.approximate(pilot)
    return plan.simulated(pilot, _CELLS // n_patterns)
