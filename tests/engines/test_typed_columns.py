"""Each type of column gives the ids and cells that it stands for."""

import datetime as dt
import json
from decimal import Decimal

import pyarrow as pa
import pytest

from kappa_expectations.engines.query.reader import Reader, key_expressions
from kappa_expectations.model.reasons import DataError
from tests.engines.conftest import QUERIED, SPARKS
from tests.engines.hosts import new_name

pytestmark = pytest.mark.engines(*QUERIED)

LONG = 91_000_000_000_000_000_001
DAY, TIME = "2027-01-31", "2027-01-31T09:30:00"
TIMES = [DAY, TIME, f"{TIME}.250000"]
IN_TOKYO = dt.timezone(dt.timedelta(hours=9))


def read(table, name, how):
    """The column's values, in the order of `place`."""
    reader = Reader(table, [own.lower() for own in table.names])
    columns = {"place": reader.raw("place"), "cell": how(reader, name)}
    found = reader.relation.select(columns).fetch(1000)
    return [cell for _, cell in sorted(zip(*found.values(), strict=True))]


def column(host, values, how):
    with host.table(pa.table({"place": range(len(values)), "x": values})) as table:
        return read(table, "x", how)


def beside_text(reader, name):
    return key_expressions([(reader, name), (reader, "word")])[0]


def declared(host, kind, *literals):
    name, rows = new_name(), (f"({at}, {each}, 'a')" for at, each in enumerate(literals))
    host.execute(f"CREATE TABLE {name} (place INTEGER, x {kind}, word VARCHAR(9))")
    host.execute(f"INSERT INTO {name} VALUES {', '.join(rows)}")
    return host.table(name)


def instant(text):
    return dt.datetime.fromisoformat(f"{text}{'T00:00' * (text == DAY)}+00:00").astimezone(IN_TOKYO)


IDS = {
    "decimals": ([Decimal(LONG), Decimal("100.00"), Decimal("1.50")], [str(LONG), "100", "1.5"]),
    "whole decimals": ([Decimal(100), Decimal(0)], ["100", "0"]),
    "floats": ([100.0, 2.0**53, 1.5], ["100", str(2**53), "1.5"]),
    "narrow floats": (pa.array([1234567, 1234568, None], pa.float32()), ["1234567", "1234568"]),
    "dates": ([dt.date(2027, 1, 31)], [DAY]),
    "timestamps": ([dt.datetime.fromisoformat(each) for each in TIMES], TIMES),
    "instants": ([instant(each) for each in TIMES], TIMES),
    "bytes": ([b"\xff\x01", b"\xfe\x01"], ["ff01", "fe01"]),
    "whole floats in text": (["1001.0", "-7.0", "-7.5", "a.0"], ["1001", "-7", "-7.5", "a.0"]),
    "dotted codes": (["1.0", "1.1", "1.10"], ["1.0", "1.1", "1.10"]),
    "times in text": (
        ["2027-01-31 09:00+09:00", f" {TIME}Z", "2027-01-31 04:00:00.25-05:30", f"{DAY}/a", "7"],
        [*TIMES, f"{DAY}/a", "7"],
    ),
}


@pytest.mark.parametrize("case", IDS)
def test_ids_are_the_text_that_they_would_be_written_as(host, case):
    values, expected = IDS[case]
    if case == "decimals" and host.name == "sqlite":
        values, expected = values[1:], expected[1:]
    values = values if isinstance(values, pa.Array) else [*values, None]
    with host.table(
        pa.table({"place": range(len(values)), "x": values, "word": ["a"] * len(values)})
    ) as table:
        assert read(table, "x", beside_text) == [*expected, None]


def test_a_dotted_code_in_one_feed_keeps_the_dots_of_all(host):
    with host.table({"place": [0], "x": ["1.0"], "word": ["1.1"]}) as table:
        assert (read(table, "x", Reader.key), read(table, "x", beside_text)) == (["1"], ["1.0"])


def test_narrow_floats_are_their_shortest_decimals(host):
    values = [0.1, -999.9, 1234567, 1234568, 16777216, 0.33333334, 1.0000001, 1e-5, 3e20, 0, None]
    assert column(host, pa.array(values, pa.float32()), Reader.cell) == values


@pytest.mark.parametrize("lists", [[["a", 'b "c", é'], [], None], [[[0, 5], [7, 9]]]])
def test_lists_are_json_text(host, lists):
    cells = column(host, lists, Reader.cell)
    assert [cell and json.loads(cell) for cell in cells] == lists


@pytest.mark.engines(*(name for name in QUERIED if name not in ("sqlite", "mariadb")))
def test_lists_are_not_ids(host):
    with pytest.raises(DataError, match="an id must be"):
        column(host, [[1], [2]], Reader.key)


@pytest.mark.engines("duckdb", "postgresql", "mysql", "trino")
def test_json_is_its_text_and_a_json_string_is_the_string(host):
    texts = ['["a"]', '"a"', "2", "null"]
    literals = (f"{'JSON' * (host.name == 'trino')} '{each}'" for each in texts)
    with declared(host, "JSON", *literals) as table:
        assert read(table, "x", Reader.cell) == ['["a"]', "a", "2", None]


# Unlike Snowflake, fakesnow keeps the quotes when it casts a VARIANT to text.
@pytest.mark.engines(*SPARKS, "databricks")
def test_a_variant_is_read_as_json_is(host):
    rows = """VALUES (0, '["a"]'), (1, '"a"'), (2, '2'), (3, 'null')"""
    query = f"SELECT place, PARSE_JSON(y) AS x FROM ({rows}) AS t(place, y)"
    if host.name in SPARKS:
        from kappa_expectations.engines.query.spark import SparkTable

        cells = read(SparkTable(host.session.sql(query)), "x", Reader.cell)
    else:
        host.execute(f"CREATE VIEW {(name := new_name())} AS {query}")
        with host.table(name) as table:
            cells = read(table, "x", Reader.cell)
    assert cells == ['["a"]', "a", "2", None]


@pytest.mark.engines("duckdb", "postgresql", "mariadb", "trino")
def test_a_uuid_is_its_text(host):
    text = "123e4567-e89b-12d3-a456-426655440000"
    with declared(host, "UUID", f"CAST('{text}' AS UUID)") as table:
        assert read(table, "x", Reader.key) == read(table, "x", Reader.cell) == [text]


@pytest.mark.engines("postgresql")
def test_an_array_of_an_enum_is_a_list(host):
    host.execute(f"CREATE TYPE {(kind := new_name())} AS ENUM ('low', 'high')")
    with declared(host, f"{kind}[]", "'{low,high}'") as table:
        assert read(table, "x", Reader.cell) == ['["low","high"]']


@pytest.mark.engines("mariadb", "mysql")
@pytest.mark.parametrize("kind", ["BIT(2)", "BIGINT ZEROFILL", "DECIMAL(9, 2) ZEROFILL"])
def test_bits_and_zero_filled_numbers_are_numbers(host, kind):
    with declared(host, kind, 0, 1, 2) as table:
        assert read(table, "x", Reader.cell) == [0, 1, 2]
        assert read(table, "x", beside_text) == ["0", "1", "2"]
