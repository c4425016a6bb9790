import gzip

import pytest

from kappa_expectations.io import Location, UnreadableFileError
from tests.io.s3 import KEY, SECRET


def test_a_path_and_its_url_give_the_same_text(tmp_path):
    path = tmp_path / "my labels.CSV.gz"
    path.write_bytes(gzip.compress("\ufeffné\r\n".encode()))
    for where in (path, path.as_uri(), f"file://{path}"):
        location = Location.of(where)
        with location.text() as text:
            assert (text.read(), location.suffix, location.local) == ("né\r\n", ".csv", path)


def test_credentials_in_a_url_are_used_and_not_shown(bucket):
    bucket.put("day 1/a.csv", b"x")
    location = Location.of(bucket.url("day 1").replace("//", f"//{KEY}:{SECRET}@", 1)) / "a.csv"
    with location.stream() as stream:
        assert stream.read() == b"x"
    assert str(location) == f"s3://{bucket.name}/day 1/a.csv"
    assert SECRET not in repr(location)
    assert location.local is None


def test_an_unknown_scheme_is_refused_without_its_credentials():
    with pytest.raises(UnreadableFileError, match=r"other://place/a\.csv cannot") as refusal:
        Location.of("other://me:hidden@place/a.csv?token=hidden")
    assert "hidden" not in str(refusal.value)
