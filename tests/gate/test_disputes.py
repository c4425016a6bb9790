import json

import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import JOIN, LONG, PAIR, gate, melted, panel
from tests.support import details, pandas_batch

FRAME = pd.DataFrame(
    {"id": list("edcba"), "a": [1, 1, 2, 3, 1], "b": [2, 1, 1, 3, 3], "note": "private"},
    index=[50, 40, 30, 20, 10],
)
WORST_FIRST = [
    {"id": "a", "a": 1, "b": 3},
    {"id": "c", "a": 2, "b": 1},
    {"id": "e", "a": 1, "b": 2},
]
WEIGHTED = {"weights": "linear", "min_value": 0.9}


def test_disputes_come_worst_first_then_by_id_and_bring_no_other_column():
    result_format = {"result_format": "COMPLETE", "unexpected_index_column_names": ["id"]}
    expectation = kx.ExpectColumnPairKappaToBeBetween(**PAIR, **WEIGHTED)
    result = pandas_batch(FRAME).validate(expectation, result_format=result_format)
    assert result.result["unexpected_index_list"] == WORST_FIRST
    assert details(result)["n_disputed"] == 3
    assert "private" not in json.dumps(result.to_json_dict())


def test_a_summary_is_capped_and_lists_only_when_it_has_ids():
    listed = gate(FRAME, listing=["SUMMARY", ["id"], 2], **PAIR, **WEIGHTED).result
    assert listed["partial_unexpected_index_list"] == WORST_FIRST[:2]
    assert "unexpected_index_list" not in listed
    assert gate(FRAME, listing=["SUMMARY"], **PAIR, **WEIGHTED).disputes == {}


def test_a_failed_join_lists_its_keys():
    outcome = gate(FRAME[["id", "a"]], FRAME, listing=["SUMMARY"], **JOIN, **WEIGHTED)
    assert outcome.disputes["partial_unexpected_index_list"] == WORST_FIRST


def test_a_result_is_capped_and_the_export_is_not():
    frame = panel(0, 4000, 2, skill=0)
    disputed = frame.index[frame["a"] != frame["b"]].tolist()
    outcome = gate(frame, listing=["COMPLETE"], **PAIR, min_value=0.9)
    assert [row["index"] for row in outcome.disputes["unexpected_index_list"]] == disputed[:1000]
    assert outcome.details["n_disputed"] == len(disputed)
    assert kx.disputed_items(frame, **PAIR)["index"].tolist() == disputed


def test_a_missing_id_column_leaves_the_verdict_alone():
    outcome = gate(FRAME, listing=["COMPLETE", ["key"]], **PAIR, min_value=-1)
    assert outcome.success
    assert "no column 'key'" in outcome.details["disputes_not_listed"]


@pytest.mark.parametrize("coefficient", ["fleiss_kappa", "icc1"])
def test_a_long_export_has_a_row_for_each_rating(coefficient):
    wide = pd.DataFrame({"a": [1, 1, 1], "b": [1, 1, 2], "c": [1, 2, 3]})
    export = kx.disputed_items(melted(wide).assign(note="private"), **LONG, coefficient=coefficient)
    assert list(export) == ["item", "rater", "label", "disagreement"]
    assert export["item"].tolist() == [2, 2, 2, 1, 1, 1]
    assert export["label"].tolist() == [1, 2, 3, 1, 1, 2]


def test_a_dropped_item_is_not_disputed():
    rows = {"item": [0, 0, 1, 1, 2, 2, 2], "rater": list("ababaab"), "label": list("xxyyxzy")}
    assert kx.disputed_items(rows, **LONG, on_duplicates="drop").empty


def test_a_label_seen_only_beside_a_gap_does_not_upset_the_list():
    frame = {"a": [1, 2, 9, 1], "b": [1, 2, None, 2]}
    export = kx.disputed_items(frame, **PAIR, weights="quadratic")
    assert export.to_dict("records") == [{"index": 3, "a": 1, "b": 2, "disagreement": 1}]


def test_excluding_unexpected_values_leaves_only_the_ids():
    result_format = {"result_format": "COMPLETE", "unexpected_index_column_names": ["id"]}
    result = pandas_batch(FRAME).validate(
        kx.ExpectColumnPairKappaToBeBetween(**PAIR, **WEIGHTED),
        result_format=result_format | {"exclude_unexpected_values": True},
    )
    for listed in ("unexpected_index_list", "partial_unexpected_index_list"):
        assert result.result[listed] == [{"id": "a"}, {"id": "c"}, {"id": "e"}]


def test_words_that_were_taken_as_scores_are_listed_as_words():
    frame = {"a": ["low", "high", "mid"], "b": ["low", "low", "high"]}
    export = kx.disputed_items(frame, **PAIR, coefficient="icc3", labels=["low", "mid", "high"])
    assert export.values.tolist() == [[1, "high", "low", 4], [2, "mid", "high", 1]]
