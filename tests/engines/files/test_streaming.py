"""Parts that are merged, summed or spilled give what the whole gives in memory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.outcome import evaluate
from kappa_expectations.io import DataFile, ReadOptions, RowFilter
from kappa_expectations.model import limits
from tests.io.support import checked, saved_as

pytestmark = pytest.mark.usefixtures("small_blocks")
PANEL = ["--column", "a", "--column", "b", "--column", "c", "--min", "0"]
JOIN = ["--key", "id", "--column", "a", "--other-column", "b", "--min", "0"]
FEEDS = {"column": "a", "key_columns": ["id"], "other_column": "b"}
LONG = ["--item", "id", "--rater", "rater", "--label", "label", "--min", "0"]


def generated(*, scores=False, n_items=300):
    random = np.random.default_rng(3)
    truth = random.integers(0, 4, n_items)
    frame = pd.DataFrame({"id": range(n_items), "day": random.choice(["x", "y", "z"], n_items)})
    for rater in "abc":
        given = truth + random.normal(size=n_items) / 2
        column = pd.Series(given + 1e6 if scores else given.round().astype(int).astype(str))
        frame[rater] = column.mask(random.random(n_items) < 0.1)
    return frame.assign(n=random.integers(0, 5, n_items))


def assert_same(found, whole):
    assert found["value"] == pytest.approx(whole.value)
    assert found["standard_error"] == pytest.approx(whole.standard_error)
    assert (found["n_items"], found["left_out"]) == (whole.n_items, whole.details["left_out"])
    values = [sorted(g["value"] for g in each) for each in (found.get("groups", []), whole.groups)]
    assert values[0] == pytest.approx(values[1])


def as_flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
@pytest.mark.parametrize("options", [{"segment_by": "day"}, {"count_column": "n"}])
def test_merged_tallies_equal_the_whole(tmp_path, suffix, options):
    frame = generated()
    found = checked(saved_as(tmp_path, frame, f"a.{suffix}"), *PANEL, *as_flags(options))
    assert_same(found, kx.agreement(frame, column_list=list("abc"), **options))


def test_the_order_of_categories_survives_merging(tmp_path):
    order = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"a": ["high", "low", "mid"] * 60, "b": ["mid", "low", "mid"] * 60})
    path = saved_as(tmp_path, frame.astype(order), "a.parquet")
    found = checked(path, *PANEL[:4], "--min", "0", "--weights", "linear")
    assert found["labels"] == ["low", "mid", "high"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    "options",
    [
        {"coefficient": "icc1"},
        {"coefficient": "icc2", "segment_by": "day"},
        {"coefficient": "krippendorff_alpha", "level": "interval", "segment_by": "day"},
        {"coefficient": "icc3", "for_each": "rater_pair"},
        {"coefficient": "icc3", "count_column": "n"},
    ],
)
def test_summed_scores_equal_the_whole(tmp_path, suffix, options):
    frame = generated(scores=True)
    frame.loc[:60, ["a", "b"]] = None
    found = checked(saved_as(tmp_path, frame, f"a.{suffix}"), *PANEL, *as_flags(options))
    assert_same(found, kx.agreement(frame, column_list=list("abc"), **options))


def test_words_among_summed_scores_follow_the_label_rules(tmp_path):
    frame = generated(scores=True)
    worded = frame.astype(object).fillna({"a": "NULL", "b": "skip", "c": -99})
    arguments = [saved_as(tmp_path, worded, "a.csv"), *PANEL, "--coefficient", "icc2"]
    assert "holds 'skip'" in checked(*arguments)["summary"]
    found = checked(*arguments, "--missing-values", "skip,-99")
    assert_same(found, kx.agreement(frame, column_list=list("abc"), coefficient="icc2"))


@pytest.mark.parametrize("limit", ["LABELS", "PATTERNS"])
def test_limits_hold_for_the_file_though_no_block_exceeds_them(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, replace(getattr(limits, limit), most=100))
    path = saved_as(tmp_path, generated(scores=True), "a.csv")
    assert checked(path, *PANEL)["reasons"] == ["limit_exceeded"]


@pytest.mark.parametrize("suffixes", [("csv", "csv"), ("parquet", "csv"), ("parquet", "parquet")])
@pytest.mark.parametrize("scores", [False, True])
def test_a_join_through_the_disk_equals_the_whole(tmp_path, suffixes, scores):
    frame = generated(scores=scores).astype({"id": "Int64"})
    first = pd.concat([frame[20:], frame[40:45]])[["id", "day", "a"]]
    second = frame[:290].sample(frac=1, random_state=0)[["id", "b"]]
    second.loc[[100, 101], "id"] = None
    options = {"on_duplicates": "drop", "segment_by": "day"}
    options |= {"coefficient": "icc2"} if scores else {}
    paths = [
        saved_as(tmp_path, feed, f"{at}.{suffixes[at]}") for at, feed in enumerate([first, second])
    ]
    found = checked(*paths, *JOIN, *as_flags(options))
    assert_same(found, kx.agreement(first, second, **FEEDS, **options))


def test_a_large_feed_and_an_empty_one_do_not_pass(tmp_path):
    frame = generated()
    paths = saved_as(tmp_path, frame, "a.parquet"), saved_as(tmp_path, frame[:0], "b.csv")
    assert checked(*paths, *JOIN)["left_out"] == {"only_in_batch": 300}


def test_keys_that_nearly_match_are_noticed_across_buckets(tmp_path):
    frame = generated()
    first = saved_as(tmp_path, frame.assign(id=[f"00{at}x" for at in frame.id]), "a.csv")
    second = saved_as(tmp_path, frame.assign(id=[f"{at}X" for at in frame.id]), "b.csv")
    assert "but 300 would if letter case" in checked(first, second, *JOIN)["summary"]


def test_keys_that_a_filter_removes_are_not_unmatched(tmp_path):
    frame = generated().dropna()
    paths = [saved_as(tmp_path, frame, name) for name in ("a.csv", "b.csv")]
    found = checked(*paths, *JOIN, "--where", "day=x")
    assert (found["n_items"], found["coverage"]) == ((frame.day == "x").sum(), 1)


def crowd(*, scores=False):
    """With gaps in every column, one rater's name spelled two ways, and repeats."""
    frame = generated(scores=scores).melt(["id", "day"], list("abc"), "rater", "label")
    frame["rater"] += (frame.id % 4).astype(str)
    repeats = frame[:30].assign(rater=frame.rater + " ", label=frame.label.shift())
    frame = pd.concat([frame, repeats]).sample(frac=1, random_state=0).astype({"id": "Int64"})
    frame = frame.reset_index(drop=True).reset_index(names="time")
    frame.loc[:9, "id"] = None
    frame.loc[8:19, "rater"] = None
    return frame


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    "options",
    [
        {"on_duplicates": "drop", "segment_by": "day"},
        {"on_duplicates": "latest", "order_column": "time"},
        {"on_duplicates": "drop", "coefficient": "conger_kappa", "for_each": "rater"},
        {"on_duplicates": "drop", "coefficient": "krippendorff_alpha", "level": "interval"},
    ],
)
def test_ratings_condensed_from_the_disk_equal_the_whole(tmp_path, suffix, options):
    frame = crowd(scores="level" in options)
    found = checked(saved_as(tmp_path, frame, f"a.{suffix}"), *LONG, *as_flags(options))
    fields = {"item_columns": "id", "rater_column": "rater", "label_column": "label"}
    whole = kx.agreement(frame, **fields, **options)
    assert_same(found, whole)
    assert (found["n_raters"], found["duplicates"]) == (12, whole.details["duplicates"])


def test_disputes_are_gathered_from_every_part(tmp_path):
    frame = generated().dropna().reset_index(drop=True)
    first, second = (saved_as(tmp_path, frame, name) for name in ("a.csv", "b.parquet"))
    disputed = frame[frame.a != frame.b]
    checked(first, *PANEL[:4], "--min", "0", "--disputes", tmp_path / "wide.csv")
    assert pd.read_csv(tmp_path / "wide.csv").row.tolist() == (disputed.index + 1).tolist()
    checked(first, second, *JOIN, "--disputes", tmp_path / "join.csv")
    assert sorted(pd.read_csv(tmp_path / "join.csv").id) == disputed.id.tolist()
    ratings = saved_as(tmp_path, frame.melt("id", ["a", "b"], "rater", "label"), "long.csv")
    checked(ratings, *LONG, "--disputes", tmp_path / "items.csv")
    assert sorted(set(pd.read_csv(tmp_path / "items.csv").id)) == disputed.id.tolist()


@pytest.mark.parametrize("condition", ["day<=1", "day<2", "day=1"])
def test_a_filter_on_the_order_column_cuts_every_feed(tmp_path, condition):
    frame = generated().dropna()
    later = frame.assign(day=2, b=frame.a)
    paths = [saved_as(tmp_path, pd.concat([frame.assign(day=1), later]), f"{n}.csv") for n in "ab"]
    latest = ["--on-duplicates", "latest", "--order-column", "day"]
    found = checked(*paths, *JOIN, *latest, "--where", condition)
    assert_same(found, kx.agreement(frame, frame, **FEEDS))


def test_several_fields_are_counted_together_and_fail_alone(tmp_path):
    frame = generated()
    other = frame.assign(a=frame.b, b=frame.c).drop(columns="c")
    files = [
        DataFile(saved_as(tmp_path, feed, name), ["id", *"abc"], ReadOptions())
        for feed, name in [(frame, "x.csv"), (other, "y.parquet")]
    ]
    source = FileSource(files[0], (files[1],), RowFilter())
    checks = [Check.of({"column": name, "key_columns": ["id"], "min_value": 0}) for name in "acb"]
    first, missing, last = source.count_each([check.counted_layout for check in checks])
    assert missing.reason == "missing_column"
    for check, state, name in [(checks[0], first, "a"), (checks[2], last, "b")]:
        whole = kx.agreement(frame, other, column=name, key_columns=["id"])
        assert evaluate(check, state).observed_value == pytest.approx(whole.value)
