"""Tell raters apart, where a column names them. One name spelled two ways is one rater."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, sum_by
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.states import ItemTally
from kappa_expectations.resolve.segments import distinct_values


def rater_ids(tally: ItemTally, column: str) -> tuple[Ints, list[str]]:
    """Each row's index into the names. A row with no rater gets the index after the last."""
    codes, values = distinct_values(column, tally.rater)
    limits.RATERS.enforce(len(values))
    names = [str(value) for value in values if value is not None]
    identities = list(map(rater_identity, names)) if str in set(map(type, values)) else names
    if identities is names or len(set(identities)) == len(names):
        return codes, names
    # A rater goes by the spelling on most of their rows.
    copies = 1 if tally.copies is None else tally.copies
    rows = sum_by(codes, tally.items[tally.unit] * copies, len(values))[: len(names)]
    usual: dict[str, int] = {}
    for at in np.argsort(-rows, kind="stable").tolist():
        usual.setdefault(identities[at], at)
    kept, ids = np.unique([*map(usual.__getitem__, identities), len(names)], return_inverse=True)
    return ids[codes], [names[at] for at in kept[:-1].tolist()]


def for_raters(policy: Policy, raters: list[str]) -> Policy:
    """With the raters that label_map names spelled as they are here."""
    if not any(rater for rater, _, _ in policy.renames):
        return policy
    usual = {rater_identity(name): name for name in raters}
    renames = [
        (rater and usual.get(rater_identity(rater), rater), old, new)
        for rater, old, new in policy.renames
    ]
    return replace(policy, renames=renames)
