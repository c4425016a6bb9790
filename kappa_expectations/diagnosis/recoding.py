"""Labels that one side has swapped, or writes in a code of its own."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_expectations.diagnosis.evidence import MOST_LISTED, Comparison, Evidence, Findings, Goal
from kappa_expectations.model.arrays import Ints, Reals
from kappa_expectations.model.wording import figure, joined, quoted, sentence
from kappa_expectations.stats.table import Table

_MOST_LABELS_TO_MATCH = 500
_MOST_RIVALS = 3


def recoded_labels(evidence: Evidence, goal: Goal) -> Findings:
    comparisons = evidence.comparisons
    if evidence.ratings.n_raters == 2 and comparisons:
        # The two comparisons mirror each other, so rename the side that is not the reference.
        comparisons = [comparisons[0 if evidence.reference == comparisons[1].rater else 1]]
    for comparison in comparisons:
        yield from _recoding(evidence, comparison)


def _recoding(evidence: Evidence, comparison: Comparison) -> Findings:
    rater, against, table = comparison
    best = _best_renaming(table)
    if not len(_moved(table, best)):
        return
    before = table.kappa(evidence.statistic.distance)
    readings = []
    for renamed in _with_rivals(table, best):
        after = replace(table, first=renamed[table.first]).kappa(evidence.statistic.distance)
        if before is not None and after is not None and after > max(before, 0.2):
            readings.append(_reading(evidence, table, renamed, after))
    if before is None or not readings:
        return
    writes = ", or else ".join(map(_in_words, readings))
    kappas = " or ".join(figure(reading["kappa"]) for reading in readings)
    yield {
        "message": sentence(
            f"{quoted(rater)} {'may' if readings[1:] else 'seems to'} write {writes}; if its "
            f"source confirms that, renaming with label_map would take Cohen's kappa against "
            f"{against} from {figure(before)} to {kappas}"
        ),
        "rater": rater,
        **readings[0],
        "alternatives": readings[1:],
    }


def _moved(table: Table, renamed: Ints) -> Ints:
    """The labels that change, most used first."""
    moved = (renamed != np.arange(table.n_labels)).nonzero()[0]
    return np.asarray(moved[np.argsort(-table.rows[moved], kind="stable")])


def _reading(evidence: Evidence, table: Table, renamed: Ints, kappa: float) -> dict[str, Any]:
    moved, labels = _moved(table, renamed), evidence.labels
    mapping = [[labels[at], labels[renamed[at]]] for at in moved[:MOST_LISTED]]
    return {"mapping": mapping, "n_labels": len(moved), "kappa": kappa}


def _in_words(reading: dict[str, Any]) -> str:
    pairs = [f"{quoted(old)} for {quoted(new)}" for old, new in reading["mapping"]]
    return joined(pairs, total=reading["n_labels"])


def _with_rivals(table: Table, best: Ints) -> list[Ints]:
    """Where a side lacks one label and has several of its own, the items may not say which it is.

    A judge's "Tie" and its "garbage" both fall on close calls, so each is offered, by its use.
    """
    moved = _moved(table, best)
    target = best[moved]
    if len(moved) > 1 or table.rows[target].any() or table.columns[moved].any():
        return [best]
    if table.dense(moved, target).sum() > table.rows[moved].sum() / 2:
        return [best]
    own = (table.columns == 0).nonzero()[0]
    own = own[table.dense(own, target)[:, 0] >= 2]
    rivals = own[np.argsort(-table.rows[own], kind="stable")[:_MOST_RIVALS]]
    every = np.arange(table.n_labels)
    return [np.where(every == rival, target, every) for rival in rivals] or [best]


def _best_renaming(table: Table) -> Ints:
    """For each of the first side's labels, the second side's that it stands for."""
    renamed = np.arange(table.n_labels)
    use = table.rows + table.columns
    labels = np.sort(np.argsort(-use, kind="stable")[:_MOST_LABELS_TO_MATCH])
    counts = table.dense(labels, labels)
    # Agreement beyond chance, or a common label would seem to stand for every other.
    surplus = counts - np.outer(table.rows[labels], table.columns[labels]) / table.total
    target = _best_matching(surplus + np.eye(len(labels)) * 1e-9)
    # Slips line up into cycles by chance, and among many labels even the same slip twice does.
    often = 2 if table.n_labels <= 20 else 3
    for cycle in _cycles(target):
        moves = cycle[table.rows[labels[cycle]] > 0]
        gained, lost = counts[moves, target[moves]].sum(), counts[moves, moves].sum()
        beyond_noise = gained - lost > 2 * math.sqrt(gained + lost)
        if (beyond_noise or not lost) and gained >= often * max(len(moves), 1):
            moves = moves[surplus[moves, target[moves]] > 0]
            renamed[labels[moves]] = labels[target[moves]]
    return renamed


def _best_matching(gain: Reals) -> Ints:
    """For each row, its column. Healthy raters need no solver, which is slow to import."""
    own = gain.diagonal()
    # Then no matching can sum to more than the diagonal does.
    if (2 * gain <= own[:, None] + own).all():
        return np.arange(len(gain))
    from scipy.optimize import linear_sum_assignment

    return np.asarray(linear_sum_assignment(gain, maximize=True)[1])


def _cycles(target: Ints) -> list[Ints]:
    cycles, seen = [], set()
    for start in (target != np.arange(len(target))).nonzero()[0].tolist():
        cycle, at = [], start
        while at not in seen:
            seen.add(at)
            cycle.append(at)
            at = int(target[at])
        if cycle:
            cycles.append(np.array(cycle))
    return cycles
