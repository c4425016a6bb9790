import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, PAIR, melted, refusal

PANEL = pd.DataFrame(
    [
        ["buy", "buy", "buy"],
        ["buy", "sell", "sell"],
        ["buy", "sell", None],
        [None, "rare", None],
        [None, None, None],
        ["sell", None, "sell"],
    ],
    columns=list("abc"),
)
MERGED = [
    ["buy", "agreed", 1, {"buy": 3}, []],
    ["sell", "majority", 2 / 3, {"sell": 2, "buy": 1}, ["a"]],
    [None, "tie", 0.5, {"buy": 1, "sell": 1}, []],
    ["rare", "single", 1, {"rare": 1}, []],
    [None, "unrated", -1, {}, []],
    ["sell", "agreed", 1, {"sell": 2}, []],
]
FEEDS = {name: PANEL[name].rename("label").rename_axis("id").reset_index() for name in PANEL}
KEYED = {"column": "label", "key_columns": ["id"]}


def rows(frame):
    assert list(frame)[-5:] == ["label", "status", "confidence", "votes", "dissenters"]
    return (
        frame.sort_values(frame.columns[0]).fillna({"confidence": -1}).iloc[:, 1:].values.tolist()
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"frame": PANEL, "column_list": list("abc")},
        {
            "frame": PANEL,
            "column_list": list("abc"),
            "coefficient": "icc3",
            "labels": ["buy", "sell", "rare"],
        },
        {"frame": melted(PANEL).sample(frac=1, random_state=0), **LONG},
        {"feeds": {**FEEDS, "c": FEEDS["c"].dropna()}, **KEYED},
    ],
    ids=["wide", "scored", "long", "feeds"],
)
def test_every_layout_gives_the_same_rows(fields):
    assert rows(kx.consensus(**fields)) == MERGED


def test_label_rules_apply_before_the_vote():
    frame = {"a": ["Buy", "sell", "skip"], "b": ["B", "SELL", "SELL"]}
    merged = kx.consensus(frame, **PAIR, label_map=[["b", "B", "Buy"]], missing_values=["skip"])
    assert merged["status"].tolist() == ["agreed", "agreed", "single"]


@pytest.mark.parametrize("method", ["majority", "dawid_skene"])
def test_scores_vote_as_they_are(method):
    frame = {"a": [1.5, 2.0, 1.5], "b": [1.5, 2.0, None]}
    merged = kx.consensus(frame, **PAIR, coefficient="icc3", method=method)
    assert merged["votes"].tolist() == [{1.5: 2}, {2: 2}, {1.5: 1}]


def test_sets_vote_as_wholes():
    frame = {"a": [["x", "y"], ["x"]], "b": [["y", "x"], []]}
    merged = kx.consensus(frame, **PAIR, coefficient="krippendorff_alpha", level="masi")
    assert merged["status"].tolist() == ["agreed", "tie"]
    assert merged["label"][0] == '["x", "y"]'


def test_a_repeat_is_refused_or_dropped_and_a_row_with_no_key_is_no_item():
    first = {"id": [1, 2, 2, None], "label": list("xxyx")}
    second = {"id": [1, 2], "label": list("xx")}
    assert refusal(kx.consensus, first, second, **KEYED).reason == "duplicate_keys"
    merged = kx.consensus(first, second, **KEYED, on_duplicates="drop")
    assert merged[["id", "status"]].values.tolist() == [[1, "agreed"], [2, "unrated"]]


def test_dawid_skene_says_how_it_ended_and_shows_the_tied_votes_that_it_settled():
    frame = pd.DataFrame(map(list, ["000", "001", "111", "110", "000", "0-1"]), columns=list("abc"))
    merged = kx.consensus(
        frame, column_list=list("abc"), missing_values=["-"], method="dawid_skene"
    )
    assert merged.attrs == {"rounds": 18, "converged": True}
    settled = ["0", "majority", pytest.approx(0.711859, abs=1e-6), {"0": 1, "1": 1}, ["c"]]
    assert rows(merged)[-1] == settled


@pytest.mark.parametrize("method", ["majority", "dawid_skene"])
@pytest.mark.parametrize("n_rows", [0, 2])
def test_no_ratings_give_no_labels(method, n_rows):
    merged = kx.consensus({"a": [None] * n_rows, "b": [None] * n_rows}, **PAIR, method=method)
    assert merged["status"].tolist() == ["unrated"] * n_rows


def test_an_id_does_not_hide_a_column_of_the_result():
    merged = kx.consensus(PANEL.assign(status=list("uvwxyz")), **PAIR, id_columns="status")
    assert (merged["item.status"][0], merged["status"][0]) == ("u", "agreed")


def test_wrong_options_and_too_many_labels_are_refused():
    with pytest.raises(ValueError, match="'majority' and 'dawid_skene'"):
        kx.consensus(PANEL, **PAIR, method="mean")
    ids = {"a": range(8000), "b": range(8000)}
    assert refusal(kx.consensus, ids, **PAIR, method="dawid_skene").reason == "limit_exceeded"
