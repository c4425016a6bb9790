"""baseline="history" under GX: stored results, earlier batches, and contexts that keep nothing."""

import shutil
import sqlite3
from contextlib import closing

import great_expectations as gx
import numpy as np
import pandas as pd
import pytest
from great_expectations.core.partitioners import PartitionerColumnValue
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.report.support import command
from tests.series.support import DATED, DRIFT, Site, counts, day, gate, in_table_on, on, rows
from tests.support import ROOT, details, pandas_batch, quiet_context

FALL = {1: 0.9, 2: 0.902, 3: 0.898, 4: 0.7}


def table(kappa, n_items=2000):
    return counts(kappa, n_items, c=list("xyxy"))


@pytest.fixture
def run(tmp_path):
    context = quiet_context(mode="file", project_root_dir=tmp_path)
    source = context.data_sources.add_pandas("frames")
    assets = {
        name: source.add_dataframe_asset(name).add_batch_definition_whole_dataframe("whole")
        for name in ("feed", "feed-two")
    }

    def run(frame, asset="feed", result_format="SUMMARY", **options):
        """Replaces the suite each time, as a scheduled script would."""
        fields = {"column_A": "a", "column_B": "b", "count_column": "n", "min_value": 0.5}
        check = kx.ExpectColumnPairKappaToBeBetween(
            **{**fields, "baseline": "history", "max_drop": 0.05, **options}
        )
        suite = gx.ExpectationSuite("s", [check])
        validation = gx.ValidationDefinition(name=asset, data=assets[asset], suite=suite)
        validation = context.validation_definitions.add_or_update(validation)
        parameters = {"dataframe": frame}
        return validation.run(batch_parameters=parameters, result_format=result_format).results[0]

    return run


def test_the_first_run_is_judged_on_its_thresholds_and_says_so(run):
    assert details(run(table(0.4)))["reasons"] == ["below_min"]
    first = run(table(0.9))
    assert first.success
    assert details(first)["baseline"] == {"value": None, "runs": 0}
    assert "drift was not judged" in details(first)["summary"]


def test_only_distinct_passing_runs_make_the_baseline(run):
    for frame in (table(0.9, 3000), table(0.9, 3000), table(0.86, 1000), table(0.2)):
        run(frame)
    fallen = run(table(0.7), min_value=0.6)
    assert details(fallen)["reasons"] == ["dropped"]
    assert details(fallen)["baseline"] == {"value": pytest.approx(0.89), "runs": 2}


def test_other_assets_and_other_measurements_are_not_mixed_in(run):
    run(table(0.95), asset="feed-two")
    run(table(0.95), column_B="c")
    assert details(run(table(0.7)))["baseline"]["runs"] == 0


def test_a_format_that_stores_no_values_cannot_pass(run):
    result = run(table(0.9), result_format="BOOLEAN_ONLY")
    assert not result.success
    assert "BOOLEAN_ONLY" in result.exception_info["exception_message"]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_sibling_files_keep_their_own_series_whatever_else_their_names_hold(site):
    for name, kappa in (("north", 0.9), ("south", 0.6)):
        for number, job in ((1, "8f3a"), (2, "0c77")):
            counts(kappa).to_csv(site.data / f"{name}_{day(number)}_{job}.csv", index=False)
    north, south = site.daily({}, "north"), site.daily({}, "south")
    for number in (1, 2):
        for data in (north, south):
            found = site.run(data, on(number))
            assert (found["reasons"], found["drift"]["measured"]) == ([], 0)
            assert found["baseline"]["runs"] == number - 1


def test_partitions_of_one_table_keep_their_own_series(site):
    days = [counts(kappa, day=str(day(number))) for number, kappa in FALL.items()]
    with closing(sqlite3.connect(site.data / "db.sqlite")) as connection:
        pd.concat([counts(0.6, day="2025-02-01"), *days]).to_sql("ratings", connection)
    url = f"sqlite:///{site.data / 'db.sqlite'}"
    asset = site.context.data_sources.add_sqlite("db", connection_string=url).add_table_asset(
        "ratings"
    )
    site.run(asset.add_batch_definition_monthly("monthly", "day"), {"year": 2025, "month": 2})
    fallen = site.run(
        asset.add_batch_definition_daily("daily", "day"), in_table_on(4), baseline_since=day(1)
    )
    assert fallen["baseline"] == {"value": pytest.approx(0.9), "runs": 3}
    assert fallen["drift"]["date"] == str(day(4))


def test_with_no_stored_run_up_to_seven_earlier_batches_are_measured(tmp_path):
    site = Site(tmp_path, "ephemeral")
    kappas = dict.fromkeys(range(1, 11), 0.9) | {1: 0.99, 5: 0.2, 9: 0.7, 10: 0.7, 11: 0.1}
    data = site.daily(kappas)
    (site.data / f"feed_{day(6)}.csv").write_text("")
    fallen = site.run(data, on(10))
    # Of days 3 to 9, one is under min_value, one is unreadable, and one had itself dropped.
    assert fallen["baseline"] == {"value": pytest.approx(0.9), "runs": 4}
    assert fallen["reasons"] == ["dropped"]
    assert f"low since {day(9)}" in fallen["summary"]
    assert site.run(data, on(1))["reasons"] == []


def test_a_new_gate_that_meets_a_fall_goes_on_failing(site):
    data = site.daily({1: 0.9} | dict.fromkeys(range(2, 12), 0.7))
    assert [site.run(data, on(at))["reasons"] for at in range(2, 12)] == [["dropped"]] * 10


def test_earlier_batches_are_measured_with_their_own_dates_in_the_condition(site):
    frames = {
        at: pd.concat([counts(kappa, day=str(day(at))), counts(0.1, day="late")])
        for at, kappa in FALL.items()
    }
    fallen = site.run(site.daily(frames), on(4), row_condition=Column("day") == str(day(4)))
    assert fallen["baseline"] == {"value": pytest.approx(0.9), "runs": 3}


def test_a_feed_that_lags_is_measured_at_its_own_lag(site):
    for number, kappa in FALL.items():
        both = rows(kappa).assign(id=lambda frame: frame.id + 10_000 * number)  # noqa: B023
        site.write({number: both[["id", "a"]]})
        site.write({number - 1: both[["id", "b"]]}, "theirs")
    site.files.add_csv_asset("theirs").add_batch_definition_daily(
        "d", regex=rf"theirs_{DATED}\.csv"
    )
    lagging = kx.ExpectFeedKappaToBeBetween(
        column="a", key_columns="id", other_asset="theirs", other_column="b",
        other_batch_parameters=on(3), min_value=0.5, **DRIFT,
    )  # fmt: skip
    [fallen] = site.run_all(site.daily({}), on(4), lagging)
    assert fallen["baseline"] == {"value": pytest.approx(0.9), "runs": 3}


def test_a_condition_that_moves_orders_an_undated_table(site):
    frame = pd.concat([counts(kappa, day=str(day(at))) for at, kappa in FALL.items()])
    data = site.frames()
    runs = [
        site.run(data, {"dataframe": frame}, row_condition=Column("day") == str(day(at)))
        for at in (1, 3, 4, 2)
    ]
    assert [found["baseline"]["runs"] for found in runs] == [0, 1, 2, 1]
    assert [found["reasons"] for found in runs] == [[], [], ["dropped"], []]


def test_fixed_dates_in_conditions_neither_stop_nor_mix_the_series_of_replaced_data(site):
    data = site.frames()
    gates = [gate(row_condition=Column("joined") == at) for at in ("2020-01-01", "2024-01-01")]
    reasons = []
    for kappa in FALL.values():
        frame = pd.concat([counts(kappa, joined="2020-01-01"), counts(0.6, joined="2024-01-01")])
        copies = [each.copy(update={"id": None}) for each in gates]
        reasons.append(
            [each["reasons"] for each in site.run_all(data, {"dataframe": frame}, *copies)]
        )
    assert reasons == [[[], []]] * 3 + [[["dropped"], []]]


def test_a_stricter_twin_that_always_fails_leaves_a_gate_its_baseline(site, tmp_path):
    data = site.frames()
    for kept in ({}, {"history": tmp_path / "history"}):
        for kappa in FALL.values():
            twins = gate(**kept), gate(min_value=0.95, severity="warning", **kept)
            lenient, _ = site.run_all(data, {"dataframe": counts(kappa)}, *twins)
        assert lenient["baseline"] == {"value": pytest.approx(0.9), "runs": 3}


@pytest.mark.parametrize("mode", ["ephemeral", "file"])
def test_a_baseline_that_can_never_exist_fails_and_names_the_cure(tmp_path, mode):
    batch = Site(tmp_path, mode).frames().get_batch({"dataframe": counts(0.9)})
    found = details(batch.validate(gate()))
    assert found["reasons"] == ["no_baseline"]
    assert "give history a folder" in found["summary"]
    assert batch.validate(gate(baseline=0.9)).success


@pytest.mark.parametrize("result_format", ["SUMMARY", "BOOLEAN_ONLY"])
def test_a_history_serves_batch_validate_in_contexts_that_keep_nothing(tmp_path, result_format):
    kept = gate(history=tmp_path / "history")
    results = [
        pandas_batch(counts(kappa)).validate(kept, result_format=result_format).success
        for kappa in (*FALL.values(), 0.7)
    ]
    assert results == [True, True, True, False, False]


def test_a_series_is_continued_by_its_name_after_an_edit(site):
    data = site.frames()
    name = site.run(data, {"dataframe": counts(0.9)})["drift"]["series"]
    edited = site.run(data, {"dataframe": counts(0.7)}, label_map={"ex": "x"}, series=name)
    assert edited["reasons"] == ["dropped"]


def test_runs_from_before_a_gate_had_a_baseline_count_also_for_its_groups(site):
    data, desks = (
        site.frames(),
        lambda k: pd.concat([counts(0.9, desk=1), counts(k, 20_000, desk=2)]),
    )
    site.run(data, {"dataframe": desks(0.9)}, segment_by="desk", baseline=None, max_drop=None)
    fallen = site.run(data, {"dataframe": desks(0.7)}, segment_by="desk")
    assert [fall["name"] for fall in fallen["drift"]["falls"]] == ["desk=2"]


def test_results_stored_by_the_first_release_count(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures/stored/0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    context = quiet_context(mode="file", project_root_dir=tmp_path)
    stored = kx.history(context)
    pd.read_csv("data/batch.csv", keep_default_na=False)[:-2].to_csv("data/batch.csv", index=False)
    [validation] = context.checkpoints.get("everything").run().run_results.values()
    drifts = [found["drift"] for found in map(details, validation.results) if "drift" in found]
    # A gate with a number for a baseline has a moving average, which the stored run is part of.
    followed = [each for each in drifts if each["level"] is not None]
    assert {each["series"] for each in drifts} <= set(stored.series)
    assert followed
    for drift in followed:
        before, now = kx.history(context, drift["series"]).itertuples()
        weights = [0.8 * before.n_items, now.n_items]
        assert drift["level"] == pytest.approx(
            np.average([before.value, now.value], weights=weights)
        )


def test_a_torn_result_is_reported_and_skipped(site):
    data = site.daily(FALL)
    for number in (1, 2, 3):
        site.run(data, on(number))
    max((site.root / "gx/uncommitted/validations").rglob("*.json")).write_text('{"results": [')
    fallen = site.run(data, on(4))
    assert (fallen["reasons"], fallen["baseline"]["runs"]) == (["dropped"], 2)
    assert "skipped 1 unreadable record" in fallen["summary"]


def test_suite_parameters_and_a_partition_by_a_date_column_keep_one_series(site):
    with closing(sqlite3.connect(site.data / "db.sqlite")) as connection:
        days = [counts(kappa, loaded=str(day(number))) for number, kappa in FALL.items()]
        pd.concat(days).to_sql("ratings", connection)
    url = f"sqlite:///{site.data / 'db.sqlite'}"
    asset = site.context.data_sources.add_sqlite("db", connection_string=url).add_table_asset(
        "ratings"
    )
    data = asset.add_batch_definition("loaded", PartitionerColumnValue(column_name="loaded"))
    validation = site.validation(data, gate(column_B={"$PARAMETER": "other"}))
    for number in (2, 1, 3, 4):
        run = validation.run(
            batch_parameters={"loaded": str(day(number))}, expectation_parameters={"other": "b"}
        )
    found = details(run.results[0])
    assert (found["baseline"]["runs"], found["drift"]["measured"]) == (3, 0)
    assert list(kx.history(site.context).date.dt.day) == [1, 2, 3, 4]


def test_files_that_are_read_one_by_one_are_dated_by_their_names(site, tmp_path):
    site.write(FALL)
    site.write({3: 0.5}, "other")
    read, kept = site.context.data_sources.pandas_default.read_csv, gate(history=tmp_path / "kept")
    for name, number in (("feed", 1), ("other", 3), ("feed", 3), ("feed", 4)):
        found = details(read(site.data / f"{name}_{day(number)}.csv").validate(kept))
    assert found["baseline"] == {"value": pytest.approx(0.899), "runs": 2}


def test_two_gates_on_one_series_are_shown_apart_from_a_folder_too(site, tmp_path):
    twins = (gate(min_value=least, history=tmp_path / "kept") for least in (0.95, 0.5))
    site.run_all(site.daily(FALL), on(1), *twins)
    assert list(kx.history(tmp_path / "kept").success) == [False]
    assert command("history", tmp_path / "kept").stdout.count("1 run in the series feed-") == 2


def test_a_sibling_that_the_same_pattern_matches_is_not_measured_as_the_baseline(site):
    site.write({1: 0.9, 3: 0.7}, "north")
    site.write(dict.fromkeys((1, 2, 3), 0.6), "south")
    data = site.asset.add_batch_definition_daily("daily", regex=rf"[a-z]+_{DATED}\.csv")
    fallen = site.run(data, {"path": f"north_{day(3)}.csv"})
    assert fallen["baseline"] == {"value": pytest.approx(0.9), "runs": 1}
