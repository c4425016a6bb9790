import datetime as dt

import pyarrow as pa
import pytest

from kappa_expectations.model.keys import as_keys, stacked_keys

MOMENT = dt.datetime(2027, 1, 5, 9, 30)


def keys(*feeds):
    columns = [pa.chunked_array([feed]) for feed in feeds]
    return stacked_keys([as_keys("id", column) for column in columns]).to_pylist()


def test_an_instant_is_one_key_however_it_is_written():
    written = ["2027-01-05 09:30", "2027-01-05T09:30:00.000Z", "2027-01-05 18:30:00 +0900"]
    zoned = pa.array([MOMENT], pa.timestamp("ms", "Asia/Tokyo"))
    assert set(keys(written, [MOMENT], zoned)) == {"2027-01-05T09:30:00"}
    assert set(keys([MOMENT.date()], ["2027-01-05", "2027-01-05 00:00:00"])) == {"2027-01-05"}


def test_instants_a_nanosecond_apart_are_two_keys():
    written = [f"2027-01-05T09:30:00.{fraction}" for fraction in ("250000", "250000001")]
    assert keys(written) == written


def test_text_that_only_looks_like_a_time_stays_as_it_is():
    written = ["2027-13-45 09:30", "urn:7", "2027-01-05 09:30 B"]
    assert keys([*written, "2027-01-05 09:30"]) == [*written, "2027-01-05T09:30:00"]


@pytest.mark.parametrize("other", ["A17", "007", "v1.5"])
def test_a_float_is_its_whole_number_beside_other_keys(other):
    assert keys(["1001.0", "-2.0"], ["1001", other]) == ["1001", "-2", "1001", other]


@pytest.mark.parametrize("code", ["1.1", "1.10", "1.0.1"])
def test_a_dotted_code_in_any_feed_keeps_every_dot(code):
    assert keys(["1.0", "1"], [code]) == ["1.0", "1", code]
