import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from benchmarks.rates.icc import measured, normal_scores
from benchmarks.rates.panels import misses
from tests.helpers import PAIR, gate, reasons

SHROUT_AND_FLEISS = pd.DataFrame(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]],
    columns=list("abcd"),
)
ON_SCORES = [
    *({"coefficient": f"icc{form}"} for form in ("1", "2", "3", "3k")),
    {"coefficient": "krippendorff_alpha", "level": "interval"},
]


def test_the_interval_for_sampled_raters():
    single, mean = (
        kx.agreement(
            SHROUT_AND_FLEISS, column_list=list("abcd"), coefficient=name, raters_sampled=True
        )
        for name in ("icc2", "icc2k")
    )
    ends = np.array([0.028620, 0.754776])
    assert single.confidence_interval == pytest.approx(ends, abs=1e-6)
    assert mean.confidence_interval == pytest.approx(4 * ends / (1 + 3 * ends), abs=1e-5)
    assert "for raters like these" in single.summary


@pytest.mark.parametrize("coefficient", ["icc1", "icc2", "icc3"])
def test_the_f_interval_seldom_misses(coefficient):
    scores = normal_scores(0.8, (4000, 30, 3), np.random.default_rng(0))
    assert misses(measured(scores, coefficient), 0.8).max() <= 0.035


@pytest.mark.parametrize("truth", [0.02, 0.8])
def test_only_raters_sampled_holds_for_other_raters(truth):
    scores = normal_scores(truth, (2000, 200, 2), np.random.default_rng(0), 0.5, new_raters=True)
    assert misses(measured(scores, "icc2", raters_sampled=True), truth).max() <= 0.045
    assert truth < 0.5 or misses(measured(scores, "icc2"), truth)[0] > 0.15


@pytest.mark.parametrize("method", ON_SCORES, ids=str)
@pytest.mark.parametrize("few", [[(4, 4)], [(4, 4.001)], [(4, 4), (2, 2.1)], [(9, 9), (4, 4)]])
def test_one_or_two_items_that_vary_prove_nothing(few, method):
    frame = pd.DataFrame([(3, 3)] * 198 + few, columns=["a", "b"])
    assert kx.agreement(frame, **PAIR, **method).confidence_interval[0] < 0.3


def test_skewed_scores_that_agree_throughout_are_still_proven():
    rng = np.random.default_rng(0)
    scores = rng.lognormal(0, 1, (500, 1)) * rng.normal(1, 0.1, (500, 2))
    fields = {"coefficient": "icc2", "gate_on": "lower_bound", "min_value": 0.9}
    assert gate(pd.DataFrame(scores, columns=["a", "b"]), **PAIR, **fields).success


@pytest.mark.parametrize("method", ON_SCORES, ids=str)
@pytest.mark.parametrize("twins", [(0.3, 0.1 + 0.2), (100, sum([0.1] * 1000)), (3e20, 3e20 + 1e5)])
def test_scores_that_differ_only_by_rounding_are_constant(twins, method):
    scores = list(twins) * 50
    outcome = gate({"a": scores, "b": scores}, **PAIR, **method, min_value=0.8)
    assert (outcome.observed_value, reasons(outcome)) == (None, ["undefined"])


@pytest.mark.parametrize("method", ON_SCORES, ids=str)
@pytest.mark.parametrize(("offset", "step"), [(0, 1e-30), (1e6, 1e-5), (1e15, 1)])
def test_small_real_differences_are_measured(offset, step, method):
    scores = offset + step * (np.arange(100) % 5)
    assert gate({"a": scores, "b": scores}, **PAIR, **method, min_value=0.8).success


def test_rounding_beside_a_steady_offset_is_no_consistency():
    a = np.array([1000.3, np.nextafter(1000.3, 2000)] * 50)
    assert kx.cohen_kappa(a, a + 0.001, coefficient="icc3").value is None
