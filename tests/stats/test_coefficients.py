"""Seeded properties that every coefficient must have."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from kappa_expectations.model.ratings import paired
from kappa_expectations.model.summing import score_sums
from kappa_expectations.stats.coefficients import COEFFICIENTS
from kappa_expectations.stats.distances import NOMINAL
from kappa_expectations.stats.interval_alpha import IntervalAlpha
from tests.helpers import LONG, PAIR, close, from_table, melted, panel, refusal, rows_of
from tests.stats import naive

every_method = pytest.mark.parametrize("method", naive.METHODS, ids=naive.method_name)


def generated(seed, method):
    n_raters = naive.most_raters(method, 2 + (seed + 1) % 4)
    return panel(seed, 25, n_raters, n_labels=4, gaps=0.1 * (seed % 3)) ** 2


def figures(frame, **fields):
    fields = fields if "item_columns" in fields else {"column_list": list(frame), **fields}
    found = kx.agreement(frame, **fields)
    return [found.value, found.standard_error, *(found.confidence_interval or ()), found.n_items]


def same(numbers):
    return [close(number, 1e-9) for number in numbers]


@every_method
def test_the_value_is_the_one_in_the_definition(method, seeds):
    for seed in seeds(3):
        frame = generated(seed, method)
        assert figures(frame, **method)[0] == close(naive.value(rows_of(frame), **method))


@every_method
def test_the_order_of_rows_and_raters_changes_nothing(method, seeds):
    for seed in seeds(3):
        frame = generated(seed, method)
        expected = figures(frame, **method)
        shuffled = frame.sample(frac=1, random_state=seed)
        if method.get("level") != "interval" and "icc" not in method["coefficient"]:
            assert figures(shuffled, **method) == expected
        assert figures(shuffled.iloc[:, ::-1], **method) == same(expected)


@every_method
def test_renaming_labels_changes_nothing(method, seeds):
    for seed in seeds(2):
        frame = generated(seed, method)
        if method.get("weights") is None and method.get("level", "nominal") == "nominal":
            names = {0: "w", 1: "c", 4: "z", 9: "a"}.get
        elif method.get("level") == "ordinal":
            names = np.sqrt
        else:
            names = (2.5).__mul__
        names = (2.5).__mul__ if "icc" in method["coefficient"] else names
        assert figures(frame.map(names), **method) == same(figures(frame, **method))


@every_method
def test_wide_equals_long(method, seeds):
    for seed in seeds(3):
        frame = generated(seed, method)
        long = melted(frame).sample(frac=1, random_state=seed)
        long = long.dropna() if seed % 2 else long
        assert figures(long, **LONG, **method) == same(figures(frame, **method))


@every_method
def test_counted_rows_equal_expanded_rows(method, seeds):
    for seed in seeds(3):
        frame = generated(seed, method)
        counts = np.random.default_rng(seed).integers(0, 5, len(frame))
        counted = figures(
            frame.assign(n=counts), column_list=list(frame), count_column="n", **method
        )
        assert counted == same(figures(frame.loc[frame.index.repeat(counts)], **method))


@every_method
def test_counts_in_the_billions_stay_accurate(method):
    frame = generated(0, method)
    counts = [3 * 10**9 + at for at in range(len(frame))]
    found = figures(frame.assign(n=counts), column_list=list(frame), count_column="n", **method)
    assert found[0] == close(naive.value(rows_of(frame), counts=counts, **method))
    assert found[-1] == sum(counts)


@pytest.mark.parametrize("count", [-1, 0.5, None, "many", True])
def test_a_count_must_be_a_whole_number(count):
    error = refusal(kx.agreement, {"a": [1], "b": [1], "n": [count]}, **PAIR, count_column="n")
    assert error.reasons == ["unsupported_values"]
    assert "count_column 'n'" in str(error)


@pytest.mark.parametrize(
    "estimator", [IntervalAlpha(), *(COEFFICIENTS[f"icc{form}"].estimator for form in "123")]
)
def test_merged_score_sums_equal_the_whole(estimator, seeds):
    for seed in seeds(5):
        rng = np.random.default_rng(seed)
        scores = rng.normal(1000, 2, 50) + rng.normal(0, 1, (2, 50))
        # Parts can be merged only around one centre, so each gets a copy of one item to centre on.
        scores[:, -5:] = scores[:, -1:]
        part = np.append(rng.integers(0, 5, 45), range(5))
        split = paired(*scores, np.ones(50), part, 5, None)
        sums = score_sums(split, complete_items=not isinstance(estimator, IntervalAlpha))
        merged = estimator.estimates(sums.merged(np.zeros(5, int), 1), NOMINAL, 0.95)
        whole = estimator.estimates(
            replace(split, group=split.group * 0, n_groups=1), NOMINAL, 0.95
        )
        assert list(merged[0][:6]) == same(whole[0][:6])


@pytest.mark.parametrize("offset", [1e6, 1e12, -4e15])
@pytest.mark.parametrize("method", naive.METHODS[-8:], ids=naive.method_name)
def test_scores_stay_accurate_at_a_large_offset(method, offset):
    frame = panel(3, 30, 3, n_labels=9).astype(float)
    frame = frame + (abs(offset) if method.get("level") == "ratio" else offset)
    rows = frame.astype("int64").to_numpy().tolist()
    assert figures(frame, **method)[0] == close(naive.value(rows, **method))


def test_consistency_ignores_one_raters_huge_offset():
    frame = panel(3, 30, 3, n_labels=9)
    expected = naive.value(rows_of(frame), "icc3")
    assert figures(frame.assign(b=frame["b"] + 1e13), coefficient="icc3")[0] == close(expected)


def test_rounding_error_is_not_taken_for_variance_between_items():
    assert kx.cohen_kappa([0.1, 0.3, 0.2], [0.2, 0.0, 0.1], coefficient="icc1k").value is None


@pytest.mark.parametrize("weights", [None, "linear", "quadratic", "custom"])
def test_max_kappa_is_the_best_of_all_pairings(weights, seeds):
    for seed in seeds(4):
        rng = np.random.default_rng(seed)
        a, b = [0, 3, *rng.integers(0, 4, 4).tolist()], rng.integers(0, 4, 6).tolist()
        matrix = (rng.integers(1, 9, (4, 4)) * (1 - np.eye(4, dtype=int))).tolist()
        options = {"weights": matrix if weights == "custom" else weights, "labels": [0, 1, 2, 3]}
        pairings = {tuple(sorted(zip(a, order, strict=True))) for order in permutations(b)}
        best = max(naive.value(rows, **options) for rows in pairings)
        assert kx.cohen_kappa(a, b, **options).max_kappa == close(best, 1e-9)


def test_a_result_gives_the_table_behind_the_value():
    found = kx.agreement(from_table([[17, 8], [6, 19]], ["no", "yes"]), **PAIR)
    assert (found.labels, found.confusion_matrix) == (["no", "yes"], [[17, 8], [6, 19]])
    assert found.details["marginals"] == {"rows": [25, 25], "columns": [23, 27]}
    assert (found.observed_agreement, found.expected_agreement) == (close(0.72), close(0.5))
    assert found.max_kappa == close(Fraction(23, 25))
    assert found.details["landis_koch"]["word"] == "moderate"


def test_fifty_thousand_labels_need_no_square_table():
    labels = np.arange(50_000)
    found = kx.agreement(pd.DataFrame({"a": labels, "b": np.append(labels[:-1], 0)}), **PAIR)
    assert found.value == close(1 - Fraction(1, 49_999))
    assert (len(found.labels), found.details["n_labels"]) == (50, 50_000)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_reports_the_agreement_that_was_seen(level):
    frame = from_table([[3, 2], [2, 1]])
    found = kx.agreement(frame, **PAIR, coefficient="krippendorff_alpha", level=level)
    chance = Fraction(10 * 9 + 6 * 5, 16 * 15)
    assert (found.observed_agreement, found.expected_agreement) == (close(0.5), close(chance))
