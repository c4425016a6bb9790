"""What `check` prints as JSON is what GX would have written."""

import json

import great_expectations as gx
import pytest
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.core.expectation_validation_result import (
    expectationSuiteValidationResultSchema,
)
from great_expectations.expectations.row_conditions import Column

import kappa_expectations as kx
from tests.io.support import CLEAN, PAIR, invoke, written

PAIR_FIELDS = {"column_A": "vendor_a", "column_B": "vendor_b", "min_value": 0.3}
CASES = [
    (PAIR, kx.ExpectColumnPairKappaToBeBetween(**PAIR_FIELDS)),
    (
        [*PAIR, "--min-coverage=0.9", "--coefficient=cohen_kappa", "--max=1", "--strict-min"],
        kx.ExpectColumnPairKappaToBeBetween(**PAIR_FIELDS, max_value=1, strict_min=True),
    ),
    (
        [*PAIR, "--where=id!=7", "--where=id<4a", "--severity=info", "--description=Vendors"],
        kx.ExpectColumnPairKappaToBeBetween(
            **PAIR_FIELDS,
            row_condition=Column("id").is_not_in(["7"]) & (Column("id") < "4a"),
            severity="info",
            description="Vendors",
        ),
    ),
    (
        [*PAIR, "--column=id", "--label-map=007=None", "--for-each=rater"],
        kx.ExpectMulticolumnAgreementToBeBetween(
            column_list=["vendor_a", "vendor_b", "id"],
            min_value=0.3,
            label_map=[["007", "None"]],
            for_each=["rater"],
        ),
    ),
    (
        ["--item=id", "--rater=vendor_a", "--label=vendor_b", "--min=0"],
        kx.ExpectAnnotationAgreementToBeBetween(
            item_columns="id", rater_column="vendor_a", label_column="vendor_b", min_value=0
        ),
    ),
]


@pytest.mark.parametrize(("flags", "expectation"), CASES)
def test_the_result_is_the_one_that_gx_writes_and_gx_loads_it(tmp_path, flags, expectation):
    ours = json.loads(invoke("check", written(tmp_path, CLEAN), *flags, "--format=json").stdout)
    met, figures = ours["success"], ours["results"][0]["result"]
    result = ExpectationValidationResult(met, expectation.configuration, figures)
    theirs = ExpectationSuiteValidationResult(
        met, [result], "labels", statistics=ours["statistics"], meta=ours["meta"]
    )
    assert ours == theirs.to_json_dict()
    assert ours["meta"]["great_expectations_version"] == gx.__version__
    loaded = expectationSuiteValidationResultSchema.load(ours)
    assert loaded.results[0].expectation_config.to_domain_obj() == expectation
