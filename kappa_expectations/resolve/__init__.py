"""From an engine's counts to ratings: label rules, repeats and coverage, alike on every engine."""

from collections.abc import Sequence

from kappa_expectations.model.layouts import Join, Layout, Long, Wide
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.states import ItemTally, JoinTally, ScoreTally, State, Tally
from kappa_expectations.resolve.join import resolve_join
from kappa_expectations.resolve.long import resolve_long
from kappa_expectations.resolve.summed import resolve_sums
from kappa_expectations.resolve.wide import resolve_wide


def resolve(state: State, layout: Layout, policy: Policy, raters: Sequence[str] = ()) -> Rated:
    """For a part of a batch, `raters` are the whole's, so that it spells their names alike."""
    match state, layout:
        case Tally() as tally, Wide() as wide:
            return resolve_wide(tally, wide, policy)
        case ItemTally() as items, Long() as long:
            return resolve_long(items, long, policy, raters)
        case JoinTally() as keys, Join() as join:
            return resolve_join(keys, join, policy)
        case ScoreTally() as sums, _:
            return resolve_sums(sums, layout, policy)
    raise TypeError(f"{type(state).__name__} is not a count of a {type(layout).__name__} layout")
