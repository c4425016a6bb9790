"""A history as a data frame."""

import warnings
from os import PathLike
from typing import TYPE_CHECKING, Any

from kappa_expectations.gx.stored_runs import StoredRuns
from kappa_expectations.model.wording import joined
from kappa_expectations.series.folder import Folder
from kappa_expectations.series.listing import Row, named, rows_of
from kappa_expectations.series.run import StoreError

if TYPE_CHECKING:
    import pandas as pd

_TYPES = {
    "date": "datetime64[us]",
    **dict.fromkeys(("value", "lower", "upper"), "float64"),
    "n_items": "Int64",
    "success": "bool",
}


def history(source: Any, series: str | None = None) -> "pd.DataFrame":
    """The stored runs of agreement gates, with a row for each series and batch.

    A batch that was run several times is there by its latest run. A record that cannot be read is
    left out with a warning.

    Args:
        source: A GX context, for its results store, or the folder or URL given as `history`.
        series: The name of one series. By default, all.

    Returns:
        The columns `series`, `date`, `value`, `lower`, `upper`, `n_items`, `success` and `reasons`,
        in order of series and date. A batch with no date has the time of its run, in UTC.

    Raises:
        ValueError: The source cannot be read, or has no such series.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     list(history(folder).columns[:3])
    ['series', 'date', 'value']
    """
    import pandas as pd

    store = Folder(source) if isinstance(source, str | PathLike) else StoredRuns(source)
    try:
        rows = rows_of(named(store.runs(series), series))
    except StoreError as error:
        raise ValueError(str(error)) from None
    if store.skipped:
        warnings.warn(f"these records could not be read: {joined(store.skipped)}", stacklevel=2)
    return pd.DataFrame(rows, columns=list(Row._fields)).astype(_TYPES)
