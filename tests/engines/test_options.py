"""Options and messy data give the result of pandas on every other engine."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.engines.compare import run_all, same_as_pandas
from tests.support import details

Pair, Panel = kx.ExpectColumnPairKappaToBeBetween, kx.ExpectMulticolumnAgreementToBeBetween
IDS = {"result_format": "COMPLETE", "unexpected_index_column_names": ["id"]}


def panel(n_items=150, n_raters=4, seed=1):
    rng = np.random.default_rng(seed)
    truth = rng.integers(1, 5, n_items)
    data = {"id": [f"item {at}" for at in range(n_items)]}
    for rater in range(n_raters):
        labels = np.where(rng.random(n_items) < 0.75, truth, rng.integers(1, 5, n_items)).tolist()
        data[f"r{rater}"] = [None if rng.random() < 0.1 else label for label in labels]
    data["region"] = rng.choice(np.array(["eu", "EU", "us ", "us", "", None]), n_items).tolist()
    data["day"] = [dt.date(2027, 1, 1 + at % 2) for at in range(n_items)]
    return data


def long(**options):
    fields = {"item_columns": ["item"], "rater_column": "rater", "label_column": "label"}
    return kx.ExpectAnnotationAgreementToBeBetween(**{**fields, "min_value": 0.5, **options})


def test_groups_weights_and_disputes_in_a_wide_table(host, on_pandas):
    raters = {"column_list": ["r0", "r1", "r2", "r3"], "min_value": 0.5}
    checks = [
        Pair(column_A="r1", column_B="r0", min_value=0.5, weights="linear", for_each="label"),
        Pair(column_A="r0", column_B="r1", min_value=0.5, segment_by=["region", "day"]),
        Panel(**raters, for_each=["rater", "rater_pair"], reference="r2"),
        Panel(**raters, coefficient="icc2", segment_by=["day"], missing_values=[4]),
        Panel(**raters, label_map={"r1": {1: 2}}, row_condition=Column("region") == "eu"),
    ]
    # On MariaDB the database's own = would hold 'EU' to be 'eu'.
    checks = checks[:-1] if host.name in ("mariadb", "mysql") else checks
    results = same_as_pandas(host, on_pandas, panel(), checks, result_format=IDS)
    assert details(results[1])["n_groups"] == 8
    assert len(results[0].result["unexpected_index_list"]) == details(results[0])["n_disputed"]


def test_row_condition_filters_and_a_mistyped_one_fails(host):
    data = {"a": list("xyxyxy"), "b": list("xyxyyx"), "Kept Rows": [1, 1, 1, 1, 0, 0]}
    checks = [
        Pair(column_A="a", column_B="b", min_value=1, row_condition=condition)
        for condition in (Column("No Such") != 0, Column("a") == "z")
    ]
    mistyped, emptied = run_all(host.batch(data), checks)
    assert details(mistyped)["reasons"] == ["missing_column"]
    assert details(emptied)["reasons"] == ["no_items"]
    data["kept"] = data.pop("Kept Rows")
    kept = Pair(column_A="a", column_B="b", min_value=1, row_condition=Column("kept") > 0)
    [result] = run_all(host.batch(data), [kept])
    assert (result.success, details(result)["n_items"]) == (True, 4)


@pytest.mark.parametrize(
    "names",
    [("Vendor A", "vendor.b"), ('say "x"', "it's `b`"), ("select", "50% :a"), ("n", "c0")],
    ids=str,
)
def test_column_names_stay_names(host, names):
    data = {names[0]: ["x", "y", "x", "y"], names[1]: ["x", "y", "x", "x"]}
    hostile = {"missing_values": ["'); DROP TABLE t0; --"]}
    check = Pair(column_A=names[0], column_B=names[1], min_value=0.5, **hostile)
    assert run_all(host.batch(data), [check])[0].result["observed_value"] == 0.5


def test_spellings_that_a_collation_would_merge_stay_apart(host):
    data = {"a": ["cat", "Cat", "cát", "dog"], "b": ["Cat", "cát", "cat", "dog"]}
    labels = ["cat", "Cat", "cát", "dog"]
    [result] = run_all(
        host.batch(data), [Pair(column_A="a", column_B="b", labels=labels, min_value=0)]
    )
    assert result.result["observed_value"] == 0


def test_a_messy_export(host, on_pandas):
    rows = [
        ("a", "ann", "x", 1), ("a ", "Ann", "x", 2), ("a", "ann ", "x", 3),
        ("A", "ann", "y", 4), ("A", "Ann", "y", 5), ("A", "bo", "y", 6),
        ("á", "ann", "x", 9), ("á", "ann", "y", 10), ("á", "bo", "y", 11),
        ("b", "ann", "1:x", 12), ("b", "bo", None, 13), ("b", None, "x", 14),
        ("c", "ann", "x", 15), ("c", "bo", "NULL", 16), ("c", "bo", "x ", 17),
        ("d", "ann", "y", 18), ("d", "bo", "x", 19), ("e", "ann", "y", 20), ("e", "bo", "x", 21),
        (None, "ann", "x", 22), (None, "bo", "x", 23), (" ", "bo", "y", 24),
    ]  # fmt: skip
    data = pd.DataFrame(rows, columns=["item", "rater", "label", "seq"]).assign(part=[1, 2] * 11)
    data["text_seq"] = data.seq.astype(str)
    checks = [
        long(),
        long(on_duplicates="drop", for_each="rater"),
        long(on_duplicates="latest", order_column="seq", segment_by=["part"]),
        long(on_duplicates="latest", order_column="text_seq"),
        long(item_columns=["item", "part"]),
    ]
    results = same_as_pandas(host, on_pandas, data, checks)
    assert details(results[3])["left_out"] == {
        "no_item_id": 3,
        "missing_label": 2,
        "no_rater_id": 1,
    }
    assert details(results[3])["n_items"] == 5


@pytest.mark.parametrize("offset", [0, 1e9])
def test_continuous_scores_are_summed_in_the_engine(host, on_pandas, offset):
    rng = np.random.default_rng(3)
    scores = rng.normal(size=(3000, 1)) + rng.normal(size=(3000, 3)) / 2 + [0, 0.5, 0] + offset
    scores[rng.random(scores.shape) < 0.05] = np.nan
    scores[:20, 1] = -999
    data = pd.DataFrame(scores, columns=["a", "b", "c"]).assign(site=np.arange(3000) % 3)
    common = {"column_list": ["c", "a", "b"], "missing_values": [-999], "min_value": 0.5}
    checks = [
        Panel(**common, coefficient="krippendorff_alpha", level="interval", segment_by=["site"]),
        *(Panel(**common, coefficient=form) for form in ("icc1", "icc2", "icc3k")),
    ]
    found, expected = (run_all(each.batch(data), checks) for each in (host, on_pandas))
    for result, reference in zip(found, expected, strict=True):
        assert result.result["observed_value"] == pytest.approx(reference.result["observed_value"])
        for field in ("n_items", "standard_error", "confidence_interval", "reasons", "summary"):
            assert details(result)[field] == pytest.approx(details(reference)[field])
    groups = [
        [group["value"] for group in details(each[0])["groups"]] for each in (found, expected)
    ]
    assert groups[0] == pytest.approx(groups[1])


def test_an_id_column_is_refused(host):
    data = pd.DataFrame({"a": np.arange(100_500) * 7919, "b": 1})
    [result] = run_all(host.batch(data), [Pair(column_A="a", column_B="b", min_value=0)])
    assert details(result)["reasons"] == ["limit_exceeded"]
    assert "'a'" in details(result)["summary"]


def test_booleans_floats_and_counts_past_32_bits(host, on_pandas):
    data = {"a": [True, True, False, False], "b": [1.0, 0.0, 1.0, 0.0]}
    data["n"] = [17 * 10**9, 8 * 10**9, 6 * 10**9, 19 * 10**9]
    [result] = run_all(
        host.batch(data), [Pair(column_A="a", column_B="b", count_column="n", min_value=0.44)]
    )
    assert (result.success, details(result)["n_items"]) == (True, 50 * 10**9)


def test_every_disputed_item_can_be_exported(host):
    data = panel(n_items=1500, n_raters=2)
    check = Pair(column_A="r0", column_B="r1", weights="linear", min_value=0.5)
    exported = kx.disputed_items_in(host.batch(data), check, id_columns=["id"])
    rows = zip(data["id"], data["r0"], data["r1"], strict=True)
    disputed = sorted((-abs(a - b), key, a, b) for key, a, b in rows if a and b and a != b)
    assert list(exported) == ["id", "r0", "r1", "disagreement"]
    assert exported.iloc[:, :3].to_numpy().tolist() == [list(row[1:]) for row in disputed]


@pytest.mark.parametrize("repeats", [0, 1])
def test_continuous_scores_in_a_row_per_rating_and_in_two_feeds(host, on_pandas, repeats):
    rng = np.random.default_rng(4)
    scores = rng.normal(size=(2200, 1)) + rng.normal(size=(2200, 2)) / 2 + 1e6
    scores[:30, 0] = np.nan
    wide = pd.DataFrame(scores, columns=["o'neil", "100%"]).rename_axis("item").reset_index()
    wide["site"] = wide["item"] % 2
    rows = wide.melt(["item", "site"], var_name="rater", value_name="label")[:-50]
    rows = pd.concat([rows, rows[100 : 100 + repeats].assign(label=0.5)])
    first, second = (part for _, part in rows.groupby("rater"))
    options = {"on_duplicates": "drop", "min_value": 0.5}
    forms = [{"coefficient": "icc2"}, {"coefficient": "krippendorff_alpha", "level": "interval"}]

    def results(engine):
        keys = {"column": "label", "key_columns": "item", "other_asset": engine.asset(second).name}
        feeds = [kx.ExpectFeedKappaToBeBetween(**keys, **options, **form) for form in forms]
        ratings = [long(**options, **form, segment_by="site") for form in forms]
        return run_all(engine.batch(first), feeds) + run_all(engine.batch(rows), ratings)

    for found, expected in zip(results(host), results(on_pandas), strict=True):
        assert found.result["observed_value"] == pytest.approx(expected.result["observed_value"])
        for field in ("left_out", "raters", "confidence_interval", "summary"):
            assert details(found)[field] == pytest.approx(details(expected)[field])


def test_a_rater_whose_continuous_scores_all_stand_alone_fails(host):
    truth = np.random.default_rng(5).normal(size=2200)
    data = pd.DataFrame({"a": truth, "b": truth, "c": np.nan})
    data.loc[:9] = [np.nan, np.nan, 1.5]
    form = {"coefficient": "krippendorff_alpha", "level": "interval"}
    [result] = run_all(host.batch(data), [Panel(column_list=list(data), min_value=0.5, **form)])
    assert details(result)["reasons"] == ["low_coverage"]
