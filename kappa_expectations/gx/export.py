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
    """Every item that the expectation finds disputed in the batch, worst first, on any engine."""
    check = expectation.to_check()
    with open_batch(batch, expectation.domain(), expectation.request(check)) as source:
        return all_disputes(check, source, id_columns)
