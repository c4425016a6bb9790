import datetime as dt

import numpy as np
import pyarrow as pa
import pytest

from kappa_expectations.model.ordering import comparable, is_later, may_be_latest
from kappa_expectations.model.reasons import DataError


@pytest.mark.parametrize(
    "rising",
    [
        ["9", "+10", "1e2"],
        ["1799000000.123456788", "1799000000.123456789"],
        ["99999999999999999998", "99999999999999999999"],
        ["2027-01-05T10:00+02:00", "2027-01-05 08:30", "2027-01-05T09:00Z"],
        ["2027/1/9", "2027-01-10"],
        [dt.date(2027, 1, 9), dt.date(9999, 12, 31)],
        ["2027-01-01T00:00:00.000000001Z", "9999-12-31"],
        [dt.time(9), dt.time(10)],
        [False, True],
    ],
    ids=str,
)
def test_the_last_is_the_latest(rising):
    order = comparable(pa.chunked_array([[*rising[::-1], None]]), "it")
    latest = may_be_latest(order, np.zeros(len(order), int))
    assert latest.tolist() == [True, *[False] * (len(rising) - 1), True]


@pytest.mark.parametrize("cells", [["1", "2", "v3"], ["2027-01-01", "2027-01-02", "01/02/2027"]])
def test_the_cell_that_cannot_be_ordered_is_named(cells):
    with pytest.raises(DataError, match=repr(cells[-1])):
        comparable(pa.chunked_array([cells]), "it")


@pytest.mark.parametrize(
    ("cells", "as_of"),
    [
        (["2027-01-05 23:59:59.999999999", "2027-01-06", ""], "2027-01-05"),
        ([dt.date(2027, 1, 5), dt.date(2027, 1, 6), None], "2027-01-06 00:30+01:00"),
        ([2**62, 2**62 + 1, None], str(2**62)),
        ([-2, -1, None], "-1.5"),
        ([0.1, 0.2, float("nan")], "0.1"),
        (["1799000000.123456788", "1799000000.123456789", None], "1799000000.123456788"),
    ],
    ids=str,
)
def test_only_what_is_known_to_follow_the_moment_is_later(cells, as_of):
    assert is_later(pa.chunked_array([cells]), as_of, "at").tolist() == [False, True, False]


@pytest.mark.parametrize("cell", [[1], b"\xff", {"at": 1}], ids=ascii)
def test_a_type_that_has_no_order_is_refused(cell):
    with pytest.raises(DataError, match="holds values of type"):
        comparable(pa.chunked_array([[cell]]), "it")
