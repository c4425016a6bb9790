"""Any number of feeds through GX, on each engine."""

from datetime import date
from fractions import Fraction

import great_expectations as gx
import pandas as pd
import pytest
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from kappa_expectations.gx import sources
from tests.engines.compare import nearly, run_all
from tests.support import details

KEYED = {"column": "label", "key_columns": ["id"], "min_value": 0.5}


def feed(labels, **more):
    return pd.DataFrame({"id": range(len(labels)), "label": list(labels), **more})


A, B, C = feed("xxxyyy" * 10), feed("xxxyyx" * 10), feed("xxyyyy" * 10)
# Two items in six have one dissenter, so pairs agree in 7/9, and the labels are even.
FLEISS = float((Fraction(7, 9) - Fraction(1, 2)) / Fraction(1, 2))


def gate(*feeds, **options):
    return kx.ExpectMultifeedAgreementToBeBetween(feeds=list(feeds), **KEYED | options)


def named(host, name, data, **own):
    return {"asset": host.asset(data).name, "name": name, **own}


def test_three_feeds_with_their_own_column_names_are_joined_where_they_are(host, monkeypatch):
    monkeypatch.delattr(sources, "download")
    renamed = C.rename(columns={"id": "ref", "label": "tag"}).iloc[::-1]
    feeds = named(host, "b", B), named(host, "c", renamed, column="tag", key_columns="ref")
    batch = host.batch(A)
    [result] = run_all(batch, [gate(*feeds, min_value=0.9)])
    assert result.result["observed_value"] == pytest.approx(FLEISS)
    disputed = {row["id"]: row for row in result.result["partial_unexpected_index_list"]}
    assert disputed[2] == {"id": 2, batch.data_asset.name: "x", "b": "x", "c": "y"}


def test_a_feed_in_another_data_source_joins_the_rest(host, on_pandas):
    elsewhere = named(on_pandas, "c", C, data_source=on_pandas.source.name)
    [result] = run_all(host.batch(A), [gate(named(host, "b", B), elsewhere)])
    assert result.result["observed_value"] == pytest.approx(FLEISS)


@pytest.mark.parametrize("rows", [0, 1, 40])
def test_a_cut_feed_fails_by_name(host, rows):
    [result] = run_all(host.batch(A), [gate(named(host, "b", B), named(host, "cut", A[:rows]))])
    assert "low_coverage" in details(result)["reasons"]
    assert "'cut'" in details(result)["summary"]


def test_each_rater_names_the_feed_at_fault(host):
    feeds = named(host, "b", A), named(host, "c", A), named(host, "odd", feed("xy" * 30))
    [result] = run_all(host.batch(A), [gate(*feeds, for_each="rater")])
    failed = [each["key"] for each in details(result)["groups"] if each["status"] == "failed"]
    assert failed == ["odd"]


@pytest.mark.parametrize("other", [B, B[5:], pd.concat([B, B[:2]])], ids=["whole", "cut", "twice"])
def test_two_feeds_equal_the_two_feed_expectation(host, other):
    name = host.asset(other).name
    gates = [
        kx.ExpectFeedKappaToBeBetween(other_asset=name, **KEYED),
        gate({"asset": name}, coefficient="cohen_kappa"),
    ]
    two, many = run_all(host.batch(A), gates)
    assert (many.success, many.result["observed_value"]) == (
        two.success,
        nearly(two.result["observed_value"]),
    )
    for figure in ("reasons", "confidence_interval", "n_items", "coverage", "left_out"):
        assert details(many).get(figure) == nearly(details(two).get(figure))


def revised(first, later):
    return pd.concat([first.assign(seen="2027-01-01"), later.assign(seen="2027-01-09")])


def test_as_of_is_a_suite_parameter(host):
    feeds = named(host, "b", revised(B, A)), named(host, "c", revised(C, A))
    check = gate(*feeds, order_column="seen", as_of={"$PARAMETER": "day"})
    batch = host.batch(A.assign(seen="2027-01-01"))
    for day, value in (("2027-01-08", FLEISS), ("2027-01-09", 1)):
        [result] = run_all(batch, [check], expectation_parameters={"day": day})
        assert result.result["observed_value"] == pytest.approx(value)
    assert not batch.validate(check, expectation_parameters={"day": None}).success


def test_as_of_and_a_row_condition_work_across_data_sources(host, on_pandas):
    elsewhere = named(on_pandas, "c", revised(C, A), data_source=on_pandas.source.name)
    options = {"order_column": "seen", "as_of": "2027-01-08", "row_condition": Column("id") < 30}
    check = gate(named(host, "b", B), elsewhere, **options)
    [result] = run_all(host.batch(revised(A, B)), [check])
    assert result.result["observed_value"] == pytest.approx(FLEISS)


def test_a_cutoff_in_the_row_condition_cuts_off_every_feed(host):
    late = pd.concat([C.assign(seen=1), A.assign(seen=9)])
    feeds = named(host, "b", B), named(host, "c", late, order_column="seen")
    day = Column("day")
    cutoffs = [day <= 5, day < 9, day == 5, day.is_in([4, 5]), (day > 2) & (day < 8)]
    gates = [gate(*feeds, order_column="day", row_condition=each) for each in [*cutoffs, day > 2]]
    unclear = gate(*feeds, order_column="day", row_condition=(day <= 5) | (Column("id") == 1))
    *cut, open_ended, refused = run_all(host.batch(A.assign(day=5)), [*gates, unclear])
    assert [each.result["observed_value"] for each in cut] == [pytest.approx(FLEISS)] * 5
    # With c's later labels, one item in six has a dissenter, and 10 of 18 labels are x.
    latest = (Fraction(8, 9) - Fraction(41, 81)) / Fraction(40, 81)
    assert open_ended.result["observed_value"] == pytest.approx(float(latest))
    assert "as_of" in details(refused)["summary"]


def test_no_feed_may_be_given_twice(host):
    other, batch = host.asset(B).name, host.batch(A)
    twice = gate({"asset": other}, {"asset": other, "name": "again"})
    itself = gate({"asset": other}, {"asset": batch.data_asset.name})
    for result in run_all(batch, [twice, itself]):
        assert details(result)["reasons"] == ["same_source"]


@pytest.mark.engines("sqlite", "postgresql", "mariadb", "mysql")
def test_feeds_are_joined_under_create_temp_table(host):
    host.source.create_temp_table = True
    feeds = named(host, "b", B), named(host, "c", C)
    [result] = run_all(
        host.batch(A), [gate(*feeds, min_value=0.9, row_condition=Column("id") < 30)]
    )
    assert result.result["observed_value"] == pytest.approx(FLEISS)


@pytest.mark.engines("pandas")
def test_options_name_the_batch_by_its_asset_also_once_saved(host):
    batch = host.batch(A.replace({"x": "X1"}))
    own, feeds = batch.data_asset.name, (named(host, "b", B), named(host, "c", C))
    host.context.suites.add(gx.ExpectationSuite("s", [gate(*feeds, label_map=[[own, "X1", "x"]])]))
    [result] = batch.validate(host.context.suites.get("s")).results
    assert result.result["observed_value"] == pytest.approx(FLEISS)
    misspelt = batch.validate(gate(*feeds, reference="nobody"))
    assert "nobody" in misspelt.exception_info["exception_message"]


@pytest.mark.parametrize(
    "feeds", [[], [{"name": "b"}], [{"asset": "b"}] * 2, [{"asset": "b", "x": 1}]]
)
def test_feeds_that_cannot_be_found_or_told_apart_are_refused(feeds):
    with pytest.raises(ValueError, match="feed"):
        gate(*feeds)


@pytest.mark.engines("spark")
@pytest.mark.parametrize("daily", [False, True], ids=["whole", "daily"])
def test_folders_that_spark_reads_are_feeds(host, daily):
    def folder(name, labels):
        (host.folder / name).mkdir()
        labels.assign(day=date(2027, 1, 2)).to_parquet(host.folder / name / "second.parquet")
        if daily:
            A.assign(day=date(2027, 1, 3)).to_parquet(host.folder / name / "third.parquet")
        asset = host.source.add_directory_parquet_asset(name, data_directory=name)
        if daily:
            return asset.add_batch_definition_daily("daily", "day")
        return asset.add_batch_definition_whole_directory("whole")

    first, *_ = folder("a", A), folder("b", B), folder("c", C)
    batch = first.get_batch({"year": 2027, "month": 1, "day": 2} if daily else None)
    [result] = run_all(batch, [gate({"asset": "b"}, {"asset": "c"})])
    assert result.result["observed_value"] == pytest.approx(FLEISS)
