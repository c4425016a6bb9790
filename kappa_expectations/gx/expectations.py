"""The expectations that find all their ratings in the batch."""

from typing import ClassVar

from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.compat.names import SuiteParameterDict


class ExpectColumnPairKappaToBeBetween(AgreementExpectation):
    """Expect two columns of labels to agree beyond chance, by Cohen's kappa unless told otherwise.

    Args:
        column_A: The first rater's labels.
        column_B: The second rater's labels.
        **options: A threshold such as `min_value`, and any other option in docs/reference.md.

    Raises:
        ValueError: If an option is wrong or nothing would be checked. Bad data fails the result.

    Example:
        >>> import great_expectations as gx, pandas as pd
        >>> read = gx.get_context(mode="ephemeral").data_sources.pandas_default.read_dataframe
        >>> batch = read(pd.DataFrame({"a": list("xxyy"), "b": list("xxyx")}))
        >>> gate = ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=0.6)
        >>> result = batch.validate(gate)
        >>> result.success, result.result["observed_value"]
        (False, 0.5)
    """

    column_A: str | SuiteParameterDict
    column_B: str | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "cohen_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column_A", "column_B")
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)


class ExpectMulticolumnAgreementToBeBetween(AgreementExpectation):
    """Expect a panel, with a column for each rater and gaps allowed, to agree beyond chance.

    Args:
        column_list: The raters' columns, two or more.
        **options: A threshold such as `min_value`, and any other option in docs/reference.md.

    Raises:
        ValueError: If an option is wrong or nothing would be checked. Bad data fails the result.

    Example:
        >>> import great_expectations as gx, pandas as pd
        >>> read = gx.get_context(mode="ephemeral").data_sources.pandas_default.read_dataframe
        >>> batch = read(pd.DataFrame({"a": list("xxyy"), "b": list("xxyy"), "c": list("xxyx")}))
        >>> gate = ExpectMulticolumnAgreementToBeBetween(column_list=["a", "b", "c"], min_value=0.6)
        >>> batch.validate(gate).success
        True
    """

    column_list: list[str] | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "fleiss_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column_list",)
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)


class ExpectAnnotationAgreementToBeBetween(AgreementExpectation):
    """Expect raters to agree beyond chance, in a table with a row for each rating.

    Args:
        item_columns: The columns that identify an item.
        rater_column: Who gave the rating.
        label_column: The rating.
        **options: A threshold such as `min_value`, and any other option in docs/reference.md.

    Raises:
        ValueError: If an option is wrong or nothing would be checked. Bad data fails the result.

    Example:
        >>> import great_expectations as gx, pandas as pd
        >>> read = gx.get_context(mode="ephemeral").data_sources.pandas_default.read_dataframe
        >>> rows = {"id": [1, 1, 2, 2], "who": list("abab"), "tag": list("xxyy")}
        >>> batch = read(pd.DataFrame(rows))
        >>> gate = ExpectAnnotationAgreementToBeBetween(
        ...     item_columns=["id"], rater_column="who", label_column="tag", min_value=0.6
        ... )
        >>> batch.validate(gate).success
        True
    """

    item_columns: list[str] | str | SuiteParameterDict
    rater_column: str | SuiteParameterDict
    label_column: str | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "fleiss_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("item_columns", "rater_column", "label_column")
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)
