from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, close, refusal
from tests.stats import naive

# Two labels, three agreements in four and marginals of 1/2 and 1/4 give a kappa of 1/2.
A, B = list("xxyy"), list("xyyy")


@pytest.mark.parametrize(
    "gap", [None, np.nan, pd.NA, pd.NaT, Decimal("sNaN"), "", " \t", "NaN", "null", "#N/A", "\\N"]
)
def test_nulls_and_the_words_for_them_are_missing(gap):
    found = kx.cohen_kappa([*A, gap, gap], [*B, "x", gap])
    assert (found.value, found.n_items) == (0.5, 4)
    assert found.details["left_out"] == {"missing_label": 2}


def test_missing_values_match_however_they_are_written():
    found = kx.cohen_kappa([*A, "SKIP", "-1.0"], [*B, "x", "x"], missing_values=["skip", -1])
    assert (found.value, found.n_items) == (0.5, 4)


def test_outer_spaces_and_unicode_form_never_matter():
    found = kx.cohen_kappa(["é", " e\u0301", "y\n", "y"], ["e\u0301", "y", " y ", "y"])
    assert (found.value, found.labels) == (0.5, ["y", "é"])


@pytest.mark.parametrize(
    ("b", "label_map"),
    [
        (list("pqqq"), {"p": "x", "q": "y"}),
        (list("PQQQ"), {"p": "x", "q": "y"}),
        (list("yxxx"), {"b": {"y": "x", "x": "y"}}),
        ([1, 2, 2, 2], {"1": "x", 2.0: "y"}),
        (list("pqqq"), {"p": "y", "q": "y", "b": {"p": "x"}}),
    ],
)
def test_label_map_renames_in_all_columns_or_in_one(b, label_map):
    assert kx.cohen_kappa(A, b, label_map=label_map, labels=["x", "y"]).value == 0.5


def test_label_map_can_make_a_label_missing_and_can_name_one_rater():
    rows = {"item": [0, 1, 2, 3, 4] * 2, "rater": list("aaaaabbbbb"), "label": list("xxyyxyxxx?")}
    label_map = {"?": None, "b": {"x": "y", "y": "x"}}
    assert kx.agreement(rows, **LONG, coefficient="cohen_kappa", label_map=label_map).value == 0.5


@pytest.mark.parametrize(
    ("x", "y"), [(1.0, 0.0), ("1", "0"), ("1.0", "0.0"), (True, False), ("TRUE", "False")]
)
def test_numbers_and_booleans_are_one_label_across_columns(x, y):
    assert kx.cohen_kappa([1, 1, 0, 0], [x, y, y, y]).value == 0.5


def test_letter_case_is_one_label_across_columns():
    assert kx.cohen_kappa(A, list("XYYY")).value == 0.5


@pytest.mark.parametrize("two", [["AA", "Aa"], ["1.1", "1.10"], [1, True], [1, "1"]])
def test_two_spellings_in_one_column_are_ambiguous_until_labels_settles_it(two):
    a, b = [*two, "z", "z"], [two[0], two[0], "z", "z"]
    error = refusal(kx.cohen_kappa, a, b)
    assert error.reasons == ["ambiguous_labels"]
    assert all(word in str(error) for word in ("column 'a'", "labels", *map(repr, two)))
    assert kx.cohen_kappa(a, b, labels=[two[0], "z"]).value == 1
    assert kx.cohen_kappa(a, b, labels=[*two, "z"]).value == close(0.6)


def test_a_null_word_is_a_label_once_it_is_listed():
    a, b = ["NULL", "NULL", "y", "y"], ["NULL", "y", "y", "y"]
    assert kx.cohen_kappa(a, b, labels=["NULL", "y"]).value == 0.5


def test_none_is_a_label():
    assert kx.cohen_kappa(["None", "None", "y", "y"], ["None", "y", "y", "y"]).value == 0.5


@pytest.mark.parametrize("na", ["NA", "N/A", "n/a"])
def test_na_is_missing_among_numbers_and_ambiguous_among_words(na):
    assert kx.cohen_kappa(["1", "1", "2", "2", na], [1, 2, 2, 2, 1]).value == 0.5
    a, b = [*A, na], [*B, na]
    assert refusal(kx.cohen_kappa, a, b).reasons == ["ambiguous_labels"]
    assert kx.cohen_kappa(a, b, missing_values=[na]).n_items == 4
    assert kx.cohen_kappa(a, b, labels=["x", "y", na]).n_items == 5


def test_an_unlisted_value_is_never_dropped_even_beside_a_gap():
    error = refusal(kx.cohen_kappa, [*A, None], [*B, "oops"], labels=["x", "y"])
    assert error.reasons == ["unknown_labels"]
    assert "column 'b' holds 'oops'" in str(error)


def test_a_row_that_counts_for_nothing_brings_no_label():
    table = {"a": [*A, "oops"], "b": [*B, "x"], "n": [1, 1, 1, 1, 0]}
    found = kx.agreement(table, column_A="a", column_B="b", count_column="n", labels=["x", "y"])
    assert found.value == 0.5


GRADES = [(1, 1), (1, 2), (2, 2), (2, 10), (10, 10), (10, 1), (2, 1), (10, 10)]
WORDS = {1: "low", 2: "mid", 10: "high"}


def graded(write):
    return [[write(row[at]) for row in GRADES] for at in (0, 1)]


@pytest.mark.parametrize("write", [int, str, lambda grade: grade + 10**30])
def test_numbers_are_ordered_and_spaced_by_value(write):
    expected = naive.value(GRADES, weights="linear")
    assert kx.cohen_kappa(*graded(write), weights="linear").value == close(expected)


def test_labels_space_by_position_and_unused_ones_count():
    labels = [1, 2, 3, 10]
    expected = naive.value(GRADES, weights="linear", labels=labels)
    assert kx.cohen_kappa(*graded(int), weights="linear", labels=labels).value == close(expected)


def test_an_ordered_categorical_gives_the_order():
    a, b = graded(WORDS.get)
    ordered = pd.Categorical(a, ["low", "mid", "unused", "high"], ordered=True)
    expected = naive.value(GRADES, weights="quadratic", labels=[1, 2, 3, 10])
    assert kx.cohen_kappa(ordered, b, weights="quadratic").value == close(expected)


def test_categoricals_in_different_orders_are_refused():
    a, b = graded(WORDS.get)
    a = pd.Categorical(a, ["low", "mid", "high"], ordered=True)
    b = pd.Categorical(b, ["high", "low", "mid"], ordered=True)
    assert refusal(kx.cohen_kappa, a, b, weights="linear").reasons == ["unordered_labels"]


@pytest.mark.parametrize("wrap", [list, pd.Categorical])
def test_words_are_never_ordered_alphabetically(wrap):
    error = refusal(kx.cohen_kappa, *map(wrap, graded(WORDS.get)), weights="linear")
    assert error.reasons == ["unordered_labels"]


@pytest.mark.parametrize("labels", [None, [10, 1, 2]])
@pytest.mark.parametrize(
    "method",
    [
        {"coefficient": "krippendorff_alpha", "level": "interval"},
        {"coefficient": "krippendorff_alpha", "level": "ratio"},
        {"coefficient": "icc2"},
    ],
    ids=naive.method_name,
)
def test_scores_are_taken_by_value_however_they_are_spelled(method, labels):
    a, b = graded(str)
    a[0], b[2] = "1.0", " +2e0"
    found = kx.cohen_kappa(a, b, labels=labels, **method)
    assert found.value == close(naive.value(GRADES, **method))


def test_a_missing_score_is_found_in_a_narrow_float_column():
    a, b = (np.array([*scores, -99.9], np.float32) for scores in graded(float))
    found = kx.cohen_kappa(a, b, coefficient="icc3", missing_values=[-99.9])
    assert found.value == close(naive.value(GRADES, "icc3"))


def test_a_word_among_scores_is_named_and_no_order_is_asked_for():
    error = refusal(kx.cohen_kappa, ["1", "2", "absent"], [1, 2, 3], coefficient="icc1")
    assert error.reasons == ["unsupported_values"]
    assert "column 'a' holds 'absent'" in str(error)


def test_ranks_of_words_are_not_compared_with_scores():
    ranked = pd.Categorical(graded(WORDS.get)[0], list(WORDS.values()), ordered=True)
    error = refusal(kx.cohen_kappa, ranked, graded(float)[1], coefficient="icc2")
    assert error.reasons == ["unsupported_values"]


def test_full_width_letters_are_a_spelling_and_superscripts_are_not():
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "buy")
    assert kx.cohen_kappa([wide, "sell"], ["buy", "sell"]).value == 1
    mixed = refusal(kx.cohen_kappa, [wide, "buy", "sell"], ["buy", "buy", "sell"])
    assert mixed.reasons == ["ambiguous_labels"]
    assert kx.cohen_kappa(["m²", "m2"], ["m²", "m2"]).value == 1
