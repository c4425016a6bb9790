import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest

from kappa_expectations.io import RowFilter
from kappa_expectations.model.reasons import DataError

TIMES = [dt.datetime(2027, 1, day, hour) for day, hour in [(4, 23), (5, 0), (5, 9), (6, 0)]]
ZONED = ["2027-01-05T01:00+02:00", "2027-01-05", "2027-01-05 09:00:00", "2027-01-06T00:00:00Z"]


def kept(cells, *conditions):
    table = pa.table({"x": cells, "at": range(len(cells))})
    return RowFilter.of(conditions)(table)["at"].to_pylist()


@pytest.mark.parametrize(
    "cells",
    [
        ["1", " 1.00", "10", "2", ""],
        pa.array(["1", "1.0", "10", "2", None]).dictionary_encode(),
        pa.array([1, 1, 10, 2, None], pa.int8()),
        [1.0, 1.0, 10.0, 2.0, float("nan")],
        [Decimal("1.00"), Decimal(1), Decimal(10), Decimal(2), None],
    ],
)
@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        (["x=1"], [0, 1]),
        (["x=1.0", "x=2"], [0, 1, 3]),
        (["x!=1"], [2, 3, 4]),
        (["x>1.5"], [2, 3]),
        (["x>=2", "x<1000"], [2, 3]),
        (["x=1.5"], []),
    ],
)
def test_numbers_compare_as_numbers(cells, conditions, rows):
    assert kept(cells, *conditions) == rows


@pytest.mark.parametrize("cells", [TIMES, ZONED, pa.array(TIMES, pa.timestamp("ns", "Asia/Tokyo"))])
@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("x<2027-01-05 09:00", [0, 1]),
        ("x=2027-01-05T10:00+01:00", [2]),
        ("x=2027-01-05", [1, 2]),
        ("x<=2027-01-05", [0, 1, 2]),
        ("x<2027-01-05", [0]),
        ("x>2027-01-05", [3]),
    ],
)
def test_times_compare_as_instants_and_a_date_is_its_whole_day(cells, condition, rows):
    assert kept(cells, condition) == rows


def test_other_types_keep_their_own_order():
    assert kept(pa.array([0.1, 0.7], pa.float32()), "x>=0.7") == [1]
    assert kept([True, False], "x=true") == [0]
    assert kept(["2027-01", "2027-02"], "x>2027-01") == [1]
    assert kept([str(2**60), str(2**60 + 1)], f"x>{2**60}") == [1]
    assert kept(["", ""], "x>2027-01-05") == []


@pytest.mark.parametrize(("value", "other"), [("en", "EN"), ("7", "007"), ("1.1", "1.10")])
def test_another_spelling_must_be_named_either_way(value, other):
    with pytest.raises(DataError, match=f"also holds '{other}'"):
        kept([value, other, "de"], f"x={value}")
    assert kept([value, other, "de"], f"x={value}", f"x={other}") == [0, 1]
    assert kept([value, other, "de"], f"x={value}", f"x!={other}") == [0]
    assert kept([value, other, "de"], "x=de") == [2]


@pytest.mark.parametrize(
    ("cells", "condition"),
    [
        (["1/5/2027"], "x<2/1/2027"),
        (["1/5/2027"], "x<2027-02-01"),
        (TIMES, "x<5"),
        ([1], "x=one"),
        (["1", "n/a"], "x>0"),
    ],
)
def test_what_has_no_order_in_common_is_refused(cells, condition):
    with pytest.raises(DataError, match="unsupported_values"):
        kept(cells, condition)
