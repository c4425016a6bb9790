"""Each of these fails if GX changes how it lists, names or loads batches."""

from datetime import date, datetime, timezone

import great_expectations as gx
import pandas as pd
import pytest
from great_expectations.expectations.row_conditions import Column

from kappa_expectations.engines.query.source import download
from kappa_expectations.gx.compat.batches import Split, context_of, parameters_of
from kappa_expectations.gx.compat.engines import active_batch, connect, records_of
from kappa_expectations.gx.compat.origins import loaded_at, meta_of
from tests.report.support import pair

DAYS = [date(2026, 12, 31), date(2027, 1, 2), date(2027, 1, 9), date(2027, 1, 10)]
REGEX = r"(?P<year>\d{4})-(?P<month>\d{2})-(?P<day>\d{2})\.csv"


def parts(day):
    return {"year": day.year, "month": day.month, "day": day.day}


@pytest.fixture(params=["files", "table"])
def daily(request, project):
    """Each day has as many rows as its place in `DAYS`, counted from 1."""
    frames = [pd.DataFrame({"n": range(at + 1), "dt": day}) for at, day in enumerate(DAYS)]
    if request.param == "files":
        for day, frame in zip(DAYS, frames, strict=True):
            frame.to_csv(f"data/{day}.csv", index=False)
        return project.asset.add_batch_definition_daily("daily", regex=REGEX)
    source = project.context.data_sources.add_sqlite("db", connection_string="sqlite:///d.db")
    pd.concat(frames).to_sql("t", source.get_engine())
    asset = source.add_table_asset("t", table_name="t", batch_metadata={"owner": "us"})
    return asset.add_batch_definition_daily("daily", column="dt")


def size(batch, condition=None):
    records = records_of(batch, {"row_condition": condition})
    with connect(batch) as as_table:
        return len((download(as_table(records), ["n"], (), "") if as_table else records)["n"])


def test_the_latest_batch_knows_its_date_and_context(daily, project):
    batch = daily.get_batch()
    assert parameters_of(batch) == parts(DAYS[-1])
    assert context_of(batch) is project.context


def test_a_batch_tells_what_its_result_will_say_of_it(daily):
    before, batch = datetime.now(timezone.utc), daily.get_batch()
    assert before <= loaded_at(batch) <= datetime.now(timezone.utc)
    assert meta_of(batch).items() <= batch.validate(gx.ExpectationSuite("s", [pair()])).meta.items()


@pytest.mark.filterwarnings("ignore:String values for numeric batch parameters")
@pytest.mark.parametrize(("month", "day"), [(1, 2), ("1", "2"), ("01", "02")])
def test_date_parts_may_be_given_in_any_form(daily, month, day):
    typed = Split.by(daily).typed({"year": "2027", "month": month, "day": day})
    assert parameters_of(daily.get_batch(typed)) == parts(DAYS[1])


def test_earlier_batches_come_latest_first(daily):
    split = Split.of(daily.get_batch())
    assert split.before(parts(DAYS[2])) == [parts(DAYS[1]), parts(DAYS[0])]
    assert split.before(parts(DAYS[0])) == split.before({}) == []


def test_another_batch_is_read_and_the_validated_one_stays_active(daily):
    batch = daily.get_batch()
    batch.data.execution_engine.batch_manager.load_batch_list([batch])
    other = Split.of(batch).load(parts(DAYS[2]))
    assert (size(other), size(other, Column("n") > 0), size(batch)) == (3, 2, 4)
    assert active_batch(batch.data.execution_engine).id == batch.id


def test_a_day_with_no_batch_is_none(daily):
    assert Split.by(daily).load(parts(date(2027, 1, 3))) is None
