"""Raters who are not there, or not for one label. The others' agreement would hide that."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.rated import Others, Rated
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.wording import counted, joined, listed, percent, quoted

_HALF, _NEARLY_FULL = 0.5, 0.9
# The least share asked of every rater, by the share that two raters reach.
_ASKED_BESIDE = {_NEARLY_FULL: _HALF, 0.75: 0.05, 0: 0}
# A visitor to a crowd may skip the few items that they are shown.
_FEWEST_BLANK_ROWS, _LEAST_BLANK_SHARE = 10, 0.1
_FEWEST_SKIPPED, _CHANCE = 5, 1e-4


def absences(rated: Rated, check: Check, rule: Rule) -> Iterator[Problem]:
    for message in (*_absent(rated, check, rule), *_thin(rated, check, rule)):
        yield Problem(Reason.LOW_COVERAGE, message)
    least = min(_HALF, 1 if rule.min_rater_coverage is None else rule.min_rater_coverage)
    for name, others in rated.presence.others.items():
        if skipped := _skipped_labels(others, least):
            share = others.missed[skipped].sum() / (others.missed + others.rated)[skipped].sum()
            yield Problem(
                Reason.LOW_COVERAGE,
                f"{quoted(name)} gives no label to {percent(share)} of the items that another "
                f"calls {listed([rated.presence.labels[at] for at in skipped])}, so that label is "
                "not checked; fill those in, or name it in missing_values if it is no answer",
            )


def _absent(rated: Rated, check: Check, rule: Rule) -> Iterator[str]:
    presence, compared = rated.presence, set(rated.raters)
    if isinstance(check.layout, Long):
        known = {rater_identity(name) for name in compared}
        if absent := [name for name in rule.raters or () if rater_identity(name) not in known]:
            yield f"no rating by {listed(absent)} can be compared, only by {listed(rated.raters)}"
        many = max(_FEWEST_BLANK_ROWS, _LEAST_BLANK_SHARE * rated.total_items)
        is_blank = (presence.rated == 0) & (presence.listed >= min(many, _HALF * rated.total_items))
        if blank := [presence.raters[at] for at in is_blank.nonzero()[0]]:
            yield f"every row of {listed(blank)} is blank; fill those rows or leave them out"
    elif silent := [name for name in check.layout.raters if name not in compared]:
        place = "feed" if "feeds" in check.inputs else "column"
        yield f"no rating in {place} {listed(silent)} can be compared; fill it or leave it out"


def _thin(rated: Rated, check: Check, rule: Rule) -> Iterator[str]:
    presence, least = rated.presence, rule.min_rater_coverage
    share = presence.rated / rated.total_items
    held = np.ones(len(share), bool)
    if isinstance(check.layout, Long) and (rule.raters or least is None):
        # With rows for most items, a rater stands where a column would.
        held = (presence.listed >= _HALF * rated.total_items) & (least is None)
        if wanted := {rater_identity(name) for name in rule.raters or ()}:
            held |= [rater_identity(name) in wanted for name in presence.raters]
    if least is None and "feeds" in check.inputs:
        least = rule.min_coverage
    elif least is None:
        second = np.sort(share)[-2]
        least = next(asked for reached, asked in _ASKED_BESIDE.items() if second >= reached)
    thin = (held & (share > 0) & (share < least)).nonzero()[0]
    if len(thin):
        worst = thin[np.argsort(share[thin], kind="stable")[:5]].tolist()
        each = [f"{quoted(presence.raters[at])} rated {presence.rated[at]:,.0f}" for at in worst]
        yield (
            f"of {counted(rated.total_items, 'item')}, {joined(each, total=len(thin))}, under "
            f"min_rater_coverage={least:g}; check the source, or lower that if it is by design"
        )


def _skipped_labels(others: Others, least: float) -> list[int]:
    """The labels on which a rater is mostly absent, far beyond their gaps on the rest."""
    missed, given = others.missed, others.missed + others.rated
    suspects = ((missed >= _FEWEST_SKIPPED) & (missed > (1 - least) * given)).nonzero()[0]
    skipped, seen = missed[suspects].round().astype(int), given[suspects].round().astype(int)
    elsewhere = given.sum() - seen.sum()
    if missed.sum() - skipped.sum() >= (1 - _NEARLY_FULL) * elsewhere:
        return []
    by_chance = bdtrc(skipped - 1, seen, missed.sum() / given.sum())
    return list(suspects[by_chance * len(given) < _CHANCE].tolist())
