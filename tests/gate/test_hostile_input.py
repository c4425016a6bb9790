"""Every outcome is the right value or a reason code, and nothing passes unchecked."""

import warnings

import pytest

from kappa_expectations.gate.check import Check
from tests.gate import hostile
from tests.helpers import close, gate, reasons
from tests.stats import naive

MEASURED = {"below_min", "above_max", "undefined", "too_few_items", "low_coverage"}
MEASURED |= {"group_failed", "dropped", "no_items"}


def snapshot(frames):
    return [
        (list(frame.dtypes), repr(list(frame.index)), repr(frame.to_numpy(object).tolist()))
        for frame in frames
    ]


def may_be_refused(case):
    """The reasons that a frame with no junk in it can earn by its options or its shape."""
    method, allowed = case.method, {"missing_column"} if "reference" in case.fields else set()
    labels = [label for row in case.rows for label in row if label is not None]
    reads_names = not method.get("weights") and method.get("level", "nominal") == "nominal"
    is_icc = method["coefficient"].startswith("icc")
    if any(isinstance(label, str) for label in labels) and (is_icc or not reads_names):
        allowed |= {"unordered_labels", "unsupported_values"}
    elif (
        case.frames[0].columns.has_duplicates
        or (method.get("level") == "ratio" and min(labels, default=0) < 0)
        or (is_icc and all(None in row or not n for row, n in zip(case.rows, case.counts)))  # noqa: B905
    ):
        allowed.add("unsupported_values")
    return allowed | ({"unsupported_values"} if case.frames[0].columns.has_duplicates else set())


def expected_value(case):
    rows, labels = case.rows, case.method.get("labels")
    reads_scores = case.method.get("level") == "interval" or "icc" in case.method["coefficient"]
    if reads_scores and labels and isinstance(labels[0], str):
        rows = [[label and labels.index(label) for label in row] for row in rows]
    return naive.value(rows, counts=case.counts, **case.method)


def assert_earned(outcome, rule, exact):
    details = outcome.details
    assert details["n_items"] >= rule.min_items
    assert details["coverage"] >= rule.min_coverage
    if rule.on_unanimous == "pass" and outcome.observed_value in (None, 1):
        assert outcome.measurement.estimate.unanimous or outcome.observed_value == 1
        return
    lower, upper = details["confidence_interval"]
    gated = {"estimate": exact, "lower_bound": lower, "upper_bound": upper}[rule.gate_on]
    assert gated > rule.min_value if rule.strict_min else gated >= rule.min_value
    assert rule.max_value is None or gated <= rule.max_value


def check_case(case):
    try:
        rule = Check.of(case.fields).rule
    except ValueError:
        return False
    before = snapshot(case.frames)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        outcome = gate(*case.frames, listing=["COMPLETE"], **case.fields)
    assert snapshot(case.frames) == before
    value, refused = outcome.observed_value, set(reasons(outcome)) - MEASURED
    if refused:
        assert value is None
        assert case.rows is None or refused <= may_be_refused(case), outcome.details["summary"]
        return False
    exact = value if case.rows is None else expected_value(case)
    assert value == close(exact, 1e-9)
    if interval := outcome.details["confidence_interval"]:
        assert interval[0] <= value <= interval[1] <= 1
    if outcome.success:
        assert_earned(outcome, rule, exact)
    elif "below_min" in reasons(outcome) and rule.gate_on == "estimate":
        assert exact <= rule.min_value if rule.strict_min else exact < rule.min_value
    return case.rows is not None and value is not None


@pytest.mark.parametrize("part", range(4))
def test_an_outcome_is_the_exact_value_or_a_reason(part, seeds):
    compared = 0
    for seed in seeds(100):
        try:
            compared += check_case(hostile.generate(4 * seed + part))
        except Exception as error:
            raise AssertionError(f"hostile.generate({4 * seed + part})") from error
    assert compared > len(seeds(100)) / 8
