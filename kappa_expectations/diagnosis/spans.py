"""How two raters' spans differ: in boundary, in label, or by one missing what the other marked."""

from kappa_expectations.diagnosis.evidence import Evidence, Findings, Goal
from kappa_expectations.model.wording import counted, figure, percent, quoted, sentence

_ADVICE = {
    "boundary": "agree on where a span starts and ends, or set span_match='overlap'",
    "label": "tighten the labels' definitions",
    "missed": "agree on what is worth marking",
}


def span_differences(evidence: Evidence, goal: Goal) -> Findings:
    if not goal.is_missed(evidence.estimate) or (spans := evidence.spans) is None:
        return
    counts = {kind: getattr(spans, kind) for kind in _ADVICE}
    if not (total := sum(counts.values())):
        return
    boundary, label, missed = (percent(count / total) for count in counts.values())
    weakest = spans.per_label[0]
    yield {
        "message": sentence(
            f"of {counted(total, 'difference')} between two raters, {boundary} are in a span's "
            f"boundary, {label} in its label, and {missed} are spans that one missed, so "
            f"{_ADVICE[max(counts, key=counts.__getitem__)]}; the weakest label is "
            f"{quoted(weakest.label)}, at F1 {figure(weakest.value or 0)}"
        ),
        **counts,
    }
