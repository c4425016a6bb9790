import json

import pandas as pd
import pytest

from kappa_expectations.io import DataFile, ReadOptions
from tests.io.support import saved_as, written


def cells(path):
    tables = DataFile(path, ["a"], ReadOptions(), ["a"]).tables(["a"], ())
    return [cell for table in tables for cell in table["a"].to_pylist()]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([20270105001.0, 1.5], ["20270105001", "1.5"]),
        ([1.5, 2**53 + 1], ["1.5", "9007199254740993"]),
        ([1, 2**70], ["1", "1180591620717411303424"]),
        ([0.00001, float("nan")], ["1e-05", None]),
        ([True, None], ["true", None]),
    ],
)
def test_numbers_keep_their_digits(tmp_path, name, values, texts):
    records = [{"a": value} for value in values]
    text = json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records))
    assert cells(written(tmp_path, text, name)) == texts


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_list_is_handed_over_as_json(tmp_path, name):
    path = saved_as(tmp_path, pd.DataFrame({"a": [["é", "b"], [], None]}), name)
    assert cells(path) == ['["é", "b"]', "[]", None]
