import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

import kappa_expectations as kx
from kappa_expectations.cli import main
from tests.helpers import LONG, close, findings, gate, melted, panel, reasons, refusal
from tests.support import details, pandas_batch, real_file

PEOPLE = ["annotator1", "annotator2", "annotator3"]
FOUR = {"column_list": list("abcd"), "candidate": "d"}


@pytest.fixture(scope="module")
def pandalm():
    files = ["testset-v1.json", "pandalm-7b-testset-v1.json", "gpt-3.5-turbo-testset-v1.json"]
    people, own, gpt = (
        pd.DataFrame(json.loads(real_file(f"pandalm/{name}").read_text())).set_index("idx")
        for name in files
    )
    answers = gpt["gpt_result"].map({"1": 1, "2": 2, "Tie": 0})
    return people[PEOPLE].assign(pandalm=own["pandalm_result"], gpt=answers, constant=1)


def with_gaps(frame):
    return frame.assign(**{p: frame[p].mask(frame.index % 5 == at) for at, p in enumerate(PEOPLE)})


# From a separate program: items, value, panel, the gap's error and ends, the value's lower end.
@pytest.mark.parametrize(
    ("name", "change", "options", "expected"),
    [
        ("pandalm", None, {}, (999, 0.424049, 0.864209, 0.024135, -0.491035, -0.389287, 0.375825)),
        ("gpt", None, {}, (974, 0.477778, 0.865966, 0.023777, -0.438504, -0.337871, 0.429933)),
        (
            "pandalm",
            None,
            {"weights": "quadratic", "labels": [1, 0, 2]},
            (999, 0.490694, 0.877163, 0.026511, -0.442788, -0.330148, 0.435950),
        ),
        (
            "pandalm",
            with_gaps,
            {},
            (999, 0.401929, 0.866317, 0.028273, -0.523380, -0.405396, 0.346776),
        ),
        ("constant", None, {}, (999, 0, 0.864209, 0.011551, -0.890515, -0.837903, -0.006727)),
        (
            "annotator3",
            None,
            {},
            (999, 0.870303, 0.852023, 0.012489, -0.009856, 0.046416, 0.843579),
        ),
    ],
)
def test_pandalm(pandalm, name, change, options, expected):
    frame = change(pandalm) if change else pandalm
    outcome = gate(frame, column_list=sorted({*PEOPLE, name}), candidate=name, **options)
    found = outcome.details["candidate"]
    assert (
        outcome.details["n_items"],
        outcome.observed_value,
        found["panel_value"],
        found["gap_standard_error"],
        *found["gap_interval"],
        outcome.details["confidence_interval"][0],
    ) == pytest.approx(expected, abs=1e-6)
    assert reasons(outcome) == ([] if name in PEOPLE else ["behind_panel"])


def by_definition(frame, candidate, sample_weight=None, **options):
    """The candidate's and the panel's mean kappa, from scikit-learn."""
    rows = []
    weight = pd.Series(1.0 if sample_weight is None else sample_weight, frame.index)
    for first, second in combinations(frame.columns.drop(candidate), 2):
        shared = frame[[first, second, candidate]].dropna()
        if len(shared) >= 10:
            panels, *own = (
                cohen_kappa_score(
                    shared[x], shared[y], sample_weight=weight[shared.index], **options
                )
                for x, y in combinations(shared, 2)
            )
            rows.append((weight[shared.index].sum(), np.mean(own), panels))
    items, *kappas = np.array(rows).T
    return [close(np.average(each, weights=items)) for each in kappas]


def figures(found):
    return [found["value"], found["panel_value"]]


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_every_layout_gives_the_means_in_the_definition(weights):
    frame = panel(1, 200, 4, gaps=0.05)
    expected = by_definition(frame, "d", weights=weights)
    feeds = {name: frame[name].dropna().rename("label").reset_index() for name in frame}
    options = {"candidate": "d", "weights": weights}
    wide, *others = (
        found.details["candidate"]
        for found in (
            kx.agreement(frame, column_list=list(frame), **options),
            kx.agreement(melted(frame), **LONG, coefficient="cohen_kappa", **options),
            kx.agreement(feeds=feeds, column="label", key_columns=["index"], **options),
        )
    )
    for found in (wide, *others):
        assert figures(found) == expected
        assert found["gap_interval"] == pytest.approx(wide["gap_interval"])


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_named_weights_equal_their_matrix(weights):
    matrix = np.abs(np.subtract.outer(range(4), range(4))) ** (1 if weights == "linear" else 2)
    named, custom = (
        kx.agreement(panel(2, 80, 4, 4), **FOUR, weights=each, labels=[0, 1, 2, 3]).details
        for each in (weights, matrix.tolist())
    )
    assert named["candidate"]["gap_interval"] == pytest.approx(custom["candidate"]["gap_interval"])


def test_an_equal_passes_where_a_fixed_threshold_would_fail_the_whole_panel():
    expectation = kx.ExpectMulticolumnAgreementToBeBetween(**FOUR)
    result = pandas_batch(panel(0, 3000, 4, skill=0.7)).validate(expectation)
    assert result.success
    assert result.result["observed_value"] == details(result)["candidate"]["value"] < 0.55
    assert "the panel's own is 0." in details(result)["summary"]


def test_too_few_items_prove_nothing_unless_max_gap_is_wide():
    frame = panel(0, 60, 4, skill=0.9)
    assert "do not prove" in gate(frame, **FOUR).details["summary"]
    assert gate(frame, **FOUR, max_gap=0.5).success
    assert reasons(gate(frame, **FOUR, max_gap=0.5, min_value=0.95)) == ["below_min"]


def test_a_constant_fails_even_beside_a_panel_that_agrees_only_by_chance():
    outcome = gate(panel(0, 3000, 3, skill=0).assign(d=0), **FOUR)
    assert reasons(outcome) == ["behind_panel"]
    assert "beyond chance" in outcome.details["summary"]
    assert findings(outcome.details)["stuck_feed"]["rater"] == "d"


def test_skipping_the_hard_items_fails_and_skipping_at_random_does_not():
    frame = panel(0, 3000, 4, skill=0.93)
    split = frame[list("abc")].nunique(axis=1) > 1
    hard = gate(frame.assign(d=frame["d"].mask(split & (frame.index % 2 == 0))), **FOUR)
    assert hard.details["coverage"] > 0.9
    assert reasons(hard) == ["low_coverage"]
    assert "on which the panel is split" in hard.details["summary"]
    assert gate(frame.assign(d=frame["d"].mask(frame.index % 11 == 0)), **FOUR).success


def test_items_without_the_candidate_or_a_pair_count_against_coverage():
    frame = panel(0, 2000, 4).astype(float)
    frame.loc[:149, "d"] = frame.loc[150:299, ["a", "b"]] = np.nan
    outcome = gate(frame, **FOUR)
    assert (outcome.details["n_items"], reasons(outcome)) == (1700, ["low_coverage"])
    assert outcome.details["left_out"] == {"missing_label": 300}


def test_a_crowd_with_no_lasting_pair_is_no_panel():
    rows = [(i, rater, i % 2) for i in range(50) for rater in ("judge", f"x{i}", f"y{i}")]
    frame = pd.DataFrame(rows, columns=["item", "rater", "label"])
    assert reasons(gate(frame, **LONG, candidate="judge")) == ["too_few_items"]
    assert refusal(kx.agreement, frame, **LONG, candidate="absent").reason == "missing_column"


def test_the_result_says_where_the_candidate_departs_from_a_united_panel():
    rows = ["xxxx"] * 20 + ["yyyy"] * 10 + ["yyyx"] * 6 + ["zzzx"] * 2 + ["xyzx"] * 3
    frame = pd.DataFrame(map(list, rows), columns=list("abcd"))
    found = kx.agreement(frame, **FOUR).details["candidate"]
    assert (found["united_items"], found["departed_items"]) == (38, 8)
    assert [list(each.values()) for each in found["departures"]] == [
        ["y", "x", 6, 6 / 16],
        ["z", "x", 2, 1],
    ]
    assert len(found["panel"]) == 3
    for member in found["panel"]:
        kappas = {name: cohen_kappa_score(frame[member["rater"]], frame[name]) for name in frame}
        assert member["with_candidate"] == close(kappas.pop("d"))
        assert member["with_panel"] == close((sum(kappas.values()) - 1) / 2)
        assert member["n_items"] == 41


def test_each_labels_figures_are_the_candidates():
    frame = panel(0, 300, 3, skill=1).assign(d=panel(1, 300)["a"])
    for each in kx.agreement(frame, **FOUR).details["per_label"]:
        assert each["kappa"] == close(cohen_kappa_score(*(frame[x] == each["label"] for x in "ad")))


def test_the_command_takes_a_candidate_among_feeds(tmp_path):
    frame = panel(0, 1500, 3).assign(d=panel(1, 1500)["a"])
    for name in frame:
        frame[name].rename("label").to_csv(tmp_path / f"{name}.csv", index_label="id")
    words = ["check", *map(str, sorted(tmp_path.iterdir())), "--key", "id", "--column", "label"]
    runs = [CliRunner().invoke(main, [*words, "--candidate", name]) for name in "ad"]
    assert [run.exit_code for run in runs] == [0, 1]
    assert "behind_panel" in runs[1].output


def test_a_segment_in_which_the_candidate_guesses_fails():
    frame = panel(0, 6000, 4).assign(part=lambda rows: rows.index // 200)
    assert gate(frame, **FOUR, segment_by="part").success
    frame.loc[:199, "d"] = frame["d"][200:400].to_numpy()
    outcome = gate(frame, **FOUR, segment_by="part")
    worst = outcome.details["groups"][0]
    assert (reasons(outcome), worst["reasons"]) == (["group_failed"], ["behind_panel"])
    assert figures(worst) == by_definition(frame[list("abcd")][:200], "d")


@pytest.mark.parametrize(("wrong", "status"), [(0, "not_judged"), (1, "unproven"), (60, "failed")])
def test_a_segment_on_which_the_panel_gives_one_label(wrong, status):
    plain = pd.DataFrame(
        {"a": 0, "b": 0, "c": 0, "d": [1] * wrong + [0] * (120 - wrong), "part": -1}
    )
    frame = pd.concat([panel(0, 6000, 4).assign(part=lambda rows: rows.index // 200), plain])
    groups = gate(frame, **FOUR, segment_by="part").details["groups"]
    assert [group["status"] for group in groups if group["key"]["part"] == -1] == [status]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({**FOUR, "coefficient": "icc2"}, "compared by cohen_kappa"),
        ({**FOUR, "for_each": "rater"}, "for_each does not apply"),
        ({"column_list": ["a", "d"], "candidate": "d"}, "two or more other raters"),
    ],
)
def test_what_a_candidate_cannot_be_combined_with(fields, message):
    with pytest.raises(ValueError, match=message):
        kx.agreement(panel(0, 20, 4), **fields)
