"""The four expectations, which differ only in where they find the ratings."""

from typing import Any, ClassVar

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.compat.names import SuiteParameterDict, pydantic
from kappa_expectations.gx.other_feed import OtherFeed
from kappa_expectations.gx.sources import Request

_WHERE = ("asset", "data_source", "batch_definition", "batch_parameters")


class ExpectColumnPairKappaToBeBetween(AgreementExpectation):
    """Expect two columns of labels to agree beyond chance, by Cohen's kappa unless told otherwise.

    >>> ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=0.6).expectation_type
    'expect_column_pair_kappa_to_be_between'
    """

    column_A: str | SuiteParameterDict
    column_B: str | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "cohen_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column_A", "column_B")
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)


class ExpectMulticolumnAgreementToBeBetween(AgreementExpectation):
    """Expect a panel, with a column for each rater and gaps allowed, to agree beyond chance."""

    column_list: list[str] | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "fleiss_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column_list",)
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)


class ExpectAnnotationAgreementToBeBetween(AgreementExpectation):
    """Expect raters to agree beyond chance, in a table with a row for each rating."""

    item_columns: list[str] | str | SuiteParameterDict
    rater_column: str | SuiteParameterDict
    label_column: str | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "fleiss_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("item_columns", "rater_column", "label_column")
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)


class ExpectFeedKappaToBeBetween(AgreementExpectation):
    """Expect a column to agree beyond chance with a column of another asset, joined on a key.

    The other feed's data source, column and keys default to the batch's own. Its batch is the one
    with this batch's parameters, such as the same day.
    """

    column: str | SuiteParameterDict
    key_columns: list[str] | str | SuiteParameterDict
    other_asset: str | SuiteParameterDict
    other_data_source: str | SuiteParameterDict | None = None
    other_batch_definition: str | SuiteParameterDict | None = None
    other_batch_parameters: dict[str, Any] | None = None
    other_column: str | SuiteParameterDict | None = None
    other_key_columns: list[str] | str | SuiteParameterDict | None = None
    coefficient: str | SuiteParameterDict = "cohen_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column", "key_columns")
    success_keys: ClassVar[tuple[str, ...]] = (
        *args_keys,
        *(f"other_{part}" for part in (*_WHERE, "column", "key_columns")),
        *OPTIONS,
    )

    @pydantic.validator("other_batch_parameters")
    def _refuse_data(cls, parameters: dict[str, Any] | None) -> dict[str, Any] | None:
        if "dataframe" in (parameters or {}):
            raise ValueError("a frame would be stored in every result; use a file or table asset")
        return parameters

    def request(self, check: Check) -> Request:
        where = {part: getattr(self, f"other_{part}") for part in _WHERE}
        return Request(check.counted_layout, (OtherFeed(**where, prefix="other_"),))
