"""Which labels the disagreement falls on."""

from typing import Any

import numpy as np

from kappa_expectations.diagnosis.evidence import WORTH_EXPLAINING, Evidence, Findings, Goal
from kappa_expectations.model.arrays import Ints, dense_ids, sum_by
from kappa_expectations.model.wording import figure, joined, listed, percent, quoted, sentence
from kappa_expectations.stats.coefficients import COEFFICIENTS
from kappa_expectations.stats.distances import NOMINAL
from kappa_expectations.stats.estimates import finite
from kappa_expectations.stats.table import Table

_MOST_PAIRS_NAMED = 3


def per_label(evidence: Evidence, most: int) -> list[dict[str, Any]]:
    """Each label against the rest, those with the most disagreement first."""
    table = evidence.overall
    assert table is not None
    used = (table.rows + table.columns).nonzero()[0]
    disputed = (table.rows + table.columns - 2 * table.diagonal)[used].round(6)
    return _label_figures(evidence, table, used[np.argsort(-disputed, kind="stable")[:most]])


def _label_figures(evidence: Evidence, table: Table, labels: Ints) -> list[dict[str, Any]]:
    table = table.weighted
    n, both = table.total, table.diagonal[labels]
    first, second = table.rows[labels], table.columns[labels]
    with np.errstate(all="ignore"):
        figures = {
            "share": (first + second) / (2 * n),
            "kappa": 2
            * (n * both - first * second)
            / (first * (n - second) + second * (n - first)),
            "specific_agreement": 2 * both / (first + second),
        }
        if evidence.reference is not None:
            figures["sensitivity"] = both / first
            figures["specificity"] = (n - first - second + both) / (n - first)
            figures["precision"] = both / second
    return [
        {
            "label": evidence.labels[label],
            **{name: finite(all[at]) for name, all in figures.items()},
        }
        for at, label in enumerate(labels.tolist())
    ]


def _confused_pairs(table: Table, most: int) -> list[tuple[int, int, float]]:
    off = table.first != table.second
    low = np.minimum(table.first, table.second)[off].astype(np.int64)
    ids, pairs = dense_ids(low * table.n_labels + np.maximum(table.first, table.second)[off])
    items = sum_by(ids, table.items[off], len(pairs))
    top = np.argsort(-items.round(6), kind="stable")[:most]
    return [(*divmod(int(pairs[at]), table.n_labels), float(items[at])) for at in top]


def confusions(evidence: Evidence, most: int) -> list[dict[str, Any]]:
    """The pairs of labels that are most often given to one item, with their share of that."""
    table = evidence.overall
    assert table is not None
    disagreements = float(table.items[table.first != table.second].sum())
    return [
        {
            "labels": [evidence.labels[first], evidence.labels[second]],
            "items": round(items) if round(items, 6).is_integer() else round(items, 6),
            "share": round(items / disagreements, 12),
        }
        for first, second, items in _confused_pairs(table, most)
    ]


def confused_labels(evidence: Evidence, goal: Goal) -> Findings:
    table = evidence.overall
    if table is None or not goal.is_missed(evidence.estimate):
        return
    pairs = confusions(evidence, _MOST_PAIRS_NAMED)
    shares = np.cumsum([pair["share"] for pair in pairs])
    pairs = pairs[: int((shares <= 0.5).sum()) + 1]
    if not pairs:
        return
    involved = [label for *two, _ in _confused_pairs(table, len(pairs)) for label in two]
    figures = _label_figures(evidence, table, np.array(list(dict.fromkeys(involved))))
    weakest = min(figures, key=lambda entry: entry["specific_agreement"])
    named = joined(
        [f"{percent(pair['share'])} is between labels {listed(pair['labels'])}" for pair in pairs]
    )
    yield {
        "message": sentence(
            f"of the disagreement, {named}; the least reliable of these is "
            f"{_describe_label(weakest, evidence.reference)}"
        ),
        "pairs": pairs,
        "labels": figures,
    }


def _describe_label(entry: dict[str, Any], reference: str | None) -> str:
    parts = [] if entry["kappa"] is None else [f"kappa {figure(entry['kappa'])}"]
    for name in ("specific_agreement", "sensitivity", "specificity", "precision"):
        if entry.get(name) is not None:
            parts.append(f"{name.replace('_', ' ')} {percent(entry[name])}")
    against = "" if reference is None else f" against {quoted(reference)}"
    return f"{quoted(entry['label'])}, with {joined(parts)}{against}"


def prevalence_paradox(evidence: Evidence, goal: Goal) -> Findings:
    table, value = evidence.overall, evidence.estimate.value
    if table is None or value is None or value >= max(WORTH_EXPLAINING, goal.min_value or 0):
        return
    table = table.weighted
    raw = table.diagonal.sum() / table.total
    shares = (table.rows + table.columns) / (2 * table.total)
    common = int(shares.argmax())
    if raw < 0.8 or raw - value < 0.2 or shares[common] < 0.7:
        return
    ac1 = COEFFICIENTS["gwet_ac"].estimator.values(table.as_ratings(), NOMINAL)[0]
    numbers = {
        "prevalence_index": float(2 * shares[common] - 1),
        "bias_index": float(abs(table.rows[common] - table.columns[common]) / table.total),
        "pabak": float((table.n_labels * raw - 1) / (table.n_labels - 1)),
        "ac1": float(ac1),
    }
    context = "prevalence index {}, bias index {}, PABAK {}, AC1 {}"
    yield {
        "message": sentence(
            f"raw agreement is {percent(raw)} but the coefficient is {figure(value)}, because "
            f"{percent(shares[common])} of ratings are {quoted(evidence.labels[common])} and "
            "chance alone agrees on most of those; the raters differ on the rare labels, so review "
            f"those items (for context only: {context.format(*map(figure, numbers.values()))})"
        ),
        **numbers,
    }
