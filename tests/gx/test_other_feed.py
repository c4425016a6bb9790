"""Finding the right batch of each feed, whole, and never the batch itself."""

import pandas as pd
import pytest
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.report.support import GOOD, POOR, pair
from tests.support import details

DATED = r"(?P<year>\d{4})-(?P<month>\d{2})-(?P<day>\d{2})"


def gate(other="theirs", **options):
    fields = {"column": "a", "key_columns": ["id"], "min_value": 0.6, "other_asset": other}
    return kx.ExpectFeedKappaToBeBetween(**fields | options)


def daily(project, name, **files):
    """`files` are named by their day of January and a letter for their part, as `d02a`."""
    for part, frame in files.items():
        frame.to_csv(f"data/{name}_2027-01-{part[1:]}.csv", index=False)
    asset = project.asset.datasource.add_csv_asset(name)
    return asset.add_batch_definition_daily("daily", regex=rf"{name}_{DATED}\w\.csv")


def test_a_day_of_several_files_fails_and_names_those_left_out(project):
    batch = daily(project, "ours", d02a=POOR, d02b=GOOD).get_batch()
    said = details(batch.validate(pair()))
    assert said["reasons"] == ["low_coverage"]
    assert "leaving out 'ours_2027-01-02a.csv'" in said["summary"]


def test_other_days_and_a_file_chosen_by_its_path_are_no_cause_for_alarm(project):
    ours = daily(project, "ours", d01a=GOOD, d01b=POOR, d02a=GOOD)
    assert ours.get_batch().validate(pair()).success
    assert ours.get_batch({"path": "ours_2027-01-01a.csv"}).validate(pair()).success


def test_the_other_feeds_several_files_fail_unless_one_is_chosen(project):
    batch = daily(project, "ours", d02a=GOOD).get_batch()
    daily(project, "theirs", d02a=POOR, d02b=GOOD)
    assert "'theirs' matches 2 files" in details(batch.validate(gate()))["summary"]
    chosen = {"path": "theirs_2027-01-02b.csv"}
    assert batch.validate(gate(other_batch_parameters=chosen)).success


def test_every_feed_without_the_day_is_named(project):
    batch = daily(project, "ours", d02a=GOOD).get_batch()
    for name, day in (("late", "d01a"), ("on_time", "d02a"), ("later", "d01a")):
        daily(project, name, **{day: GOOD})
    feeds = [{"asset": name} for name in ("late", "on_time", "later")]
    check = kx.ExpectMultifeedAgreementToBeBetween(
        column="a", key_columns="id", feeds=feeds, min_value=0.6
    )
    summary = details(batch.validate(check))["summary"]
    assert ["'late'" in summary, "on_time" in summary, "'later'" in summary] == [True, False, True]


def test_yesterday_is_another_source(project):
    batch = daily(project, "ours", d01a=GOOD, d02a=GOOD).get_batch()
    assert batch.validate(gate("ours", other_batch_parameters={"day": 1})).success


def test_one_file_under_another_source_and_name_is_the_same_source(project):
    batch = project.file("feed", GOOD).get_batch()
    (project.root / "link.csv").symlink_to("data/feed.csv")
    project.context.data_sources.add_pandas("plain").add_csv_asset("theirs", "link.csv", sep=",")
    where = {"other_data_source": "plain"}
    assert details(batch.validate(gate(**where)))["reasons"] == ["same_source"]
    assert details(batch.validate(gate(**where, other_column="A")))["reasons"] == ["same_source"]
    assert batch.validate(gate(**where, other_column="b")).success


def test_two_sheets_of_one_workbook_are_two_sources(project):
    with pd.ExcelWriter("data/both.xlsx") as book:
        for sheet in ("ours", "theirs"):
            GOOD.to_excel(book, sheet_name=sheet)
    source = project.context.data_sources.add_pandas("plain")
    source.add_excel_asset("theirs", "data/both.xlsx", sheet_name="theirs")
    ours = source.add_excel_asset("ours", "data/both.xlsx", sheet_name="ours")
    assert ours.add_batch_definition("whole").get_batch().validate(gate()).success


def test_one_table_is_the_same_source_however_it_is_reached(project):
    sources = project.context.data_sources
    first = sources.add_sqlite("first", connection_string="sqlite:///d.db")
    GOOD.assign(day=pd.Timestamp("2027-01-02")).to_sql("labels", first.get_engine())
    second = sources.add_sqlite("second", connection_string=f"sqlite:///{project.root}/d.db")
    second.add_table_asset("theirs", table_name="LABELS")
    ours = first.add_table_asset("ours", table_name="labels")
    batch = ours.add_batch_definition_daily("d", "day").get_batch()
    result = batch.validate(gate(other_data_source="second", column="a", other_column="A"))
    assert details(result)["reasons"] == ["same_source"]


def test_a_condition_that_sqlite_would_read_as_text_is_refused(project):
    source = project.context.data_sources.add_sqlite("db", connection_string="sqlite:///d.db")
    GOOD.assign(my_desk="fx").to_sql("labels", source.get_engine())
    batch = source.add_table_asset("labels").add_batch_definition_whole_table("w").get_batch()
    said = details(batch.validate(pair(row_condition=Column("my desk") != "fx")))
    assert "must spell 'my desk' as 'my_desk'" in said["summary"]
    assert batch.validate(pair(row_condition=Column("MY_DESK") == "fx")).success


@pytest.mark.parametrize(
    ("condition", "passes"), [("day <= 5", False), ("day > 0", True), ("id >= 0", True)]
)
def test_a_cutoff_in_the_language_of_pandas_is_refused(project, condition, passes):
    batch = daily(project, "ours", d02a=GOOD.assign(day=1)).get_batch()
    daily(project, "theirs", d02a=GOOD.assign(day=9))
    latest = {"on_duplicates": "latest", "order_column": "day"}
    result = batch.validate(gate(**latest, row_condition=condition, condition_parser="pandas"))
    assert (result.success, "as_of" in details(result)["summary"]) == (passes, not passes)


def test_a_cutoff_leaves_a_feed_with_no_such_column_whole(project):
    batch = daily(project, "ours", d02a=GOOD.assign(day=1)).get_batch()
    daily(project, "theirs", d02a=GOOD)
    latest = {"on_duplicates": "latest", "order_column": "day"}
    assert batch.validate(gate(**latest, row_condition=Column("day") <= 5)).success
