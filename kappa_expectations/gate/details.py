"""Fill a result from a measurement, with long lists cut and their full size stated."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_expectations.diagnosis.evidence import Evidence
from kappa_expectations.diagnosis.labels import confusions, per_label
from kappa_expectations.diagnosis.reference import against_reference
from kappa_expectations.diagnosis.sets import LabelsInSets
from kappa_expectations.gate import summary
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.model.compound import compounds
from kappa_expectations.model.reasons import Problem
from kappa_expectations.model.result import parts
from kappa_expectations.model.result.result import Result
from kappa_expectations.stats.estimates import Estimate

_MOST_TABLE_LABELS = 50
_MOST_LABELS = 200
_MOST_CONFUSIONS = 20
_MOST_RATERS = 100
_UNITS_AT_A_TIME = 1 << 17


def unmeasured(check: Check, problems: Sequence[Problem]) -> Result:
    """The fields that every result has."""
    distance_from = check.coefficient.distance_from
    return Result(
        summary=summary.unmeasured(check, problems),
        reasons=list(dict.fromkeys(problem.reason for problem in problems)),
        problems=[parts.Failure(each.reason, each.message) for each in problems],
        coefficient=check.method.coefficient,
        title=summary.title(check),
        definition=check.coefficient.definition,
        n_items=0,
        total_items=None,
        coverage=None,
        left_out={},
        observed_agreement=None,
        expected_agreement=None,
        standard_error=None,
        confidence_interval=None,
        confidence_level=check.method.confidence_level,
        weights=summary.weights_name(check) if distance_from == "weights" else None,
        level=check.method.level if distance_from == "level" else None,
    )


def measured(measurement: Measurement, problems: Sequence[Problem]) -> Result:
    check, rated, estimate = measurement.check, measurement.rated, measurement.estimate
    convention = None
    if estimate.value is not None and estimate.expected_agreement and rated.scale.labels:
        note = "A convention (Landis and Koch 1977), never used to judge."
        convention = parts.Convention(summary.landis_koch(estimate.value), note)
    result = replace(
        unmeasured(check, problems),
        summary=summary.summarise(measurement, problems),
        n_items=rated.n_items,
        total_items=rated.total_items,
        coverage=rated.n_items / rated.total_items if rated.total_items else 0.0,
        left_out={cause: items for cause, items in rated.left_out.items() if items},
        observed_agreement=estimate.observed_agreement,
        expected_agreement=estimate.expected_agreement,
        standard_error=estimate.standard_error,
        confidence_interval=estimate.interval,
        raters=rated.raters[:_MOST_RATERS],
        n_raters=rated.n_raters,
        duplicates=rated.duplicates or None,
        landis_koch=convention,
        candidate=measurement.candidate,
    )
    evidence = measurement.evidence
    return result if evidence is None else _with_raters(_with_labels(result, evidence), evidence)


def _with_labels(result: Result, evidence: Evidence) -> Result:
    if not evidence.labels:
        return result
    if compounds(evidence.labels):
        return _with_labels_inside(result, evidence)
    ratings, n_labels = evidence.ratings, len(evidence.labels)
    blocks = ratings.blocks(_UNITS_AT_A_TIME)
    use = np.sum([np.bincount(b.label, b.per_rating(b.weight), n_labels) for b in blocks], axis=0)
    shown = np.sort(np.argsort(-use, kind="stable")[:_MOST_TABLE_LABELS])
    labels = [evidence.labels[at] for at in shown]
    result = replace(result, labels=labels, n_labels=n_labels)
    if evidence.is_cohen:
        ceiling = evidence.max_kappa
        result = replace(result, max_kappa=parts.Undefined.NULL if ceiling is None else ceiling)
    if ratings.n_raters == 2:
        table = evidence.comparisons[0].table
        counts = table.dense(shown, shown), table.rows[shown], table.columns[shown]
        matrix, rows, columns = (each.astype(np.int64).tolist() for each in counts)
        result = replace(result, confusion_matrix=matrix, marginals=parts.Marginals(rows, columns))
    if not evidence.overall:
        return result
    return replace(
        result,
        per_label=_per_label(evidence),
        confusions=[parts.Confusion(**each) for each in confusions(evidence, _MOST_CONFUSIONS)],
    )


def _with_labels_inside(result: Result, evidence: Evidence) -> Result:
    inside = LabelsInSets.of(evidence)
    result = replace(result, labels=inside.labels[:_MOST_TABLE_LABELS], n_labels=len(inside.labels))
    if evidence.spans:
        return replace(result, spans=evidence.spans)
    return replace(result, per_label=_per_label(inside)) if inside.overall else result


def _per_label(evidence: Evidence) -> list[parts.LabelFigures]:
    figures = parts.LabelFigures if evidence.reference is None else parts.LabelAgainstReference
    return [figures(**each) for each in per_label(evidence, _MOST_LABELS)]


def _with_raters(result: Result, evidence: Evidence) -> Result:
    worst = evidence.worst_raters(_MOST_RATERS)
    raters = [parts.RaterFigures(**_figures(each), rater=name) for name, each in worst]
    pairs = [parts.PairFigures(**_figures(pair), raters=two) for two, pair in evidence.rater_pairs]
    scored = against_reference(evidence, _MOST_RATERS)
    return replace(result, per_rater=raters or None, rater_pairs=pairs or None, reference=scored)


def _figures(estimate: Estimate) -> dict[str, Any]:
    return {
        "value": estimate.value,
        "confidence_interval": estimate.interval,
        "n_items": estimate.n_items,
    }
