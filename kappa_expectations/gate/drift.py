"""Judge a measurement, and each of its groups, against the earlier batches of its series."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappa_expectations.gate.drift_wording import MOST_FOLLOWED, fall_problems, remarks
from kappa_expectations.gate.groups import Groups
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.result.drift import WHOLE, BaselineUsed, Drift, Fall, Figures
from kappa_expectations.series.past import Past
from kappa_expectations.series.run import group_key
from kappa_expectations.series.track import Track
from kappa_expectations.stats.estimates import Estimate

_MOST_LISTED = 20


@dataclass(frozen=True)
class DriftVerdict:
    """`baseline` and `drift` are parts of the result, and `remarks` are clauses for its summary."""

    problems: Sequence[Problem] = ()
    baseline: BaselineUsed | None = None
    drift: Drift | None = None
    remarks: Sequence[str] = ()


def judge_drift(measurement: Measurement, past: Past | None) -> DriftVerdict:
    """With no `past`, only a fixed baseline can be judged."""
    rule, past = measurement.check.rule, past or Past()
    assert rule is not None
    problems = [Problem(Reason.NO_BASELINE, past.obstacle)] if past.obstacle else []
    if rule.max_drop is None:
        return DriftVerdict(problems)
    estimate, confidence = measurement.estimate, measurement.check.method.confidence_level
    fixed = rule.baseline if isinstance(rule.baseline, float) else None
    whole = None
    falls: list[Fall] = []
    if figures := _figures(estimate, confidence):
        past = past.without(figures)
        whole = past.track(WHOLE, figures, fixed)
        falls += filter(None, [whole.fall(rule.max_drop, confidence)])
    elif estimate.value is not None:
        message = "it has no interval, so a drop cannot be told from noise"
        problems.append(Problem(Reason.UNDEFINED, message))
    tracks: dict[str, Track] = {}
    for groups in measurement.groups if past.identity else ():
        followed = list(_followed(groups, past, rule.min_items, confidence))
        tracks |= {key: track for _, key, track in followed}
        falls += _group_falls(groups, followed, rule.max_drop, confidence)
    reference = whole.reference if whole else None
    every = ({WHOLE: whole} if whole else {}) | tracks
    drift = Drift(
        series=past.identity.series if past.identity else None,
        date=past.identity.date if past.identity else None,
        since=past.since,
        reference=reference.value if reference else None,
        level=whole.level.value if whole and reference else None,
        falls=falls[:_MOST_LISTED],
        n_falls=len(falls),
        measured=past.measured,
        skipped=past.skipped[:_MOST_LISTED],
        groups={key: list(track.own.figures) for key, track in tracks.items()},
        references={key: track.first for key, track in every.items() if track.first},
    )
    baseline = past.baseline(WHOLE)
    pooled = BaselineUsed(baseline.value, baseline.runs) if baseline else BaselineUsed(None, runs=0)
    return DriftVerdict(
        [*problems, *fall_problems(falls, rule.max_drop, past)],
        pooled if fixed is None else BaselineUsed(fixed),
        drift,
        list(remarks(past, whole, measurement.groups, tracks.values())),
    )


def _followed(
    groups: Groups, past: Past, min_items: int, confidence: float
) -> Iterator[tuple[int, str, Track]]:
    """The largest groups that have a value."""
    largest = np.argsort(-groups.estimates.n_items.round(), kind="stable")[:MOST_FOLLOWED]
    for at, estimate in zip(largest.tolist(), groups.estimates.each(largest), strict=True):
        if estimate.n_items >= min_items and (figures := _figures(estimate, confidence)):
            key = group_key(groups.kind, groups.keys[at])
            yield at, key, past.track(key, figures)


def _group_falls(
    groups: Groups, followed: Sequence[tuple[int, str, Track]], max_drop: float, confidence: float
) -> list[Fall]:
    """Worst first."""
    falls = [
        replace(fall, kind=groups.kind, name=groups.name(at))
        for at, _, track in followed
        if (fall := track.fall(max_drop, confidence, len(followed)))
    ]
    return sorted(falls, key=lambda fall: round(-fall.at_least, 12))


def _figures(estimate: Estimate, confidence: float) -> Figures | None:
    if estimate.value is None or (interval := estimate.interval) is None:
        return None
    return Figures.of(
        estimate.value, interval, estimate.n_items, estimate.standard_error, confidence
    )
