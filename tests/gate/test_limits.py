import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from kappa_expectations.model import limits
from tests.helpers import LONG, PAIR, gate, reasons


def assert_refused(limit, data, **fields):
    outcome = gate(data, min_value=-1, **fields)
    assert (reasons(outcome), outcome.observed_value) == (["limit_exceeded"], None)
    assert f"more than {limit.most:,}" in outcome.details["summary"]
    assert limit.remedy in outcome.details["summary"]


def one_too_many(limit):
    return np.arange(limit.most + 1)


@pytest.mark.parametrize("kind", ["int64", "float64", "object", "category", "string[pyarrow]"])
def test_ids_are_not_taken_for_labels(kind):
    ids = pd.Series(one_too_many(limits.LABELS)).astype(kind)
    assert_refused(limits.LABELS, {"a": ids, "b": ids}, **PAIR)


def test_unused_categories_and_continuous_scores_are_not_held_to_the_label_limit():
    many = one_too_many(limits.LABELS)
    assert kx.cohen_kappa(pd.Categorical([1, 2], many), [1, 2]).value == 1
    assert kx.cohen_kappa(many / 7, many / 7, coefficient="icc2").value == 1


def test_ratio_alpha_refuses_too_many_values():
    scores = one_too_many(limits.RATIO_VALUES)
    method = {"coefficient": "krippendorff_alpha", "level": "ratio"}
    assert_refused(limits.RATIO_VALUES, {"a": scores, "b": scores}, **PAIR, **method)


def test_too_many_raters_are_refused():
    raters = one_too_many(limits.RATERS)
    assert_refused(
        limits.RATERS, {"item": raters // 2, "rater": raters, "label": raters % 2}, **LONG
    )


@pytest.mark.parametrize("segment_by", [["id"], ["high", "low"]])
def test_too_many_segments_are_refused(segment_by):
    ids = one_too_many(limits.SEGMENTS)
    frame = {"a": ids % 2, "b": ids % 2, "id": ids, "high": ids // 300, "low": ids % 300}
    assert_refused(limits.SEGMENTS, frame, **PAIR, segment_by=segment_by)


@pytest.mark.parametrize(
    ("kind", "n_labels"), [("rater_pair", 2), ("rater", 6000), ("label", 6000)]
)
def test_too_many_comparisons_are_refused(kind, n_labels):
    raters = np.arange(10_002)
    rows = {"item": raters * 0, "rater": raters, "label": raters % n_labels}
    assert_refused(limits.COMPARISONS, rows, **LONG, for_each=kind)


@pytest.mark.parametrize("counts", [[2**52, 2**52], [1, 10**400]])
def test_more_items_than_can_be_counted_exactly_are_refused(counts):
    assert_refused(limits.ITEMS, {"a": [0, 1], "b": [0, 1], "n": counts}, **PAIR, count_column="n")
