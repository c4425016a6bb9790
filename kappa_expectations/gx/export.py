"""Export the disputed items of a GX batch."""

from collections.abc import Sequence

import pandas as pd
from great_expectations.datasource.fluent.interfaces import Batch

from kappa_expectations.functions.measuring import all_disputes
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.sources import open_source


def disputed_items_in(
    batch: Batch, expectation: AgreementExpectation, *, id_columns: Sequence[str] = ()
) -> pd.DataFrame:
    """Every item that the expectation finds disputed in the batch, worst first, on any engine."""
    check, engine = expectation.to_check(), batch.data.execution_engine
    engine.batch_manager.load_batch_list([batch])
    domain = {**expectation.domain(), "batch_id": batch.id}
    with open_source(engine, domain, expectation.request(check)) as source:
        return all_disputes(check, source, id_columns)
