"""Which rows come last, and which are past a bound, whatever the order column's type."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest

from kappa_expectations.engines.query.reader import Reader
from kappa_expectations.model.reasons import DataError
from tests.engines.conftest import QUERIED

pytestmark = pytest.mark.engines(*QUERIED)

UTC = dt.timezone.utc
NOON = dt.datetime(2027, 1, 31, 12)
TICK = dt.timedelta(microseconds=1)
LONG = 1799000000000000000
# New York's clocks go back at 06:00 UTC, so there the second of these reads earlier than the first.
AUTUMN = [dt.datetime(2027, 11, 7, *time, tzinfo=UTC) for time in ((5, 45), (6, 15), (6, 16))]

# Values in rising order, and a bound that only the last two are past.
RISING = {
    "short numerals": (["-10", "-9.5", " 9\t", "10", "1e2"], Decimal(9)),
    "long numerals": (
        [f"-{LONG + 2}", f"-{LONG + 1}", "9", f"{LONG}", f"0{LONG}.5", f"+{LONG + 1}", "9" * 45],
        Decimal(f"{LONG}.75"),
    ),
    "times in text": (
        [
            *("2027-01-31", "2027-01-31T12:00:00+05:00", "2027-01-31 9:00", "20270131T100000Z"),
            *("2027-02-01T01:00+1400", "2027-01-31 12:00:00", "2027-01-31T12:00:00.000000001Z"),
            *("2027-01-31T12:00:00.000001Z", "2027-01-31T06:30:00.25-05:30"),
        ],
        NOON,
    ),
    "instants": (AUTUMN, dt.datetime(2027, 11, 7, 6)),
    "timestamps": ([NOON - TICK, NOON, NOON + TICK, NOON + 2 * TICK], NOON),
    "dates": ([dt.date(2027, 1, 31), dt.date(2027, 2, 1), dt.date(9999, 12, 31)], NOON),
    "integers": ([-1, LONG, LONG + 1, LONG + 2], Decimal(f"{LONG}.5")),
    "decimals": ([Decimal("0.10"), Decimal("0.11"), Decimal("10.00")], Decimal("0.1")),
    "narrow floats": (pa.array([0.1, 1234567, 1234568], pa.float32()), Decimal("0.1")),
}


def numbered(values, *more):
    held = values if isinstance(values, pa.Array) else pa.array(values)
    held = pa.concat_arrays([held, pa.array(more, held.type)])
    return pa.table({"place": range(len(held)), "at": held})


@pytest.mark.parametrize("case", RISING)
def test_order_and_bounds(host, case):
    values, bound = RISING[case]
    blank = " " if isinstance(values[0], str) else None
    with host.table(numbered(values, None, blank)) as table:
        reader = Reader(table, ["place", "at"])
        f, later = reader.f, reader.is_later("at", bound)
        flag = f.when(later, f.constant(1), f.when(~later, f.constant(0)))
        rows = reader.relation.select(
            {"place": reader.raw("place"), "recency": reader.recency("at"), "later": flag}
        )
        known = rows.where(~f.is_null(f.column("recency")))
        # Ties would come out backwards.
        rank = f.row_number([f.column("one")], [f.column("recency"), -f.column("place")])
        columns = {name: f.column(name) for name in ("place", "recency", "later")}
        known = known.select(columns | {"one": f.constant(1)})
        found = known.select(columns | {"rank": rank}).fetch(20)
    expected = [(at, at + 1, int(at >= len(values) - 2)) for at in range(len(values))]
    assert sorted(zip(found["place"], found["rank"], found["later"], strict=True)) == expected


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (["1", "2"], "final"),
        (["2027-01-01", "2028-02-29", "2029-01-01"], "2027-02-29"),
        (["2027-01-01 09:00+01:00", "2029-01-01 09:00+01:00"], "2028-13-01 09:00+01:00"),
        (["2027-01-01 09:00", "2029-01-01 09:00"], "2028-01-01 25:00"),
    ],
)
def test_one_unreadable_value_anywhere_is_refused(host, usual, odd):
    refusal = pytest.raises(DataError, match=odd.replace("+", "."))
    with host.table(numbered(usual * 100, odd)) as table, refusal:
        Reader(table, ["at"]).recency("at")


def test_a_bound_must_be_of_the_columns_sort(host):
    data = {"number": [1], "time": ["2027-01-31"], "blank": [None]}
    with host.table(data) as table:
        reader = Reader(table, list(data))
        for name, bound in (("number", NOON), ("time", Decimal(5))):
            with pytest.raises(DataError, match="as_of"):
                reader.is_later(name, bound)
            later = reader.relation.where(reader.is_later("blank", bound))
            assert later.select({"n": reader.raw("number")}).fetch(1) == {"n": []}
