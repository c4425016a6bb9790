"""The expectations that join the batch to other assets. Two feeds are one case of many."""

from collections.abc import Mapping
from typing import Any, ClassVar

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.inputs import parse
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.compat.names import SuiteParameterDict, pydantic
from kappa_expectations.gx.other_feed import OtherFeed
from kappa_expectations.gx.sources import Request

_WHERE = ("asset", "data_source", "batch_definition", "batch_parameters")


class ExpectFeedKappaToBeBetween(AgreementExpectation):
    """Expect a column to agree beyond chance with a column of another asset, joined on a key.

    Args:
        column: The batch's labels.
        key_columns: The columns that identify an item.
        other_asset: The asset of the other feed.
        other_data_source: Its data source, if not the batch's.
        other_batch_definition: Its batch definition, where it is not clear which.
        other_batch_parameters: Its batch, if not the one with this batch's parameters.
        other_column: Its labels, if not called `column`.
        other_key_columns: Its keys, if not called `key_columns`.
        **options: A threshold such as `min_value`, and any other option in docs/reference.md.

    Raises:
        ValueError: If an option is wrong or nothing would be checked. Bad data fails the result.

    Example:
        >>> import tempfile, great_expectations as gx, pandas as pd
        >>> path = f"{tempfile.mkdtemp()}/feeds.db"
        >>> sources = gx.get_context(mode="ephemeral").data_sources
        >>> db = sources.add_sqlite("db", connection_string=f"sqlite:///{path}")
        >>> for name, labels in {"theirs": "xxyx", "ours": "xxyy"}.items():
        ...     _ = pd.DataFrame({"label": list(labels)}).to_sql(name, db.get_engine())
        ...     whole = db.add_table_asset(name).add_batch_definition_whole_table("whole")
        >>> gate = ExpectFeedKappaToBeBetween(
        ...     column="label", key_columns=["index"], other_asset="theirs", min_value=0.6
        ... )
        >>> whole.get_batch().validate(gate).result["observed_value"]
        0.5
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
        *(f"other_{part}" for part in (*_WHERE, *args_keys)),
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


class ExpectMultifeedAgreementToBeBetween(AgreementExpectation):
    """Expect any number of feeds, joined on a key, to agree beyond chance, by Fleiss' kappa.

    The raters are the feeds. The batch goes by the name of its asset, or as `SOURCE.ASSET` if
    another feed has that name.

    Args:
        column: The batch's labels.
        key_columns: The columns that identify an item.
        feeds: The other feeds, each a mapping with `asset` and, where they differ from the
            batch's, `data_source`, `batch_definition`, `batch_parameters`, `column`, `key_columns`
            and `order_column`. Its `name` is that of its asset unless it is given one.
        **options: A threshold such as `min_value`, and any other option in docs/reference.md.

    Raises:
        ValueError: If an option is wrong or nothing would be checked. Bad data fails the result.

    Example:
        >>> import tempfile, great_expectations as gx, pandas as pd
        >>> path = f"{tempfile.mkdtemp()}/feeds.db"
        >>> sources = gx.get_context(mode="ephemeral").data_sources
        >>> db = sources.add_sqlite("db", connection_string=f"sqlite:///{path}")
        >>> for name, labels in {"c": "xxyx", "b": "xxyy", "a": "xxyy"}.items():
        ...     _ = pd.DataFrame({"label": list(labels)}).to_sql(name, db.get_engine())
        ...     whole = db.add_table_asset(name).add_batch_definition_whole_table("whole")
        >>> others = [{"asset": "b"}, {"asset": "c"}]
        >>> gate = ExpectMultifeedAgreementToBeBetween(
        ...     column="label", key_columns=["index"], feeds=others, min_value=0.6
        ... )
        >>> whole.get_batch().validate(gate).success
        True
    """

    column: str | SuiteParameterDict
    key_columns: list[str] | str | SuiteParameterDict
    feeds: list[dict[str, Any]] | SuiteParameterDict
    coefficient: str | SuiteParameterDict = "fleiss_kappa"

    args_keys: ClassVar[tuple[str, ...]] = ("column", "key_columns", "feeds")
    success_keys: ClassVar[tuple[str, ...]] = (*args_keys, *OPTIONS)

    @classmethod
    def _check_of(cls, fields: dict[str, Any], batch: Any = None) -> Check:
        feeds = parse("feeds", fields.get("feeds"))
        if not all("asset" in feed for feed in feeds):
            raise ValueError("each of feeds needs an asset")
        taken = {feed.get("name", feed["asset"]) for feed in feeds}
        if batch is None:
            # Until there is a batch, a rater who is none of the other feeds must be that batch.
            names = [*_raters_named(fields), "the batch"]
        else:
            names = [batch.data_asset.name, f"{batch.datasource.name}.{batch.data_asset.name}"]
        return Check.of(fields, first_feed=next((n for n in names if n not in taken), names[-1]))

    def request(self, check: Check) -> Request:
        places = ({p: feed[p] for p in _WHERE if p in feed} for feed in check.inputs["feeds"])
        return Request(check.counted_layout, tuple(OtherFeed(**where) for where in places))


def _raters_named(fields: Mapping[str, Any]) -> list[str]:
    renames = parse("label_map", fields.get("label_map")) or ()
    scopes = [entry[0] for entry in renames if len(entry) == 3]
    return list(filter(None, [fields.get("reference"), fields.get("candidate"), *scopes]))
