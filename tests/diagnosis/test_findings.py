from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, PAIR, close, findings, from_table, gate, melted, panel, rows_of
from tests.stats import naive
from tests.support import real_file

HEALTHY = panel(0, 400, 2, skill=0.95)


def found_in(frame, min_value=0.7, **fields):
    inputs = PAIR if frame.shape[1] == 2 else {"column_list": list(frame)}
    return findings(gate(frame, **inputs, min_value=min_value, **fields).details)


def test_a_stuck_feed_comes_first_and_is_not_called_anything_else():
    found = found_in(HEALTHY.assign(b=1))
    assert next(iter(found)) == "stuck_feed"
    assert (found["stuck_feed"]["rater"], found["stuck_feed"]["label"]) == ("b", 1)
    assert not found.keys() & {"recoded_labels", "one_sided_labels"}


def test_a_stuck_rater_is_found_in_a_panel():
    assert found_in(panel(0, 200, 4).assign(c=0))["stuck_feed"]["rater"] == "c"


@pytest.mark.parametrize(
    "recode", [{0: 1, 1: 0}, {0: 1, 1: 2, 2: 0}, {0: 10, 1: 11, 2: 12}, {2: 7}]
)
def test_recoded_labels_come_with_the_mapping_and_its_kappa(recode):
    found = found_in(HEALTHY.assign(b=HEALTHY["b"].replace(recode)))["recoded_labels"]
    assert dict(found["mapping"]) == {new: old for old, new in recode.items()}
    assert found["kappa"] == close(naive.value(rows_of(HEALTHY)))


def test_a_label_that_only_one_side_uses_is_named():
    frame = HEALTHY.assign(b=HEALTHY["b"].mask(HEALTHY.index < 30, 9))
    found = found_in(frame)
    assert (found["one_sided_labels"]["rater"], found["one_sided_labels"]["labels"]) == ("b", [9])
    assert "recoded_labels" not in found


def test_marginals_that_rule_out_the_threshold_name_the_overused_label():
    found = found_in(from_table([[40, 0], [40, 20]], ["ok", "flag"]))["threshold_unreachable"]
    assert (found["rater"], found["label"]) == ("a", "flag")
    assert found["max_kappa"] == close(Fraction(2, 7))


def test_the_prevalence_paradox_gives_its_indices():
    frame = from_table([[90, 5], [3, 2]])
    found = found_in(frame)["prevalence_paradox"]
    indices = [found[name] for name in ("prevalence_index", "bias_index", "pabak", "ac1")]
    assert indices == [*map(close, [0.88, 0.02, 0.84, naive.value(rows_of(frame), "gwet_ac")])]


def test_the_most_confused_pair_is_named_with_figures_against_the_reference():
    frame = from_table([[50, 1, 1], [0, 30, 20], [2, 16, 30]], ["x", "y", "z"])
    found = found_in(frame, reference="a")["confused_labels"]
    assert found["pairs"] == [{"labels": ["y", "z"], "items": 36, "share": 0.9}]
    assert found["labels"][0] == {
        "label": "y",
        "share": close(97 / 300),
        "kappa": close(naive.value(rows_of(frame == "y"))),
        "specific_agreement": close(60 / 97),
        "sensitivity": close(30 / 50),
        "specificity": close(83 / 100),
        "precision": close(30 / 47),
    }


@pytest.mark.parametrize("coefficient", ["fleiss_kappa", "conger_kappa", "icc1", "icc2"])
def test_the_weak_rater_is_named_with_the_value_without_them(coefficient):
    frame = panel(0, 200, 4, skill=0.95).assign(c=panel(1, 200)["a"])
    found = found_in(frame, coefficient=coefficient)["weak_rater"]
    expected = naive.value(rows_of(frame.drop(columns="c")), coefficient)
    assert (found["rater"], found["value_without"]) == ("c", close(expected))


def test_the_items_said_to_be_needed_do_settle_it():
    frame = from_table([[13, 2], [2, 13]])
    needed = found_in(frame, 0.6)["too_few_to_tell"]["items_needed"]
    assert "too_few_to_tell" not in found_in(pd.concat([frame] * -(-needed // 30)), 0.6)
    assert "too_few_to_tell" in found_in(pd.concat([frame] * (needed // 90)), 0.6)


def healthy(seed, n_items, n_raters, n_labels, skewed):
    shares = 1 / np.arange(1, n_labels + 1) ** (2.5 if skewed else 0)
    gaps = 0.1 * (n_raters > 2) * (seed % 2)
    return panel(seed, n_items, n_raters, n_labels, 0.95, gaps, shares / shares.sum())


@pytest.mark.parametrize("n_raters", [2, 3, 6])
@pytest.mark.parametrize("n_labels", [2, 5, 30, 200])
def test_healthy_data_raises_no_finding(n_raters, n_labels, seeds):
    for seed, n_items, skewed in product(seeds(4), (60, 200, 2000), (False, True)):
        frame = healthy(seed, n_items, n_raters, n_labels, skewed)
        outcome = gate(frame, column_list=list(frame), min_value=0.5, min_coverage=0)
        # A small sample may truly fall short, or be too small to tell.
        if outcome.details["confidence_interval"][0] > 0.5:
            assert outcome.details["findings"] == [], (seed, n_items, skewed)


def test_a_healthy_crowd_raises_no_finding(seeds):
    for seed in seeds(3):
        rows = melted(panel(seed, 600, 3, skill=0.9))
        rows["rater"] += np.random.default_rng(seed).integers(0, 7, len(rows)).astype(str)
        assert kx.agreement(rows, **LONG).findings == []


def test_pandalm_tie_is_the_other_sides_zero():
    people = pd.read_json(real_file("pandalm/testset-v1.json"))
    model = pd.read_json(real_file("pandalm/gpt-3.5-turbo-testset-v1.json"))
    fields = {"column": "annotator1", "other_column": "gpt_result", "key_columns": ["idx"]}
    result = kx.agreement(people, model, **fields)
    found = findings(result.details)
    assert result.value == close(0.45665104495196185)
    assert found["recoded_labels"]["mapping"] == [["Tie", 0]]
    assert found["recoded_labels"]["kappa"] == close(0.46188406684213734)
    assert found["recoded_labels"]["alternatives"][0]["mapping"] == [["garbage", 0]]
    assert "garbage" in found["one_sided_labels"]["labels"]


def test_convabuse_names_annotator5():
    found = kx.agreement(
        pd.read_csv(real_file("convabuse/long.csv")),
        item_columns=["item_id"],
        rater_column="annotator_id",
        label_column="is_abuse",
        coefficient="krippendorff_alpha",
        level="ordinal",
        on_duplicates="latest",
        order_column="example_no",
    )
    weak = findings(found.details)["weak_rater"]
    assert (weak["rater"], weak["value_without"]) == ("Annotator5", close(0.7421921030853194))
    assert found.details["duplicates"] == {"repeated_rows": 357, "conflicts": 28}


@pytest.mark.parametrize(("n_labels", "is_compared_in_full"), [(8, True), (200, False)])
def test_the_weak_rater_is_found_in_a_large_panel(n_labels, is_compared_in_full):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, n_labels, 30_000)
    accuracies = {f"r{at}": 0 if at == 7 else 0.6 for at in range(30)}
    panel = {
        name: np.where(
            rng.random(len(truth)) < accuracy, truth, rng.integers(0, n_labels, len(truth))
        )
        for name, accuracy in accuracies.items()
    }
    found = kx.agreement(panel, column_list=list(panel))
    assert ("per_rater" in found.details) == is_compared_in_full
    [finding] = [each for each in found.findings if each["code"] == "weak_rater"]
    others = kx.agreement(panel, column_list=[name for name in panel if name != "r7"])
    assert (finding["rater"], finding["value_without"]) == ("r7", pytest.approx(others.value))


@pytest.mark.parametrize(
    ("code", "damage"),
    [
        ("recoded_labels", lambda labels: labels.replace({0: 1, 1: 0})),
        ("one_sided_labels", lambda labels: labels.replace({1: 7})),
        ("stuck_feed", lambda labels: labels * 0),
        ("weak_rater", lambda labels: np.roll(labels, 1)),
    ],
)
def test_with_joined_feeds_the_findings_name_only_the_vendor_at_fault(code, damage):
    frame = panel(0, 300, 3, skill=0.93)
    frame["b"] = damage(frame["b"])
    feeds = {f"vendor_{name}": frame[name].rename("label").reset_index() for name in frame}
    found = kx.agreement(feeds=feeds, column="label", key_columns=["index"])
    assert code in findings(found.details)
    assert {each["rater"] for each in found.findings if "rater" in each} == {"vendor_b"}


def test_a_rater_of_a_few_common_items_is_not_stuck():
    frame = panel(0, 400, 3, 2, shares=[0.9, 0.1]).astype(float)
    frame["d"] = pd.Series(0.0, range(12))
    frame.loc[0, "a"] = 1
    assert "stuck_feed" not in findings(kx.agreement(frame, column_list=list(frame)).details)


def test_two_labels_hold_all_the_disagreement():
    frame = panel(1, 50, 7, 2, gaps=0.3)
    [only] = kx.agreement(frame, column_list=list(frame)).details["confusions"]
    assert only["share"] == 1
