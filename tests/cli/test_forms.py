"""A file for each feed."""

import json
import re
import shlex
import shutil
from itertools import combinations

import pandas as pd
import pytest

from kappa_expectations.io import DataFile
from tests.io.support import checked, invoke, refused, saved_as, written
from tests.support import ROOT, real_file

KEYED = ["--key=id", "--column=label", "--min=0.3"]


def fleiss(frame):
    cells = frame.astype(str)
    seen = sum((cells[a] == cells[b]).mean() for a, b in combinations(cells, 2)) / 3
    chance = (cells.stack().value_counts(normalize=True) ** 2).sum()
    return (seen - chance) / (1 - chance)


@pytest.fixture
def feeds(tmp_path):
    """They agree on `label`. On `desk`, b is the opposite of the others."""
    desks = {"a": "pq" * 10, "b": "qp" * 10, "c": "pq" * 10}
    frame = pd.DataFrame({"id": range(20), "label": list("xxyy" * 5)})
    return [saved_as(tmp_path, frame.assign(desk=list(desks[n])), f"{n}.csv") for n in desks]


def test_the_manual_takes_three_vendors_to_a_merged_file(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures/vendors", tmp_path / "fixtures/vendors")
    monkeypatch.chdir(tmp_path / "fixtures/vendors")
    manual = (ROOT / "docs/merge-gate.md").read_text()
    line = re.search(r"^kappa-expectations (check north.*?)^```", manual, re.DOTALL | re.MULTILINE)
    arguments = shlex.split(line[1].replace("\\\n", ""))
    done = invoke(*arguments)
    assert done.exit_code == 0, done.output
    assert all(text in manual for text in done.stderr.splitlines())

    codes = pd.read_csv("crosswalk.csv", dtype=str).set_index("old")["new"].to_dict()
    latest = {}
    for name in ("north", "south", "west"):
        rows = pd.read_csv(f"{name}.csv", dtype=str, header=0, names=["id", "at", "label", "desk"])
        rows = rows.assign(at=pd.to_datetime(rows["at"], utc=True)).sort_values("at")
        rows = rows[rows["at"] < "2027-01-05"].drop_duplicates("id", keep="last")
        latest[name] = rows.set_index("id")["label"].replace(codes)
    labels = pd.DataFrame(latest)
    modes = labels.mode(axis=1)
    merged = pd.read_parquet("merged.parquet").set_index("story_id")["label"]
    assert set(merged.index) == set(labels.index)
    assert merged.dropna().to_dict() == modes[0][modes[1].isna()].dropna().to_dict()
    held = pd.read_csv("quarantine.csv")["story_id"]
    assert set(held) == set(labels.index[labels.nunique(axis=1) > 1])

    later = invoke(*arguments, "--as-of=2027-01-05")
    assert later.exit_code == 1
    assert "across north, south and west as of 2027-01-05" in later.stdout
    assert "Without 'west'" in later.stdout


def test_pandalms_three_files_go_through_one_gate():
    columns = {
        "testset-v1": "annotator1",
        "gpt-3.5-turbo-testset-v1": "gpt_result",
        "pandalm-7b-testset-v1": "pandalm_result",
    }
    files = [real_file(f"pandalm/{name}.json") for name in columns]
    own = [word for feed in columns.items() for word in ("--column-for", *feed)]
    found = checked(
        *files, "--key=idx", "--column=preference", *own, "--label-map=Tie=0", "--min=0.3"
    )
    each = [
        pd.read_json(f).set_index("idx")[c] for f, c in zip(files, columns.values(), strict=True)
    ]
    assert found["raters"] == list(columns)
    assert found["value"] == pytest.approx(fleiss(pd.concat(each, axis=1).replace("Tie", 0)))


@pytest.mark.parametrize(("n_feeds", "on_desk"), [(2, -1), (3, -1 / 3)])
def test_each_column_is_a_gate(feeds, tmp_path, n_feeds, on_desk):
    flags = ["--column=desk", "--format=json", "--consensus", tmp_path / "merged.csv"]
    done = invoke("check", *feeds[:n_feeds], *KEYED, *flags)
    results = json.loads(done.stdout)["results"]
    values = {
        r["expectation_config"]["kwargs"]["column"]: r["result"]["observed_value"] for r in results
    }
    assert (done.exit_code, values) == (1, {"label": 1, "desk": pytest.approx(on_desk)})
    assert (
        pd.read_csv(tmp_path / "merged.csv")["question"].tolist() == ["label"] * 20 + ["desk"] * 20
    )


def test_several_columns_take_one_reading(feeds, monkeypatch):
    read, tables = [], DataFile.tables
    monkeypatch.setattr(
        DataFile, "tables", lambda file, *how: read.append(file) or tables(file, *how)
    )
    assert invoke("check", *feeds, *KEYED, "--column=desk").exit_code == 1
    assert len(read) == len(feeds)


def test_a_cut_feed_fails_by_name(feeds):
    feeds[2].write_text("".join(feeds[2].read_text().splitlines(keepends=True)[:12]))
    found = checked(*feeds, *KEYED)
    assert found["reasons"] == ["low_coverage"]
    assert "'c'" in found["summary"]


def test_a_label_map_file_renames_for_all_or_for_one(feeds, tmp_path):
    feeds[1].write_text(feeds[1].read_text().replace("x", "007").replace("y", "None"))
    renames = written(tmp_path, "New;Old\nx;007\ny;None\n", "day=1/map.csv")
    assert checked(*feeds, *KEYED, "--label-map", renames)["value"] == 1
    assert checked(*feeds, *KEYED, "--label-map-for", "b", renames)["value"] == 1
    assert checked(*feeds, *KEYED, "--label-map-for", "a", renames)["value"] < 1
    assert "would change the input" in refused(
        *feeds, *KEYED, "--label-map", renames, "--disputes", renames
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("007,x\nNone,y\n", "needs the columns old and new"),
        ("old,new\n", "has no rows"),
        ("old,new\nx,y\nx,z\n", "--label-map"),
        ("rater,old,new\nd,x,y\n", "names 'd'"),
    ],
)
def test_a_faulty_label_map_is_refused(feeds, tmp_path, content, words):
    assert words in refused(*feeds, *KEYED, "--label-map", written(tmp_path, content, "map.csv"))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--column-for d label", "'d' is not a feed"),
        ("--column-for b label --column desk", "one label column for each --column"),
        ("--key-for b id --key-for b desk", "one key column for each --key"),
        ("--order-column-for b desk", "for --order-column"),
        ("--other-column desk", "use --column-for"),
        ("--column label", "given twice"),
        ("--label-map buy", "is not OLD=NEW, nor a file"),
        ("--question q", "for an export"),
    ],
)
def test_flags_that_do_not_fit_the_feeds_are_refused(feeds, flags, words):
    assert words in refused(*feeds, *KEYED, *flags.split())
