from datetime import date, datetime, timedelta, timezone

import pytest

from kappa_expectations.gate.following import terms_of
from kappa_expectations.series.dates import periods_in
from kappa_expectations.series.identity import Stream, Terms, identify, selection_on
from tests.series.support import GATE, day, on

NOW = datetime(2027, 1, 4, tzinfo=timezone.utc)


def identity(parameters=None, file="feed.csv", **options):
    stream = Stream(file, {"file": file}, parameters or {})
    return identify(stream, terms_of(GATE | options), NOW)


def where(*tests):
    each = [{"column": {"name": c}, "operator": o, "parameter": p} for c, o, p in tests]
    return {"type": "and", "conditions": each}


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("eu_2025-03-04.csv", ["2025-03-04"]),
        ("2025_03_04", ["2025-03-04"]),
        ("year=2025/month=03/day=04/part-0.parquet", ["2025-03-04"]),
        ("export20250304061500.csv", ["2025-03-04T06:15:00"]),
        ("2025-03-04 06:15:00.25+01:00", ["2025-03-04T06:15:00"]),
        ("export_20250304_061500.csv", ["2025-03-04T06:15:00"]),
        ("2025-03-04-06-15-00", ["2025-03-04T06:15:00"]),
        (["2025-03-04_1001", "2025-03-04_881500", "2025-03-04_0615001"], ["2025-03-04"] * 3),
        ("2025-03-04_2025-03-11", ["2025-03-04", "2025-03-11"]),
        ("2025-03.csv", ["2025-03-01"]),
        (20250304, ["2025-03-04"]),
        (date(2025, 3, 4), ["2025-03-04"]),
        ({"day": {"year": 2025, "month": "03"}}, ["2025-03-01"]),
        (["2025-02-30", "2025-13-01", "202503", "v2025", 2025, 12345678, "120250304", 0.5], []),
    ],
)
def test_dates_are_found_however_they_are_written(written, found):
    assert [str(each) for each in periods_in(written)] == found


MOVING = {
    "parameters": lambda at: identity(on(at)),
    "a column's value": lambda at: identity({"loaded": str(day(at))}),
    "a file's name": lambda at: identity(file=f"{day(at):%Y/%m/%d}/feed_{day(at):%Y%m%d}.csv"),
    "equality": lambda at: identity(row_condition=where(("day", "==", day(at)))),
    "a query": lambda at: identity(row_condition={"pass_through_filter": f'day == "{day(at)}"'}),
    "a window": lambda at: identity(
        row_condition=where(("day", ">=", str(day(at - 89))), ("day", "<", str(day(at + 1))))
    ),
    "a lagging feed": lambda at: identity(on(at), other_batch_parameters=on(at - 1)),
    "as_of": lambda at: identity(on(at), as_of=f"{day(at + 2)} 06:00"),
    "as_of alone": lambda at: identity(as_of=str(day(at))),
    "an end that is never": lambda at: identity(
        row_condition=where(("day", "==", str(day(at))), ("until", "<", "2099-12-31"))
    ),
}


@pytest.mark.parametrize("kind", MOVING)
def test_what_moves_with_the_date_gives_the_date_and_does_not_split_a_series(kind):
    found = [MOVING[kind](at) for at in (1, 2, 31, 32, 400)]
    assert len({each.series for each in found}) == 1
    assert [each.date for each in found] == [str(day(at)) for at in (1, 2, 31, 32, 400)]


def test_whatever_selects_or_measures_other_data_splits_a_series():
    others = [
        identity(on(1)),
        identity({"year": 2025, "month": 3}),
        identity(on(1) | {"region": "north"}),
        identity(on(1), file="vendor2.csv"),
        identity(on(1), file="vendor3.csv"),
        identity(on(1), column_B="c"),
        identity(on(1), coefficient="scott_pi"),
        identity(on(1), label_map={"x": "y"}),
        identity(on(1), row_condition=where(("region", "==", "north"))),
        identity(on(1), row_condition=where(("joined", ">=", "2020-01-01"))),
        identity(on(1), row_condition=where(("joined", ">=", "2024-01-01"))),
        identity(on(1), other_batch_parameters={"year": 2024, "month": 1}),
        identity(on(1), series="mine"),
    ]
    assert len({each.series for each in others}) == len(others)


def test_thresholds_defaults_and_spellings_leave_the_series_alone():
    plain = identity(label_map={"x": "y"})
    same = identity(
        label_map=[["x", "y"]], coefficient="cohen_kappa", min_value=0.7, segment_by="desk",
        history="elsewhere", baseline_since="2025-01-01", batch_id="files-feed",
    )  # fmt: skip
    assert same.series == plain.series
    assert same.rule != plain.rule


def test_an_earlier_batch_gets_the_dates_that_would_have_been_its_own():
    selection = {"lag": {"year": "2025", "month": "03", "day": "01"}, "fixed": "2020-01-01"}
    moved = {"lag": {"year": "2025", "month": "02", "day": "26"}, "fixed": "2020-01-01"}
    assert selection_on(selection, on(2), on(-1)) == moved
    march, february = ({"year": 2025, "month": month} for month in (3, 2))
    assert selection_on(["2025-03-01", date(2025, 3, 31)], march, february) == [
        "2025-02-01",
        date(2025, 2, 28),
    ]


@pytest.mark.parametrize("other", ["2025-03-10", "2025-02-28", "2024-12-31"])
def test_a_month_or_a_year_beside_a_day_is_that_of_the_other_day(other):
    selection = ["2025-03/feed_2025-03-20.csv", {"year": 2025}]
    moved = [f"{other[:7]}/feed_{other}.csv", {"year": int(other[:4])}]
    assert selection_on(selection, "2025-03-20", other) == moved


def test_a_daily_batch_beside_its_year_and_last_month_is_one_series_all_year():
    def series(today):
        last = today.replace(day=1) - timedelta(days=1)
        stream = Stream("feed", {}, {"year": today.year, "month": today.month, "day": today.day})
        selection = {"other_batch_parameters": {"year": today.year}, "as_of": f"{last:%Y-%m}"}
        return identify(stream, Terms(selection, {}, {}), NOW).series

    assert len({series(date(2025, 1, 1) + timedelta(days=n)) for n in range(365)}) == 1
