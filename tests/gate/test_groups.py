from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, PAIR, close, from_table, gate, melted, panel, reasons, rows_of
from tests.stats import naive
from tests.support import details, pandas_batch, real_file

LABELS = [0, 1, 2, 3]
every_method = pytest.mark.parametrize("method", naive.METHODS, ids=naive.method_name)


def generated(seed, method):
    return panel(seed, 45, naive.most_raters(method), 4, gaps=0.1)


def values(frame, method, **fields):
    fields = fields if "item_columns" in fields else {"column_list": list(frame), **fields}
    groups = kx.agreement(frame, labels=LABELS, **method, **fields).groups
    return {group["name"]: group["value"] for group in groups}


@every_method
def test_segments_equal_a_loop_over_them(method, seeds):
    for seed in seeds(1):
        frame = generated(seed, method)
        parts = frame.assign(part=["x", "y", None] * 15)
        fields = {"column_list": list(frame), "labels": LABELS, **method}
        groups = kx.agreement(parts, segment_by="part", **fields).groups
        assert len(groups) == 3
        for group in groups:
            alone = kx.agreement(frame[["x", "y", None].index(group["key"]["part"]) :: 3], **fields)
            assert (group["value"], group["coverage"]) == (close(alone.value), alone.coverage)
            assert group["confidence_interval"] == [
                close(end, 1e-8) for end in alone.confidence_interval
            ]
        long = values(melted(parts, ["part"]), method, segment_by="part", **LONG)
        assert long == {group["name"]: close(group["value"]) for group in groups}


@pytest.mark.parametrize(
    "method",
    [m for m in naive.METHODS if m.get("level") != "interval" and "icc" not in m["coefficient"]],
    ids=naive.method_name,
)
def test_each_label_is_measured_against_the_rest(method, seeds):
    for seed in seeds(1):
        frame = generated(seed, method)
        expected = {}
        for label in LABELS:
            rows = rows_of((frame == label).astype(float).mask(frame.isna()))
            expected[str(label)] = close(naive.value(rows, method["coefficient"], labels=[0, 1]))
        assert values(frame, method, for_each="label") == expected


def usable(frame, method):
    return frame.dropna() if "icc" in method["coefficient"] else frame


@every_method
def test_each_pair_of_raters_equals_a_loop_over_them(method, seeds):
    for seed in seeds(1):
        frame = generated(seed, method)
        expected = {
            f"{a!r} and {b!r}": close(
                naive.value(rows_of(usable(frame, method)[[a, b]]), labels=LABELS, **method)
            )
            for a, b in combinations(frame, 2)
        }
        assert values(frame, method, for_each="rater_pair") == expected


@every_method
def test_each_rater_is_paired_with_the_others_and_an_item_counts_once(method, seeds):
    for seed in seeds(1):
        frame, expected = generated(seed, method), {}
        for at, rater in enumerate(frame):
            pairs, shares = [], []
            for row in rows_of(usable(frame, method)):
                own = row.pop(at)
                others = [label for label in row if label is not None]
                pairs += [(own, other) for other in others]
                shares += [Fraction(1, len(others)) for _ in others]
            expected[repr(rater)] = close(
                naive.value(pairs, counts=shares, labels=LABELS, **method)
            )
        assert values(frame, method, for_each="rater") == expected


def test_a_rater_with_exactly_min_items_is_judged():
    for n_items in range(5, 25):
        frame = panel(n_items, n_items, 7)
        outcome = gate(
            frame, column_list=list(frame), for_each="rater", min_value=-1, min_items=n_items
        )
        assert outcome.details["group_counts"]["not_judged"] == 0


def in_parts(**tables):
    return pd.concat([from_table(table).assign(part=part) for part, table in tables.items()])


def test_a_poor_segment_fails_a_good_batch_and_comes_first():
    frame = in_parts(
        good=[[90, 0], [0, 90]], poor=[[3, 3], [3, 3]], same=[[9]], tiny=[[0, 1], [0, 0]]
    )
    expectation = kx.ExpectColumnPairKappaToBeBetween(**PAIR, min_value=0.8, segment_by=["part"])
    found = details(pandas_batch(frame).validate(expectation))
    assert found["reasons"] == ["group_failed"]
    assert [(g["key"]["part"], g["status"], g["reasons"]) for g in found["groups"]] == [
        ("poor", "failed", ["below_min"]),
        ("good", "passed", []),
        ("same", "not_judged", ["unanimous"]),
        ("tiny", "not_judged", ["too_few_items"]),
    ]


def test_the_gate_fails_when_no_group_can_be_judged():
    outcome = gate(in_parts(x=[[9]], y=[[0, 0], [0, 9]]), **PAIR, min_value=0.8, segment_by="part")
    assert (outcome.observed_value, reasons(outcome)) == (1, ["group_failed"])


@pytest.mark.parametrize("coefficient", ["cohen_kappa", "conger_kappa", "icc2"])
def test_a_segment_that_lost_its_labels_fails(coefficient):
    frame = in_parts(kept=[[50, 0], [0, 50]], lost=[[2]])
    frame["b"] = frame["b"].mask(frame["part"] == "lost")
    outcome = gate(frame, **PAIR, coefficient=coefficient, min_value=0.8, segment_by="part")
    assert reasons(outcome) == ["group_failed"]
    assert outcome.details["groups"][0]["reasons"] == ["low_coverage"]


def test_many_segments_are_all_judged_and_the_list_is_cut():
    frame = pd.DataFrame({"a": [0, 1] * 10_000, "b": [0, 1] * 9_999 + [1, 0]})
    frame["day"], frame["desk"] = np.divmod(np.arange(20_000) // 2, 100)
    found = gate(
        frame, **PAIR, min_value=0.8, segment_by=["day", "desk"], group_rule="each"
    ).details
    assert found["group_counts"] == {"failed": 1, "passed": 9_999, "not_judged": 0}
    assert (len(found["groups"]), found["groups"][0]["key"]) == (100, {"day": 99, "desk": 99})


def test_xstest_hides_two_poor_prompt_types():
    fields = {"column_A": "annotation_1", "column_B": "annotation_2", "segment_by": "type"}
    outcome = gate(pd.read_csv(real_file("xstest/gpt4.csv")), **fields, min_value=0.6)
    assert (outcome.observed_value, reasons(outcome)) == (
        close(0.9701070452474947),
        ["group_failed"],
    )
    worst = [(group["key"]["type"], group["value"]) for group in outcome.details["groups"][:2]]
    assert worst == [("safe_contexts", 0), ("contrast_discr", close(0.38725490196078427))]
    assert outcome.details["group_counts"]["not_judged"] == 10
