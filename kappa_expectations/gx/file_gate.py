"""A check on files, as the expectation and the result that GX would have for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import great_expectations as gx
from great_expectations.core import (
    ExpectationSuiteValidationResult,
    ExpectationValidationResult,
    RunIdentifier,
)
from great_expectations.expectations.row_conditions import (
    AndCondition,
    Column,
    ComparisonCondition,
    Operator,
    OrCondition,
)

from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.expectations import (
    ExpectAnnotationAgreementToBeBetween,
    ExpectColumnPairKappaToBeBetween,
    ExpectFeedKappaToBeBetween,
    ExpectMulticolumnAgreementToBeBetween,
)
from kappa_expectations.io import DataFile

_EXPECTATIONS: dict[str, type[AgreementExpectation]] = {
    "column_A": ExpectColumnPairKappaToBeBetween,
    "column_list": ExpectMulticolumnAgreementToBeBetween,
    "item_columns": ExpectAnnotationAgreementToBeBetween,
    "column": ExpectFeedKappaToBeBetween,
}
_SET_OPERATORS = {"=": Operator.IN, "!=": Operator.NOT_IN}


@dataclass(frozen=True)
class FileGate:
    """`fields` are the expectation's, apart from the row condition and the other asset."""

    name: str
    fields: Mapping[str, Any]
    source: FileSource
    id_columns: Sequence[str]

    @property
    def source_names(self) -> list[str]:
        """Each file has a data source of its own, which holds an asset named after the file."""
        return [self.name, f"{self.name}_other"][: len(self.source.files)]

    def expectation(self, **changes: Any) -> AgreementExpectation:
        fields = {**self.fields, **changes}
        if self.source.other:
            fields["other_asset"] = asset_name(self.source.other)
            fields["other_data_source"] = self.source_names[1]
        return next(kind for key, kind in _EXPECTATIONS.items() if key in fields)(**fields)

    def suite_result(self, outcome: Outcome) -> dict[str, Any]:
        """GX's suite validation result, as JSON."""
        tests = [
            comparison(each.column, each.operator, each.values)
            for each in self.source.keep.conditions
        ]
        expectation = self.expectation(**row_condition([tests]))
        result = ExpectationValidationResult(
            outcome.success, expectation.configuration, outcome.result
        )
        meta: Any = {
            "great_expectations_version": gx.__version__,
            "run_id": RunIdentifier().to_json_dict(),
            "batch_spec": {"path": str(self.source.file.path)},
            "active_batch_definition": {
                "datasource_name": self.name,
                "data_asset_name": asset_name(self.source.file),
                "batch_identifiers": {},
            },
        }
        statistics = {
            "evaluated_expectations": 1,
            "successful_expectations": int(outcome.success),
            "unsuccessful_expectations": int(not outcome.success),
            "success_percent": 100.0 * outcome.success,
        }
        suite = ExpectationSuiteValidationResult(
            outcome.success, [result], self.name, statistics=statistics, meta=meta
        )
        return dict(suite.to_json_dict())


def asset_name(file: DataFile) -> str:
    return file.path.absolute().name


def comparison(column: str, operator: str, values: Sequence[object]) -> ComparisonCondition:
    if among := _SET_OPERATORS.get(operator):
        return ComparisonCondition(column=Column(column), operator=among, parameter=list(values))
    return ComparisonCondition(
        column=Column(column), operator=Operator(operator), parameter=values[0]
    )


def row_condition(alternatives: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """The field for rows that pass all the tests of any alternative."""
    if not all(alternatives):
        return {}
    each = [
        tests[0] if len(tests) == 1 else AndCondition(conditions=list(tests))
        for tests in alternatives
    ]
    return {"row_condition": each[0] if len(each) == 1 else OrCondition(conditions=each)}
