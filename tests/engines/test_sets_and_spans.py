"""Sets and spans give the same result on every engine."""

import json

import pandas as pd
import pyarrow as pa
import pytest

import kappa_expectations as kx
from tests.engines.compare import run_all, same_as_pandas
from tests.helpers import LONG, PAIR, close, melted

MASI = {"coefficient": "krippendorff_alpha", "level": "masi", "min_value": 0.6}
SETS = {"a": ["ab", "a", "ab", "", "c"], "b": ["ba", "ba", "cb", "", "cc"]}
SPANS = {
    "a": [[[0, 5, "P"], [10, 15, "L"], [20, 25, "P"]], []],
    "b": [[[11, 15, "L"], [0, 5, "P"]], []],
}


@pytest.mark.parametrize(
    ("cells", "form", "options", "value"),
    [
        (SETS, lambda cell: json.dumps(list(cell)), MASI, 185 / 311),
        (SETS, lambda cell: "|".join(cell) or "[]", {**MASI, "label_separator": "|"}, 185 / 311),
        (SPANS, json.dumps, {"coefficient": "span_f1", "min_value": 0.6}, 0.4),
    ],
    ids=["JSON", "separator", "spans"],
)
def test_text_in_each_layout(host, on_pandas, cells, form, options, value):
    wide = pd.DataFrame({name: list(map(form, column)) for name, column in cells.items()})
    options = {**options, "for_each": "label"}
    for data, expectation in [
        (wide, kx.ExpectColumnPairKappaToBeBetween(**PAIR, **options)),
        (melted(wide), kx.ExpectAnnotationAgreementToBeBetween(**LONG, **options)),
    ]:
        [result] = same_as_pandas(host, on_pandas, data, [expectation], result_format="SUMMARY")
        assert result.result["observed_value"] == close(value)


def test_a_repeat_in_another_order_is_no_conflict(host):
    rows = [(1, "a", '["x","y"]'), (1, "a", '["y","x"]'), (1, "b", '["y","x"]')]
    rows += [(2, "a", '["x"]'), (2, "b", '["x"]')]
    batch = host.batch(pd.DataFrame(rows, columns=["item", "rater", "label"]))
    assert run_all(batch, [kx.ExpectAnnotationAgreementToBeBetween(**LONG, **MASI)])[0].success


@pytest.mark.engines("pandas", "duckdb", "postgresql", "spark")
def test_a_column_of_lists(host):
    table = pa.table({name: list(map(list, column)) for name, column in SETS.items()})
    [result] = run_all(host.batch(table), [kx.ExpectColumnPairKappaToBeBetween(**PAIR, **MASI)])
    assert result.result["observed_value"] == close(185 / 311)
