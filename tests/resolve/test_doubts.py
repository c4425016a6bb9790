"""Values with two readings are refused with a remedy that works, and look-alikes are not."""

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, PAIR, close, from_table, melted, refusal

# 70% agreement on even marginals, so kappa is (0.7 - 1/2) / (1 - 1/2).
TABLE, KAPPA = [[35, 15], [15, 35]], 0.4


def with_rows(frame, *rows):
    return pd.concat(
        [frame.astype(object), pd.DataFrame(rows, columns=["a", "b"])], ignore_index=True
    )


@pytest.mark.parametrize(
    "word",
    [
        "#DIV/0!",
        "#ref!",
        "#NAME?",
        "#WERT!",
        "#¡VALOR!",
        "Err:502",
        "#N/A Invalid Security",
        "<NA>",
        "NaT",
        "########",
    ],
)
def test_an_error_that_two_raters_share_is_a_gap(word):
    found = kx.agreement(with_rows(from_table(TABLE, ["x", "y"]), *[(word, word)] * 25), **PAIR)
    assert (found.value, found.coverage) == (close(KAPPA), 0.8)


@pytest.mark.parametrize("word", ["#WIN!", "#ad", "NAT", "##", "error", "#1"])
def test_words_that_resemble_errors_are_labels(word):
    assert kx.agreement(from_table(TABLE, ["x", word]), **PAIR).value == close(KAPPA)


@pytest.mark.parametrize("code", [-9, 99, "-999", 9999.0, -99.9, 888, -88, -(2**31)])
@pytest.mark.parametrize("labels", [[1, 2], ["x", "y"]])
def test_a_stray_code_is_refused_until_it_is_named(code, labels):
    frame = with_rows(from_table(TABLE, labels), *[(code, code)] * 3)
    assert refusal(kx.agreement, frame, **PAIR).reason == "ambiguous_labels"
    assert refusal(kx.agreement, melted(frame), **LONG).reason == "ambiguous_labels"
    assert kx.agreement(frame, **PAIR, missing_values=[code]).value == close(KAPPA)
    assert kx.agreement(frame, **PAIR, labels=[*labels, code]).n_items == 103


@pytest.mark.parametrize("labels", [[50, 99], [98, 99], [-1, 1], [0, 9], [0, 1000]])
def test_numbers_that_are_no_stray_codes_are_labels(labels):
    frame = from_table(TABLE, labels)
    frame = with_rows(frame, (100, None)) if labels[0] == 50 else frame
    assert kx.agreement(frame, **PAIR).value == close(KAPPA)


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_stray_code_among_scores_is_refused_until_it_is_named(kind):
    scores = np.random.default_rng(0).normal(size=(300, 2)).astype(kind)
    frame = pd.DataFrame(np.r_[scores, np.full((40, 2), -99.9, kind)], columns=["a", "b"])
    icc = {**PAIR, "coefficient": "icc3"}
    assert "missing_values" in str(refusal(kx.agreement, frame, **icc))
    covariance = np.cov(scores.astype(float).T)
    expected = 2 * covariance[0, 1] / covariance.trace()
    assert kx.agreement(frame, **icc, missing_values=[-99.9]).value == close(expected, 1e-6)
    assert kx.agreement(frame, **icc, label_map={-99.9: -99.9}).n_items == 340


@pytest.mark.parametrize(("short", "long", "beside"), [("1.1", "1.10", "1.2"), ("7", "007", "8")])
def test_a_zero_that_is_not_padding_may_tell_two_codes_apart(short, long, beside):
    frame = {"a": [short, beside] * 10, "b": [long, beside] * 10}
    assert refusal(kx.agreement, frame, **PAIR).reason == "ambiguous_labels"
    assert kx.agreement(frame, **PAIR, label_map={long: short}).value == 1
    # Half agree, where chance gives a quarter.
    assert kx.agreement(frame, **PAIR, labels=[short, long, beside]).value == close(1 / 3)


@pytest.mark.parametrize("form", ["{:.2f}", "{:05.1f}", "{}"])
def test_numbers_that_a_rater_pads_alike_match_the_plain_ones(form):
    numbers = [0.5, 1.0, 12.5] * 5
    assert kx.cohen_kappa(numbers, [form.format(each) for each in numbers]).value == 1


def test_the_advice_on_two_spellings_works_as_it_is_given():
    frame = {"a": ["BUY", "buy", "sell", "sell"], "b": ["buy", "buy", "sell", "sell"]}
    assert "label_map" in str(refusal(kx.agreement, frame, **PAIR))
    assert kx.agreement(frame, **PAIR, label_map={"BUY": "buy", "buy": "buy"}).value == 1
    apart = kx.agreement(frame, **PAIR, labels=["BUY", "buy", "sell"])
    assert apart.observed_agreement == 0.75


@pytest.mark.parametrize("labels", [(98, 99, 100), (90, 91, 99), (997, 998, 1000), (-99, -61, -60)])
@pytest.mark.parametrize("coefficient", ["cohen_kappa", "icc3"])
def test_nines_near_the_other_numbers_are_no_codes(labels, coefficient):
    assert kx.agreement(from_table(TABLE, labels), **PAIR, coefficient=coefficient).n_items == 100
