"""Add up the states of parts of the data. No key or item may be in two parts."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from kappa_expectations.engines.memory.condensing import condensed
from kappa_expectations.engines.memory.stacking import stacked
from kappa_expectations.engines.memory.summing import summed_if_many
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Layout, Wide
from kappa_expectations.model.states import ScoreTally, State

_FEWEST_WORTH_MERGING = 50_000

S = TypeVar("S", bound=State)


def sum_states(parts: Iterable[S], layout: Layout) -> S:
    """The state of the whole. There must be at least one part."""
    return _merged_as_they_come(parts, lambda held: _merged(held, layout))


def add_up(parts: Callable[[], Iterable[State]], layout: Layout) -> State:
    """`sum_states`, with many scores summed. If the sums will not do, the parts are read again."""
    if isinstance(layout, Wide) and layout.may_sum:

        def merge(held: Sequence[State]) -> State:
            return _merged(summed_if_many(held, layout), layout)

        state = _merged_as_they_come(parts(), merge)
        if not isinstance(state, ScoreTally) or state.suffices:
            return state
    return sum_states(parts(), layout)


def _merged_as_they_come(parts: Iterable[S], merge: Callable[[Sequence[S]], S]) -> S:
    """Parts wait until they rival the total in size, so that the work stays linear."""
    held: list[S] = []
    total = waiting = 0
    for part in parts:
        if waiting > max(total // 2, _FEWEST_WORTH_MERGING):
            held = [merge(held)]
            total, waiting = held[0].size, 0
        held.append(part)
        waiting += part.size
    return merge(held)


def _merged(parts: Sequence[S], layout: Layout) -> S:
    if len(parts) == 1:
        return parts[0]
    whole = condensed(stacked(parts, layout))
    limits.PATTERNS.enforce(whole.size)
    return whole
