"""Make sure that columns which come one by one hold the same items in the same order."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from kappa_expectations.engines.memory.cells import is_pandas
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.wording import quoted


def paired(columns: Mapping[str, Any]) -> Mapping[str, Any]:
    """Mappings are paired by key. Anything else goes by position, unless its ids say otherwise."""
    if all(isinstance(column, Mapping) for column in columns.values()):
        keys = dict.fromkeys(key for column in columns.values() for key in column)
        return {name: list(map(column.get, keys)) for name, column in columns.items()}
    for name, column in columns.items():
        if isinstance(column, Mapping | set | frozenset | str):
            kind = type(column).__name__
            raise _unpaired(f"column {quoted(name)} is a {kind}; give it as a list, item by item")
    indexes = {name: each.index for name, each in columns.items() if is_pandas(each, "Series")}
    for (name, first), (other, second) in combinations(indexes.items(), 2):
        if _at_odds(first, second):
            raise _unpaired(
                f"the indexes of {quoted(name)} and {quoted(other)} put the same ids in different "
                "places; reindex one like the other, or pass .to_numpy() to pair them by position"
            )
    return columns


def _at_odds(first: Any, second: Any) -> bool:
    if len(first) != len(second) or first.equals(second):
        return False
    shared = first.isin(second)
    if _counts_rows(first) or _counts_rows(second):
        # 0, 1, 2... may be no ids at all, unless the other index has just those too.
        return bool(shared.all() and first.is_unique and second.is_unique)
    return bool((shared & (first.to_numpy() != second.to_numpy())).any())


def _counts_rows(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _unpaired(message: str) -> DataError:
    return data_error(Reason.UNSUPPORTED_VALUES, message)
