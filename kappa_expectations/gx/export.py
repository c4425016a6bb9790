"""Export the disputed items of a GX batch."""

from collections.abc import Sequence

import pandas as pd
from great_expectations.datasource.fluent.interfaces import Batch

from kappa_expectations.functions.measuring import all_disputes
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.sources import open_batch


def disputed_items_in(
    batch: Batch, expectation: AgreementExpectation, *, id_columns: Sequence[str] = ()
) -> pd.DataFrame:
    """Every item that the expectation finds disputed in the batch, worst first, on any engine.

    Args:
        batch: A GX batch.
        expectation: An agreement expectation with no suite parameters.
        id_columns: With a column per rater, the columns that identify an item.

    Raises:
        DataError: If the batch cannot be measured.

    Example:
        >>> import great_expectations as gx
        >>> import kappa_expectations as kx
        >>> frame = pd.DataFrame({"id": [1, 2, 3], "a": list("xyx"), "b": list("xyy")})
        >>> sources = gx.get_context(mode="ephemeral").data_sources
        >>> batch = sources.pandas_default.read_dataframe(frame)
        >>> gate = kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=0.6)
        >>> disputed_items_in(batch, gate, id_columns=["id"])["id"].tolist()
        [3]
    """
    check = expectation.to_check(batch)
    with open_batch(batch, expectation.domain(), expectation.request(check)) as source:
        return all_disputes(check, source, id_columns)
