"""Tell raters apart, where a column names them. One name spelled two ways is one rater."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, sum_by
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.states import ItemTally
from kappa_expectations.resolve.segments import distinct_values


def rater_ids(tally: ItemTally, column: str, known: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each row's index into the names. A row with no rater gets the index after the last.

    A rater goes by the `known` spelling, or else by the one on most of their rows.
    """
    codes, values = distinct_values(column, tally.rater)
    limits.RATERS.enforce(len(values))
    names = [str(value) for value in values if value is not None]
    if str not in set(map(type, values)):
        return codes, names
    identities, usual = list(map(rater_identity, names)), _by_identity(known)
    if len(set(identities)) < len(names):
        copies = 1 if tally.copies is None else tally.copies
        rows = sum_by(codes, tally.items[tally.unit] * copies, len(values))[: len(names)]
        most_used: dict[str, int] = {}
        for at in np.argsort(-rows, kind="stable").tolist():
            most_used.setdefault(identities[at], at)
        kept, ids = np.unique(
            [*(most_used[each] for each in identities), len(names)], return_inverse=True
        )
        codes, names = ids[codes], [names[at] for at in kept[:-1].tolist()]
    return codes, [usual.get(rater_identity(name), name) for name in names] if usual else names


def _by_identity(names: Sequence[str]) -> dict[str, str]:
    return {rater_identity(name): name for name in names}


def for_raters(policy: Policy, raters: list[str]) -> Policy:
    """With the raters that label_map names spelled as they are here."""
    if not any(rater for rater, _, _ in policy.renames):
        return policy
    usual = _by_identity(raters)
    renames = [
        (rater and usual.get(rater_identity(rater), rater), old, new)
        for rater, old, new in policy.renames
    ]
    return replace(policy, renames=renames)
