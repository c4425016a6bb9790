"""Number the items that key columns name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrays import Bools, Ints, combined_ids, dense_ids


class Keyed(NamedTuple):
    """Each row's unit, and each unit's key. A row with no key is a unit of its own."""

    unit: Ints
    null_key: Bools
    ids: pa.Table


def number_keys(columns: Mapping[str, pa.ChunkedArray]) -> Keyed:
    """The columns must come from `stacked_keys`."""
    encoded = {name: _encode(column) for name, column in columns.items()}
    if len(encoded) == 1 and not any(column.null_count for column in columns.values()):
        [(name, (unit, distinct))] = encoded.items()
        return Keyed(unit, np.zeros(len(distinct), bool), pa.table({name: distinct}))
    keyless = np.logical_or.reduce([codes == len(keys) for codes, keys in encoded.values()])
    parts = [(codes, len(distinct) + 1) for codes, distinct in encoded.values()]
    if keyless.any():
        parts.append((keyless.cumsum() * keyless, int(keyless.sum()) + 1))
    unit, rows = combined_ids(parts)
    return Keyed(unit, keyless[rows], pa.table(dict(columns)).take(rows))


def _encode(column: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Codes and distinct keys. A null gets the code after the last."""
    if pa.types.is_integer(column.type) and len(column) and not column.null_count:
        numbers = column.to_numpy()
        lowest = int(numbers.min())
        if int(numbers.max()) - lowest < 4 * len(numbers):
            codes, distinct = dense_ids(numbers - lowest if lowest else numbers)
            return codes, pa.array(distinct + lowest)
    encoded = column.combine_chunks().dictionary_encode()
    codes = pc.fill_null(encoded.indices, len(encoded.dictionary))
    return codes.to_numpy(), encoded.dictionary
