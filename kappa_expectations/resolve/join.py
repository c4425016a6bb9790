"""Ratings from feeds joined on a key, with every key that did not pair up accounted for."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Bools
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.states import JoinTally
from kappa_expectations.model.wording import counted, listed
from kappa_expectations.resolve.drawing import weighs_something
from kappa_expectations.resolve.repeats import first_key, remedy
from kappa_expectations.resolve.wide import Rows, rate_rows


def resolve_join(tally: JoinTally, layout: Join, policy: Policy) -> Rated:
    held, repeats = np.array(tally.feed_rows) > 0, np.array(tally.feed_rows) > 1
    repeated, matched = np.logical_or.reduce(repeats), held.sum(axis=0, dtype=np.int16) > 1
    tally = replace(tally, keys=tally.keys * (repeated | weighs_something(tally.traits, layout)))
    alone = ~tally.null_key & ~repeated & ~matched
    # Which row's label stands for a key that repeats is up to the engine, so none does.
    labels = [
        label.take(np.where(own, -1, np.arange(len(own)))) if own.any() else label
        for label, own in zip(tally.labels, repeats, strict=True)
    ]
    columns, items = dict(zip(layout.raters, labels, strict=True)), tally.keys.astype(float)
    keyed = items * ~tally.null_key
    in_segments = (matched & ~repeated) | held[list(tally.has_traits)].any(axis=0)
    rows = Rows(columns, tally.traits, items, keyed, keyed * ~repeated, in_segments)
    rated = rate_rows(rows, layout, policy)

    def n_keys(where: Bools) -> int:
        return int(tally.keys[where].sum())

    left_out = {"missing_label": rated.left_out["missing_label"] - n_keys(alone)}
    if len(held) == 2:
        left_out |= {"only_in_batch": n_keys(alone & held[0])}
        left_out |= {"only_in_other": n_keys(alone & held[1])}
    else:
        left_out |= {"only_in_one_feed": n_keys(alone)}
    left_out |= {"null_key": n_keys(tally.null_key), "duplicates": n_keys(repeated)}
    problems = [
        _repeated_keys(tally, where & (tally.keys > 0), layout.place(at), policy)
        for at, where in enumerate(repeats)
        if n_keys(where) and policy.on_duplicates != "drop"
    ]
    presence = replace(
        rated.presence,
        listed=np.array([n_keys(own & ~tally.null_key) for own in held]),
        rated=rated.presence.rated + list(map(n_keys, repeats)),
    )
    return replace(
        rated,
        left_out=left_out,
        presence=presence,
        problems=[*problems, *rated.problems],
        hints=_loose_keys(tally, layout),
    )


def _loose_keys(tally: JoinTally, layout: Join) -> list[str]:
    if (tally.loose_matches or 0) <= tally.matches or not tally.few_keys_match:
        return []
    return [
        f"{counted(tally.matches, 'key')} matched, but {tally.loose_matches:,} would if letter "
        f"case and leading zeros were ignored, so spell {listed(layout.feeds[0].keys)} the same "
        f"way in {'both feeds' if len(layout.feeds) == 2 else 'every feed'}"
    ]


def _repeated_keys(tally: JoinTally, where: Bools, side: str, policy: Policy) -> Problem:
    example = first_key(tally.ids, where.nonzero()[0])[1]
    keys = counted(tally.keys[where].sum(), "key")
    return Problem(
        Reason.DUPLICATE_KEYS, f"{side} repeats {keys}, such as {example}; {remedy(policy)}"
    )
