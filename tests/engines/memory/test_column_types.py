import datetime as dt
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import kappa_expectations as kx
from tests.helpers import JOIN, LONG, PAIR, close, gate, panel, reasons, refusal, rows_of
from tests.stats import naive

ROWS = rows_of(panel(1, 40, 2))
GAPPY = [
    [None if (at + side) % 9 == 0 else row[side] for side in (0, 1)] for at, row in enumerate(ROWS)
]


def arrow(kind, write=int):
    return lambda cells: pa.array([None if c is None else write(c) for c in cells], kind)


def series(dtype, write=int):
    return lambda cells: pd.Series([None if c is None else write(c) for c in cells], dtype=dtype)


def chunked(make):
    return lambda cells: pa.chunked_array([make(cells[:3]), make(cells[:0]), make(cells[3:])])


def sliced(make):
    return lambda cells: make([2, None, 1, *cells, 0])[3:-1]


def dictionary(cells, **options):
    return arrow(pa.string(), str)(cells).dictionary_encode(**options)


WHOLE = {
    **{name: series(name) for name in ("int8", "uint8", "int16", "int32", "int64", "uint64")},
    "big-endian": lambda cells: np.array(cells, ">i4"),
    "strided": lambda cells: np.array(cells).repeat(2)[::2],
    "reversed": lambda cells: np.array(cells[::-1])[::-1],
    "numpy text": lambda cells: np.array(cells).astype(str),
    "numpy bytes": lambda cells: np.array(cells).astype("S"),
    "longdouble": lambda cells: np.array(cells, np.longdouble),
}
NULLABLE = {
    "list": list,
    "generator": iter,
    **{name: series(name) for name in ("object", "float16", "float32", "float64", "category")},
    **{name: series(name) for name in ("Int8", "UInt64", "Float32", "int64[pyarrow]")},
    **{name: series(name, str) for name in ("string[python]", "string[pyarrow]")},
    "object text": series(object, str),
    "object decimal": series(object, Decimal),
    "text categories": series("category", str),
    "sparse": lambda cells: series(float)(cells).astype(pd.SparseDtype(float)),
    "sparse around 0": lambda cells: series(float)(cells).astype(pd.SparseDtype(float, 0)),
    "masked": lambda cells: np.ma.masked_invalid(np.array(cells, float)),
    **{f"arrow {kind}": arrow(kind) for kind in (pa.int8(), pa.uint64(), pa.float32())},
    **{f"arrow {kind}": arrow(kind, str) for kind in (pa.large_string(), pa.string_view())},
    "arrow half": arrow(pa.float16(), np.float16),
    "arrow decimal": arrow(pa.decimal128(5, 2), Decimal),
    "arrow binary": arrow(pa.binary(), lambda code: b"%d" % code),
    "arrow runs": lambda cells: pc.run_end_encode(pa.array(cells, pa.int64())),
    "dictionary": dictionary,
    "chunked numbers": chunked(arrow(pa.int64())),
    "chunked text": chunked(arrow(pa.string(), str)),
    "chunked dictionaries": chunked(dictionary),
    "nulls in dictionaries": chunked(lambda cells: dictionary(cells, null_encoding="encode")),
    "empty last chunk": lambda cells: pa.chunked_array([cells, []], pa.int64()),
    "sliced numbers": sliced(arrow(pa.int64())),
    "sliced text": sliced(arrow(pa.string(), str)),
    "sliced dictionary": sliced(dictionary),
    "sliced categories": sliced(lambda cells: pd.Categorical(cells)),
}
TYPES = WHOLE | NULLABLE


def side(rows, at):
    return [row[at] for row in rows]


@pytest.mark.parametrize("name", TYPES)
@pytest.mark.parametrize("method", [{"weights": "linear"}, {"coefficient": "icc2"}], ids=str)
def test_every_type_gives_the_same_value(name, method):
    for rows in (ROWS, GAPPY) if name in NULLABLE else (ROWS,):
        found = kx.cohen_kappa(TYPES[name](side(rows, 0)), TYPES[name](side(rows, 1)), **method)
        assert found.value == close(naive.value(rows, **method))


@pytest.mark.parametrize("name", TYPES)
def test_every_type_pairs_with_every_other(name):
    expected = close(naive.value(ROWS))
    for other, make in TYPES.items():
        found = kx.cohen_kappa(TYPES[name](side(ROWS, 0)), make(side(ROWS, 1)))
        assert found.value == expected, other


@pytest.mark.parametrize(
    "name", [name for name in TYPES if "bytes" not in name and "binary" not in name]
)
def test_every_type_serves_as_key_segment_order_and_count(name):
    make, a, b = TYPES[name], side(ROWS, 0), side(ROWS, 1)
    expected, ids = close(naive.value(ROWS)), list(range(40))
    found = kx.agreement({"id": make(ids), "a": a}, {"id": ids[::-1], "b": b[::-1]}, **JOIN)
    assert found.value == expected
    long = {
        "item": make(ids * 3),
        "rater": make([0] * 80 + [1] * 40),
        "label": b + a + b,
        "when": make([9] * 40 + [10] * 80),
    }
    latest = {"on_duplicates": "latest", "order_column": "when", "coefficient": "cohen_kappa"}
    assert kx.agreement(long, **LONG, **latest).value == expected
    table = {"a": a, "b": b, "n": make([2] * 40), "part": make([0, 1] * 20)}
    found = kx.agreement(table, **PAIR, count_column="n", segment_by="part")
    assert (found.value, [group["n_items"] for group in found.groups]) == (expected, [40, 40])
    if name != "generator":
        table = {"a": a, "b": b, "id": make(ids)}
        disputed = kx.disputed_items(table, **PAIR, id_columns=["id"])
        assert {int(float(key)) for key in disputed["id"]} == {at for at in ids if a[at] != b[at]}


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-128, 0, 127], np.int8),
        np.array([-32760, 5, 32760], np.int16),
        np.array([253, 254, 255], np.uint8),
        np.array([-3, -2, -1]),
        np.array([-(2**63) + 9999, 0, 2**63 - 9999]),
        np.array([2**61, 2**61 + 1, 2**61 + 2]),
        np.array([2**63 - 3, 2**63 - 2, 2**63 - 1]),
        np.array([2**64 - 3, 2**64 - 2, 2**64 - 1], np.uint64),
        np.array([10**30, 10**30 + 1, 1], object),
        np.array([-1.0, 0.0, 32768.0]),
        np.array([0.1, 0.5, 1e300]),
        np.array(["a\0b", "a\0c", "\ud800"], object),
        np.array(["2027-01-01", "2027-01-02", "2027-01-03"], "datetime64[s]"),
        np.array([1, 2, 3], "timedelta64[D]"),
        np.array([dt.date(2027, 1, day) for day in (1, 2, 3)]),
        np.array([uuid.UUID(int=code) for code in range(3)]),
        pd.date_range("2027", periods=3, tz="UTC"),
        pd.period_range("2027", periods=3, freq="M"),
        pd.interval_range(0, 3),
    ],
    ids=lambda labels: ascii(labels[0]),
)
def test_codes_of_any_size_and_kind_stay_apart(labels):
    found = kx.cohen_kappa(labels[side(ROWS, 0)], labels[side(ROWS, 1)])
    assert found.value == close(naive.value(ROWS))
    assert len(found.labels) == 3


@pytest.mark.parametrize("kind", ["bool", "boolean", "bool[pyarrow]", "object", "category"])
def test_booleans_match_ones_and_zeros(kind):
    assert (
        kx.cohen_kappa(pd.Series([True, True, False, False], dtype=kind), [1, 0, 0, 0]).value == 0.5
    )


@pytest.mark.parametrize("kind", ["float32", "Float32", "float32[pyarrow]", "category"])
def test_a_narrow_tenth_is_a_wide_tenth(kind):
    narrow = pd.Series([0.1, 0.1, 0.7, 0.7], dtype="float32").astype(kind)
    assert kx.cohen_kappa(narrow, [0.1, 0.7, 0.7, 0.7]).value == 0.5


@pytest.mark.parametrize(
    "kind", ["int8", "int64", "float64", "object", "category", "string[pyarrow]"]
)
@pytest.mark.parametrize("last", [3, -100])
def test_large_columns_are_counted_to_the_last_row(kind, last):
    copies = 4000
    a, b = (np.append(np.tile(side(ROWS, at), copies), last) for at in (0, 1))
    found = kx.cohen_kappa(pd.Series(a).astype(kind), pd.Series(b).astype(kind))
    assert found.value == close(naive.value([*ROWS, [last, last]], counts=[copies] * 40 + [1]))


def test_large_long_joined_and_scored_frames_are_counted_whole():
    copies, ids = 3000, np.arange(120_000)
    a, b = (np.tile(side(ROWS, at), copies) for at in (0, 1))
    long = {"item": np.tile(ids, 2), "rater": np.repeat([0, 1], len(ids)), "label": np.append(a, b)}
    for name in ("cohen_kappa", "icc2"):
        expected = close(naive.value(ROWS, name, counts=[copies] * 40))
        assert kx.cohen_kappa(a, b, coefficient=name).value == expected
        assert kx.agreement(long, **LONG, coefficient=name).value == expected
        feeds = {"id": ids, "a": a}, {"id": ids[::-1].astype(str), "b": b[::-1]}
        assert kx.agreement(*feeds, **JOIN, coefficient=name).value == expected


@pytest.mark.parametrize(("n_raters", "n_labels"), [(2, 200), (3, 40), (10, 12), (10, 100)])
def test_many_possible_patterns_are_counted_exactly(n_raters, n_labels):
    frame = panel(2, 50, n_raters, n_labels, gaps=0.1)
    found = kx.agreement(frame, column_list=list(frame))
    assert found.value == close(naive.value(rows_of(frame), "fleiss_kappa"))


@pytest.mark.parametrize(
    "cells",
    [
        [{"x": 1}, "y"],
        [[{(1, 2): 1}], "y"],
        np.zeros((2, 2)),
        pa.array([{"x": 1}, {"x": 2}]),
        [1.0, np.inf],
        [b"\xff", b"x"],
        [1j, 2j],
    ],
    ids=lambda cells: ascii(cells[0]),
)
@pytest.mark.parametrize("coefficient", ["cohen_kappa", "icc1"])
def test_a_cell_that_is_not_one_label_is_refused_by_column(cells, coefficient):
    error = refusal(kx.cohen_kappa, [1, 2], cells, coefficient=coefficient)
    assert error.reason == "unsupported_values"
    assert "column 'b'" in str(error)


def test_a_misspelt_column_gets_a_suggestion():
    outcome = gate({"a": [1], "Vendor": [1]}, column_A="a", column_B="vendr", min_value=0)
    assert reasons(outcome) == ["missing_column"]
    assert "'Vendor'" in outcome.details["summary"]


def test_sequences_that_cannot_be_paired_by_position_are_refused():
    assert "differ in length" in str(refusal(kx.cohen_kappa, [1, 2], [1]))
    a = pd.Series([1, 2, 2])
    assert "reindex" in str(refusal(kx.cohen_kappa, a, a[::-1]))
    with pytest.raises(TypeError, match="not a str"):
        kx.cohen_kappa("ab", "ab")
