import math

import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import PAIR, close, from_table, gate, panel, reasons, rows_of
from tests.stats import naive
from tests.support import details, pandas_batch

KAPPA_044 = from_table([[17, 8], [6, 19]])


def test_a_value_exactly_on_the_minimum_passes_in_gx():
    batch = pandas_batch(KAPPA_044)
    on = batch.validate(kx.ExpectColumnPairKappaToBeBetween(**PAIR, min_value=0.44))
    assert (on.success, on.result["observed_value"]) == (True, 0.44)
    strict = kx.ExpectColumnPairKappaToBeBetween(**PAIR, min_value=0.44, strict_min=True)
    assert details(batch.validate(strict))["reasons"] == ["below_min"]


@pytest.mark.parametrize("method", naive.METHODS, ids=naive.method_name)
def test_the_verdict_at_a_threshold_is_exact(method, seeds):
    for seed in seeds(2):
        frame = panel(seed, 20, naive.most_raters(method, 3), 4, gaps=0.1) / 10
        exact = float(naive.value(rows_of(frame), **method))
        if exact == 1:
            continue
        both = pd.concat([frame.assign(part=0), panel(seed, 9, frame.shape[1]).assign(part=1)])
        for bounds, expected in [
            ({"min_value": exact, "max_value": exact}, []),
            ({"min_value": exact, "strict_min": True}, ["below_min"]),
            ({"max_value": exact, "strict_max": True}, ["above_max"]),
            ({"min_value": math.nextafter(exact, 1)}, ["below_min"]),
        ]:
            fields = {"column_list": list(frame), "min_coverage": 0, **method, **bounds}
            assert reasons(gate(frame, **fields)) == expected
            if method["coefficient"] not in ("gwet_ac", "brennan_prediger", "percent_agreement"):
                groups = gate(both, segment_by="part", **fields).details["groups"]
                assert [g["reasons"] for g in groups if g["name"] == "part=0"] == [expected]


@pytest.mark.parametrize("kind", ["label", "rater", "rater_pair"])
def test_the_verdict_of_a_for_each_group_is_exact(kind):
    fields = {"column_list": ["a", "b"], "coefficient": "cohen_kappa", "for_each": kind}
    assert gate(KAPPA_044, **fields, min_value=0.44, max_value=0.44).success
    failing = gate(KAPPA_044, **fields, min_value=0.44, strict_min=True)
    assert reasons(failing) == ["below_min", "group_failed"]


def test_a_near_miss_is_shown_with_enough_digits():
    summary = gate(from_table([[2000, 1000], [1001, 2000]]), **PAIR, min_value=0.3333).details[
        "summary"
    ]
    assert "0.333 is below the minimum of 0.3333" in summary


def test_gate_on_chooses_the_figure_that_meets_the_threshold():
    assert reasons(gate(KAPPA_044, **PAIR, min_value=0.3, gate_on="lower_bound")) == ["below_min"]
    assert gate(KAPPA_044, **PAIR, min_value=0.6, gate_on="upper_bound").success
    assert not gate(KAPPA_044, **PAIR, min_value=0.8, gate_on="upper_bound").success


@pytest.mark.parametrize("method", naive.METHODS, ids=naive.method_name)
def test_a_few_perfect_items_prove_little(method):
    fields = {**PAIR, **method, "min_value": 0.9, "gate_on": "lower_bound"}
    assert reasons(gate(from_table([[3, 0], [0, 3]]), **fields)) == ["below_min"]
    assert gate(from_table([[500, 0], [0, 500]]), **fields).success


@pytest.mark.parametrize("method", naive.METHODS, ids=naive.method_name)
def test_unanimous_ratings_fail_unless_they_are_accepted(method):
    fields = {**PAIR, **method, "min_value": -1, "labels": [1, 2]}
    stuck = {"a": [1] * 5, "b": [1] * 5}
    assert reasons(gate(stuck, **fields)) == ["undefined"]
    assert gate(stuck, **fields, on_unanimous="pass").success
    assert reasons(gate(stuck, **fields, on_unanimous="pass", min_items=6)) == ["too_few_items"]


def test_an_empty_batch_never_passes():
    outcome = gate(KAPPA_044[:0], **PAIR, min_value=-1, min_coverage=0, on_unanimous="pass")
    assert (reasons(outcome), outcome.observed_value) == (["no_items"], None)


def test_coverage_exactly_on_the_minimum_passes_and_less_says_who_is_missing():
    frame = KAPPA_044.assign(b=KAPPA_044["b"].mask(KAPPA_044.index < 5))
    assert gate(frame, **PAIR, min_value=0).success
    outcome = gate(frame, **PAIR, min_value=0.9, min_coverage=0.91, min_items=46)
    assert reasons(outcome) == ["too_few_items", "low_coverage", "below_min"]
    assert "5 without enough labels ('b' lacks 5)" in outcome.details["summary"]
    assert outcome.observed_value == close(naive.value(rows_of(frame)))


@pytest.mark.parametrize("own_rating", [None, 1])
def test_a_rater_with_no_usable_rating_fails_the_gate(own_rating):
    frame = pd.concat([KAPPA_044, pd.DataFrame({"c": [own_rating]}, dtype=float)])
    outcome = gate(frame, column_list=["a", "b", "c"], min_value=0, min_coverage=0)
    assert reasons(outcome) == ["low_coverage"]
    assert "column 'c'" in outcome.details["summary"]


@pytest.mark.parametrize(
    ("copies", "max_drop", "expected"), [(1, 0.05, []), (100, 0.05, ["dropped"]), (100, 0.15, [])]
)
def test_a_drop_fails_only_beyond_max_drop_and_noise(copies, max_drop, expected):
    frame = KAPPA_044.assign(n=copies)
    outcome = gate(frame, **PAIR, count_column="n", baseline=0.6, max_drop=max_drop)
    assert reasons(outcome) == expected
    assert outcome.details["baseline"] == {"value": 0.6}


def test_a_baseline_of_zero_is_a_baseline():
    assert reasons(gate(from_table([[5, 45], [45, 5]]), **PAIR, baseline=0, max_drop=0)) == [
        "dropped"
    ]


def test_the_first_run_says_that_drift_was_not_judged():
    outcome = gate(KAPPA_044, **PAIR, min_value=0.4, baseline="history", max_drop=0)
    assert outcome.success
    assert "drift was not judged" in outcome.details["summary"]
