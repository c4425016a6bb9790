"""A rater who is not there fails the gate by name, and designs with gaps do not."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import JOIN, LONG, PAIR, from_table, gate, melted, panel, reasons

THREE = {"column_list": ["a", "b", "c"], "min_value": 0.5}
ROWS = {**LONG, "min_value": 0.5}


def cut(kept):
    frame = panel(0, 200, skill=0.95)
    return frame.assign(c=frame["c"].where(frame.index < kept))


def assert_names(outcome, rater):
    assert reasons(outcome) == ["low_coverage"]
    assert repr(rater) in outcome.details["problems"][0]["message"]


@pytest.mark.parametrize("kept", [0, 1, 99])
def test_a_rater_with_under_half_fails_beside_two_who_rated_all(kept):
    assert_names(gate(cut(kept), **THREE), "c")
    assert_names(gate(melted(cut(kept)), **ROWS), "c")
    assert_names(gate(melted(cut(kept)).dropna(), **ROWS, raters=["a", "b", "c"]), "c")


def test_half_is_enough_and_min_rater_coverage_moves_that_line():
    assert gate(cut(100), **THREE).success
    assert gate(cut(20), **THREE, min_rater_coverage=0.1).success
    assert_names(gate(cut(150), **THREE, min_rater_coverage=0.8), "c")
    assert_names(gate(melted(cut(150)).dropna(), **ROWS, min_rater_coverage=0.8), "c")


def test_a_third_rater_of_a_few_rows_passes_unless_listed():
    rows = melted(cut(20)).dropna()
    assert gate(rows, **ROWS).success
    assert gate(rows, **ROWS, raters=["A", "b"], min_rater_coverage=0.9).success


def test_rotating_designs_and_crowds_pass():
    frame = panel(1, 200, 5, skill=0.95).astype(float)
    rotating = frame.where((np.arange(200)[:, None] + np.arange(5)) % 5 < 2)
    assert gate(rotating, column_list=list(rotating), min_value=0.5).success
    assert gate(melted(rotating), **ROWS).success
    crowd = melted(rotating).dropna()
    skipped = pd.DataFrame({"item": range(4), "rater": 999, "label": None})
    assert gate(pd.concat([crowd.assign(rater=range(len(crowd))), skipped]), **ROWS).success


def test_a_rater_of_a_rotating_design_whose_rows_are_blank_fails():
    rows = melted(panel(2, 200, skill=0.95)).query("rater != 'c' or item < 40")
    assert_names(gate(rows.assign(label=rows["label"].where(rows["rater"] != "c")), **ROWS), "c")


@pytest.mark.parametrize("layout", ["columns", "rows", "feeds"])
@pytest.mark.parametrize("selective", [True, False])
def test_abstaining_on_one_label_fails_and_on_any_rows_does_not(layout, selective):
    frame = from_table(np.diag([460, 460, 80]), ["buy", "sell", "fraud"])
    is_blank = frame["a"] == "fraud" if selective else frame.index % 13 == 0
    frame = frame.assign(b=frame["b"].mask(is_blank), id=frame.index)
    data, fields = {
        "columns": ([frame], PAIR),
        "rows": ([melted(frame[["a", "b"]]).dropna()], LONG),
        "feeds": ([frame[["id", "a"]], frame[["id", "b"]].dropna()], JOIN),
    }[layout]
    outcome = gate(*data, **fields, min_value=0.5)
    assert outcome.success != selective
    if selective:
        assert_names(outcome, "b")
        assert "'fraud'" in outcome.details["summary"]


def test_random_gaps_raise_no_alarm(seeds):
    for seed in seeds(60):
        frame = panel(seed, 400, 2 + seed % 2, 8, 0.95, 0.04, [0.5, 0.3, 0.1, *[0.02] * 5])
        assert gate(frame, column_list=list(frame), min_value=0.5, min_coverage=0.8).success


def test_a_column_cut_to_a_few_ratings_fails_beside_raters_with_gaps_of_their_own():
    frame = cut(3).assign(b=lambda frame: frame["b"].where(frame.index % 8 > 0))
    assert_names(gate(frame, **THREE, min_coverage=0.8), "c")


def test_a_third_rater_of_only_the_flagged_items_passes():
    frame = panel(0, 1000, skill=0.95, shares=[0.7, 0.15, 0.15])
    assert gate(melted(frame.assign(c=frame["c"].where(frame["a"] > 0))).dropna(), **ROWS).success


@pytest.mark.parametrize("n_second", [80, 900])
def test_teams_with_labels_of_their_own_pass(n_second):
    second = (panel(2, n_second, 2, 2, 0.95) + 2).set_axis(["c", "d"], axis=1)
    frame = pd.concat([panel(1, 1000, 2, 2, 0.95), second], ignore_index=True)
    assert gate(melted(frame).dropna(), **ROWS).success


def test_abstaining_on_one_label_fails_against_a_crowd_and_among_scores():
    frame = from_table(np.diag([460, 460, 80]), [1, 2, 3])
    frame = frame.assign(b=frame["b"].mask(frame["a"] == 3))
    rows = melted(frame).dropna()
    crowd = rows.assign(rater=rows["rater"].where(rows["rater"] == "b", rows["item"] % 50))
    assert_names(gate(crowd, **ROWS), "b")
    assert_names(gate(frame, **PAIR, coefficient="icc2", min_value=0.5), "b")
