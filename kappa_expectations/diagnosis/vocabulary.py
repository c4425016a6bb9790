"""Faults in how one side uses the labels: stuck, skewed, or with labels of its own."""

import math

import numpy as np

from kappa_expectations.diagnosis.evidence import MOST_LISTED, Evidence, Findings, Goal
from kappa_expectations.model.wording import (
    counted,
    figure,
    listed,
    percent,
    quoted,
    sentence,
)
from kappa_expectations.stats.table import Table


def _is_stuck(table: Table, n_raters: int) -> bool:
    """One label throughout, or all but throughout, while the other side varies."""
    label = table.rows.argmax()
    own, theirs = (1 - side[label] / table.total for side in (table.rows, table.columns))
    # In a crowd, someone is sure to see nothing but the common label.
    if n_raters > 2 and (1 - theirs) ** table.total * n_raters > 0.05:
        return False
    if own < 1e-12:
        return bool(table.total >= 3 and theirs > 1e-12)
    return bool(own <= 0.02 and theirs >= 0.2)


def stuck_feed(evidence: Evidence, goal: Goal) -> Findings:
    for rater, against, table in evidence.comparisons:
        if not _is_stuck(table, evidence.ratings.n_raters):
            continue
        at = int(table.rows.argmax())
        yield {
            "message": sentence(
                f"{quoted(rater)} looks stuck: it gives {quoted(evidence.labels[at])} to "
                f"{percent(table.rows[at] / table.total)} of items, against "
                f"{percent(table.columns[at] / table.total)} for {against}, so check its source"
            ),
            "rater": rater,
            "label": evidence.labels[at],
        }


def one_sided_labels(evidence: Evidence, goal: Goal) -> Findings:
    # The others may use a label on items that this rater never saw.
    users = np.count_nonzero([each.table.rows for each in evidence.comparisons], axis=0)
    for rater, against, table in evidence.comparisons:
        if np.count_nonzero(table.columns) == 1:
            continue
        # Among many labels, a few rare ones fall to one side by chance.
        often = min(math.log2(table.n_labels) + 3, max(0.05 * table.total, 2))
        own = ((users == 1) & (table.rows >= often)).nonzero()[0]
        if not len(own):
            continue
        own = own[np.argsort(-table.rows[own], kind="stable")]
        labels = [evidence.labels[at] for at in own]
        yield {
            "message": sentence(
                f"{quoted(rater)} gives {listed(labels)} to "
                f"{counted(round(table.rows[own].sum()), 'item')}, and {against} to none; rename "
                "such a label with label_map, or name it in missing_values if it is not an answer"
            ),
            "rater": rater,
            "labels": labels[:MOST_LISTED],
            "n_labels": len(labels),
        }


def threshold_unreachable(evidence: Evidence, goal: Goal) -> Findings:
    ceiling = evidence.max_kappa
    if ceiling is None or goal.min_value is None or ceiling >= goal.min_value - 1e-12:
        return
    # Name the side that overuses a label the most, and of two alike, the rarer label.
    sides = [(rater, against, table.weighted) for rater, against, table in evidence.comparisons]
    rater, against, table = max(sides, key=lambda side: _overuse(side[2]))
    at = int((table.rows - table.columns).argmax())
    yield {
        "message": sentence(
            f"the two sides use the labels so differently that kappa cannot exceed "
            f"{figure(ceiling, goal.min_value)}, short of {goal.min_value}: {quoted(rater)} "
            f"overuses {quoted(evidence.labels[at])}, giving it to "
            f"{percent(table.rows[at] / table.total)} of items against "
            f"{percent(table.columns[at] / table.total)} for {against}"
        ),
        "max_kappa": ceiling,
        "rater": rater,
        "label": evidence.labels[at],
    }


def _overuse(table: Table) -> tuple[float, float]:
    at = (table.rows - table.columns).argmax()
    return table.rows[at] - table.columns[at], -table.columns[at]
