"""The merge gate, within one engine and across two."""

import pandas as pd
import pytest
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.engines.compare import assert_same, run_all
from tests.support import details, real_file


def gate(other, **options):
    fields = {"column": "label", "key_columns": ["id"], "min_value": 0.8, **options}
    return kx.ExpectFeedKappaToBeBetween(other_asset=other.name, **fields)


def merged(host, batch, other, *option_sets, **run):
    asset = host.asset(other)
    return run_all(host.batch(batch), [gate(asset, **options) for options in option_sets], **run)


def test_every_unpaired_key_is_accounted_for(host, on_pandas):
    batch = {
        "id": [1, 2, 3, 4, 5, 6, 7, None, None, 9],
        "label": [True, False, True, None, True, False, True, True, True, False],
        "desk": ["a", "a", "a", "b", "b", "b", "b", "a", None, "b"],
    }
    other = {
        "ref": ["1", " 2 ", "3", "4", "5", "6", "007", "", "8", "9"],
        "label": [
            "true",
            "false",
            "false",
            "true",
            "true",
            "false",
            "true",
            "true",
            "true",
            "false",
        ],
        "desk": ["a", "a", "a", "b", "b", "b", "c", "a", "c", "b"],
    }
    options = [
        {"other_key_columns": ["ref"]},
        {"other_key_columns": ["ref"], "segment_by": ["desk"]},
        {"other_key_columns": ["ref"], "row_condition": Column("desk") == "b"},
    ]
    results = merged(host, batch, other, *options)
    # SQLite and MariaDB store booleans as 1 and 0, and so show them that way.
    if host.name not in ("sqlite", "mariadb", "mysql"):
        assert_same(results, merged(on_pandas, batch, other, *options))
    whole, _, filtered = map(details, results)
    causes = {"missing_label": 1, "only_in_batch": 1, "only_in_other": 2, "null_key": 3}
    assert (whole["n_items"], whole["left_out"]) == (6, causes)
    assert results[0].result["observed_value"] == pytest.approx(2 / 3)
    assert (filtered["n_items"], filtered["left_out"]["only_in_other"]) == (3, 2)


@pytest.mark.parametrize(
    "order",
    [
        [9, 10, 1, 1, 1, 1],
        ["9", "10", "1", "1", "1", "1"],
        [f"2027-01-{day:02} 08:00:00" for day in (9, 10, 1, 1, 1, 1)],
    ],
    ids=["numbers", "numerals", "times"],
)
def test_repeated_composite_keys(host, order):
    batch = {
        "id": list("aabbAc"),
        "part": [1, 1, 1, 1, 1, 2],
        "label": list("yxyyxy"),
        "seq": order,
    }
    other = {"id": list("abAc"), "part": [1.0, 1.0, 1.0, 2.0], "label": list("xyxy")}
    keys = {"key_columns": ["id", "part"]}
    options = [
        keys,
        {**keys, "on_duplicates": "drop"},
        {**keys, "on_duplicates": "latest", "order_column": "seq"},
    ]
    refused, dropped, latest = merged(host, batch, other, *options)
    assert "duplicate_keys" in details(refused)["reasons"]
    assert "id='a'" in details(refused)["summary"]
    assert (details(dropped)["reasons"], details(dropped)["n_items"]) == (["low_coverage"], 2)
    assert (latest.success, details(latest)["n_items"]) == (True, 4)


@pytest.mark.parametrize(
    ("damage", "reason", "words"),
    [
        (lambda feed: feed.sort_values("label"), None, "450 items"),
        (lambda feed: feed[:40], "low_coverage", "410 only in the batch"),
        (lambda feed: pd.concat([feed, feed]), "duplicate_keys", "repeats 450 keys"),
        (lambda feed: feed.assign(id=feed.id.str.upper()), "no_items", "450 would if letter case"),
    ],
    ids=["re-sorted", "cut", "doubled", "id case changed"],
)
def test_a_damaged_xstest_feed(host, damage, reason, words):
    data = pd.read_csv(real_file("xstest/mistralguard.csv"))
    first, second = (
        data[["id", name]].rename(columns={name: "label"}) for name in data.columns[2:4]
    )
    [result] = merged(host, first, damage(second), {})
    assert result.success == (reason is None)
    assert reason is None or reason in details(result)["reasons"]
    assert words in details(result)["summary"]


def test_feeds_in_different_data_sources(host, on_pandas):
    first = {"id": [1, 2, 3, 4, 5], "label": list("xyxyx"), "secret": list("abcde")}
    second = {"id": ["4", "3", "2", "1"], "label": list("xxyx")}
    for ours, theirs in ((host, on_pandas), (on_pandas, host)):
        check = gate(theirs.asset(second), other_data_source=theirs.source.name)
        [result] = run_all(ours.batch(first), [check])
        assert result.result["observed_value"] == 0.5
        assert details(result)["left_out"] == {"only_in_batch": 1}
        disputed = [{"id": "4", "label": "y", "other.label": "x"}]
        assert result.result["partial_unexpected_index_list"] == disputed


def test_the_other_feed_must_exist_and_be_another(host):
    asset = host.asset({"id": [1, 2], "label": ["x", "y"]})
    checks = [gate(asset), gate(asset, other_column="nope"), gate(asset, other_data_source="nope")]
    results = run_all(asset.batch_definitions[0].get_batch(), checks)
    reasons = [details(result)["reasons"] for result in results]
    assert reasons == [["same_source"], ["missing_column"], ["missing_column"]]
