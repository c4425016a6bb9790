"""Until callers have moved."""

import pyarrow as pa

from kappa_expectations.io import writing


def inert(cell: object) -> object:
    if isinstance(cell, str):
        return writing.inert(pa.array([cell]))[0].as_py()
    import pandas as pd

    return None if pd.isna(cell) else cell
