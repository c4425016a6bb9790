"""The files that --disputes and --consensus write."""

import csv
import json
from collections import Counter

import pandas as pd
import pytest

from tests.helpers import melted, panel
from tests.io.support import CLEAN, PAIR, invoke, refused, saved_as, written
from tests.routes import SMALL
from tests.support import ROOT

FRAME = panel(3, 400, gaps=0.2, skill=0.7).replace({0.0: "x", 1.0: "y", 2.0: "z"})
FRAME.loc[399] = ["only here", None, None]
LOOSE = ["--min=0", "--min-coverage=0", "--min-rater-coverage=0"]


def read(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path).astype(object).fillna("").to_dict("records")
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def arguments(folder, layout):
    """Each item's id is its number, and its text says so."""
    frame = FRAME.assign(story=[f"About {at}" for at in FRAME.index])
    if layout == "long":
        path = saved_as(folder, melted(frame, ["story"]), "long.csv")
        return [path, "--item=item", "--rater=rater", "--label=label"]
    frame = frame.reset_index(names="item")
    if layout == "wide":
        return [saved_as(folder, frame, "wide.csv"), "--id=item", *(f"--column={c}" for c in "abc")]
    files = [
        saved_as(
            folder, frame[["item", "story", name]].rename(columns={name: "label"}), f"{name}.{kind}"
        )
        for name, kind in zip("abc", ["csv", "parquet", "jsonl"], strict=True)
    ]
    return [*files, "--key=item", "--column=label"]


@pytest.fixture(params=["whole", "in parts"])
def route(request, monkeypatch):
    for setting in SMALL if request.param == "in parts" else ():
        monkeypatch.setattr(*setting)


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("layout", ["wide", "long", "feeds"])
def test_every_item_is_merged_and_every_dispute_listed(tmp_path, layout, suffix):
    merged, disputes = tmp_path / f"merged.{suffix}", tmp_path / f"disputes.{suffix}"
    outputs = ["--consensus", merged, "--disputes", disputes, "--text=story"]
    done = invoke("check", *arguments(tmp_path, layout), *LOOSE, *outputs)
    assert done.exit_code == 0, done.output
    rows = read(merged)
    assert sorted(int(row["item"]) for row in rows) == list(FRAME.index)
    for row in rows:
        given = FRAME.loc[int(row["item"])].dropna()
        votes = Counter(given)
        leaders = [label for label in votes if votes[label] == max(votes.values())]
        label = leaders[0] if len(leaders) == 1 else ""
        assert (row["label"], json.loads(row["votes"])) == (label, votes)
        assert json.loads(row["dissenters"]) == list(given.index[(given != label) & bool(label)])
    listed = read(disputes)
    assert {int(row["item"]) for row in listed} == set(FRAME.index[FRAME.nunique(axis=1) > 1])
    assert all(row["text"] == f"About {row['item']}" for row in listed)
    ranks = [-float(row["disagreement"]) for row in listed]
    assert ranks == sorted(ranks)


def test_dawid_skene_is_the_same_in_parts(tmp_path, monkeypatch):
    def merged():
        flags = [*LOOSE, "--consensus", tmp_path / "m.parquet", "--consensus-method=dawid_skene"]
        assert "converged after" in invoke("check", *arguments(tmp_path, "long"), *flags).stderr
        return pd.read_parquet(tmp_path / "m.parquet").sort_values("item", ignore_index=True)

    whole = merged()
    for setting in SMALL:
        monkeypatch.setattr(*setting)
    pd.testing.assert_frame_equal(merged(), whole)


def test_a_failed_gate_writes_its_votes_and_warns(tmp_path):
    done = invoke(
        "check", written(tmp_path, CLEAN), *PAIR, "--min=0.9", "--consensus", tmp_path / "m.csv"
    )
    assert (done.exit_code, len(read(tmp_path / "m.csv"))) == (1, 50)
    assert "35 agreed and 15 tie. The gate did not pass, so do not load them." in done.stderr


def test_nothing_is_written_where_nothing_was_measured(tmp_path):
    flags = [*PAIR, "--labels=None", "--consensus", tmp_path / "m.csv"]
    done = invoke("check", written(tmp_path, CLEAN), *flags)
    assert (done.exit_code, (tmp_path / "m.csv").exists()) == (1, False)
    assert "was not written" in done.stderr


def test_csv_is_inert_in_a_spreadsheet_and_parquet_is_exact(tmp_path):
    path = written(tmp_path, "id,vendor_a,vendor_b,story\n@x,=1+1,=1+1,a\n-1,-2.5,+x,\u00a0=cmd\n")
    for name in ("m.csv", "m.parquet"):
        flags = ["--id=id", "--text=story", "--disputes", tmp_path / "d.csv"]
        invoke("check", path, *PAIR, *flags, "--consensus", tmp_path / name)
    assert [(r["id"], r["label"]) for r in read(tmp_path / "m.csv")] == [
        ("'@x", "'=1+1"),
        ("-1", ""),
    ]
    assert read(tmp_path / "m.parquet")[0]["label"] == "=1+1"
    assert read(tmp_path / "d.csv")[0]["text"] == "'\u00a0=cmd"


@pytest.mark.parametrize("name", ["d.csv", "d.parquet"])
def test_no_disputes_give_a_file_with_no_rows(tmp_path, name):
    path = written(tmp_path, "vendor_a,vendor_b,story\nx,x,s\ny,y,t\n")
    assert (
        invoke("check", path, *PAIR, "--text=story", "--disputes", tmp_path / name).exit_code == 0
    )
    assert read(tmp_path / name) == []


def test_text_is_found_by_row_number_and_past_a_filter(tmp_path):
    path = written(
        tmp_path, "id,vendor_a,vendor_b,story,lang\n1,x,y,de,de\n1,x,y,en,en\n2,y,y,,en\n"
    )
    for ids in ([], ["--id=id"]):
        invoke(
            "check",
            path,
            *PAIR,
            *ids,
            "--where=lang=en",
            "--text=story",
            "--disputes",
            tmp_path / "d.csv",
        )
        assert [row["text"] for row in read(tmp_path / "d.csv")] == ["en"]


def test_an_item_is_never_shown_with_anothers_text(tmp_path):
    path = written(tmp_path, "id,vendor_a,vendor_b,story\n1,x,x,one\n1,x,y,two\n2,y,x,three\n")
    invoke("check", path, *PAIR, "--id=id", "--text=story", "--disputes", tmp_path / "d.csv")
    assert [row["text"] for row in read(tmp_path / "d.csv")] == ["", "three"]


def test_an_exports_questions_share_one_file(tmp_path):
    invoke(
        "check", ROOT / "fixtures/label_studio.json", "--min=0", "--consensus", tmp_path / "m.csv"
    )
    questions = Counter(row["question"] for row in read(tmp_path / "m.csv"))
    assert questions == {"urgency": 40, "topics": 40, "entities": 40}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--consensus-method=majority"], "needs --consensus"),
        (["--text=story", "--html=page.html"], "no file has that column"),
        (["--text=id"], "--text needs --html or --disputes"),
        (["--consensus=out.csv", "--disputes=out.csv"], "the same file"),
    ],
)
def test_flags_that_cannot_apply_are_refused(tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    assert words in refused(written(tmp_path, CLEAN), *PAIR, *flags)


def test_a_confusion_table_has_no_items_to_merge(tmp_path):
    table = written(tmp_path, ",y,n\ny,20,5\nn,10,15\n")
    assert "only their counts" in refused(
        table, "--table", "--min=0", "--consensus", tmp_path / "m.csv"
    )
