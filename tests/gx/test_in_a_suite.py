"""Our expectations behave in GX as its own do."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import great_expectations as gx
import numpy as np
import pandas as pd
import pytest
from great_expectations.compatibility.pydantic import ValidationError
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.support import details, pandas_batch, quiet_context

HALF = {"id": [1, 2, 3, 4], "a": list("xyxy"), "b": list("xyxx")}


def pair(**options):
    return kx.ExpectColumnPairKappaToBeBetween(**{"column_A": "a", "column_B": "b", **options})


def parameter(name):
    return {"$PARAMETER": name}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"column_A": parameter("column")},
        {"min_value": float("nan")},
        {"min_value": True},
        {"min_value": "0.6"},
        {"min_value": 60},
        {"min_value": 0.5, "min_items": 2.9},
        {"min_value": 0.5, "order_column": "seq"},
        {"min_value": parameter("least"), "weights": "cubic"},
        {"min_value": 0.5, "column_B": "a"},
    ],
    ids=str,
)
def test_bad_options_are_refused_when_the_expectation_is_made(options):
    with pytest.raises(ValidationError):
        pair(**options)


def test_suite_parameters_fill_in_options():
    names = ("column_B", "min_value", "labels", "label_map")
    check = pair(**{name: parameter(name) for name in names})
    values = {"column_B": "b", "labels": ["x", "z"], "label_map": {"y": "z"}}
    verdicts = [
        pandas_batch(HALF).validate(check, expectation_parameters={**values, "min_value": least})
        for least in (0.5, np.float32(0.51))
    ]
    assert [result.success for result in verdicts] == [True, False]
    assert details(verdicts[0])["labels"] == ["x", "z"]


@pytest.mark.parametrize("least", [None, float("nan"), "high", 60])
def test_a_bad_suite_parameter_fails_its_own_expectation_alone(least):
    rows = gx.expectations.ExpectTableRowCountToEqual(value=4)
    suite = gx.ExpectationSuite("s", [pair(min_value=parameter("least"), max_value=1), rows])
    results = pandas_batch(HALF).validate(suite, expectation_parameters={"least": least}).results
    ours, theirs = sorted(results, key=lambda result: result.expectation_config.type)
    assert (ours.success, theirs.success) == (False, True)
    assert "min_value" in ours.exception_info["exception_message"]


def test_bad_data_leaves_the_other_expectations_alone():
    data = {**HALF, "nested": [{"x": 1}, {"x": 2}, {"x": 3}, None]}
    checks = [
        pair(min_value=0.5),
        pair(min_value=0, column_B="nested"),
        pair(min_value=0, column_B="c"),
    ]
    results = pandas_batch(data).validate(gx.ExpectationSuite("s", checks)).results
    reasons = sorted(details(result)["reasons"] for result in results)
    assert reasons == [[], ["missing_column"], ["unsupported_values"]]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "condition",
    [
        {"row_condition": (Column("id") > 0) & (Column("id") < 4)},
        {"row_condition": "id < 4", "condition_parser": "pandas"},
        {"row_condition": 'col("id") < 4', "condition_parser": "great_expectations"},
    ],
    ids=["object", "pandas text", "GX text"],
)
def test_row_conditions_apply_after_saving_and_do_not_share_a_count(condition):
    batch = pandas_batch(HALF)
    context = batch.datasource.data_context
    context.suites.add(
        gx.ExpectationSuite("s", [pair(min_value=1, **condition), pair(min_value=1)])
    )
    results = batch.validate(context.suites.get("s")).results
    assert sorted(result.result["observed_value"] for result in results) == [0.5, 1]


def test_severity_and_result_format():
    suite = gx.ExpectationSuite("s", [pair(min_value=0.9, severity="warning")])
    run = pandas_batch(HALF).validate(suite, result_format="BOOLEAN_ONLY")
    assert (run.success, run.results[0].result) == (False, {})
    assert run.get_max_severity_failure() == "warning"


def test_a_csv_asset_that_reads_none_as_null_is_told_why(tmp_path):
    pd.DataFrame({"a": ["None", "Mild"] * 3, "b": ["None", "Mild"] * 3}).to_csv(tmp_path / "f.csv")
    source = quiet_context().data_sources.add_pandas_filesystem("files", base_directory=tmp_path)
    default, mended = (
        source.add_csv_asset(name, **options)
        .add_batch_definition_path("whole", path="f.csv")
        .get_batch()
        .validate(pair(min_value=1))
        for name, options in {"default": {}, "mended": {"keep_default_na": False}}.items()
    )
    assert "low_coverage" in details(default)["reasons"]
    assert "keep_default_na=False" in details(default)["summary"]
    assert mended.success


def test_validations_in_parallel_threads_keep_their_own_results():
    def batch(agreeing):
        cells = ["x", "y"] * 100_000
        return pandas_batch({"a": cells, "b": cells[:agreeing] + cells[agreeing:][::-1]})

    sizes = [200_000, 150_000, 100_000, 50_000]
    batches = [batch(size) for size in sizes]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda each: each.validate(pair(min_value=0)), batches * 3))
    assert [result.result["observed_value"] for result in results] == [1, 0.5, 0, -0.5] * 3


def test_importing_the_package_loads_no_engine_that_gx_does_not():
    script = (
        "import sys, great_expectations; before = set(sys.modules); import kappa_expectations;"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "kappa_expectations" in loaded.split()
    assert not {"sqlalchemy", "duckdb", "pyspark", "psycopg2", "pymysql"} & set(loaded.split())


def test_a_dataframe_asset_cannot_be_the_other_feed():
    fields = {"column": "a", "key_columns": ["id"], "other_asset": "frame", "min_value": 0}
    result = pandas_batch(HALF).validate(kx.ExpectFeedKappaToBeBetween(**fields))
    assert not result.success
    assert "dataframe asset" in details(result)["summary"]
    with pytest.raises(ValidationError, match="stored in every result"):
        kx.ExpectFeedKappaToBeBetween(**fields, other_batch_parameters={"dataframe": HALF})


@pytest.mark.parametrize("defined", [True, False])
def test_a_single_file_asset_can_be_the_other_feed(tmp_path, defined):
    pd.DataFrame(HALF).to_csv(tmp_path / "other.csv")
    batch = pandas_batch(HALF)
    other = batch.datasource.add_csv_asset("other", tmp_path / "other.csv")
    if defined:
        other.add_batch_definition_whole_dataframe("whole")
    merge = kx.ExpectFeedKappaToBeBetween(
        column="a", key_columns=["id"], other_asset="other", other_column="b", min_value=0
    )
    results = batch.validate(gx.ExpectationSuite("s", [merge, pair(min_value=0)])).results
    assert [result.result["observed_value"] for result in results] == [0.5, 0.5]
