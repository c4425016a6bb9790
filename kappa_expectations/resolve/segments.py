"""Tell segments apart. Only outer spaces and Unicode form are ignored, and null is a segment."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import LARGEST_KEY, Ints, combined_ids, dense_ids
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded
from kappa_expectations.model.values import Label, UnsupportedValueError, in_display_order, plain
from kappa_expectations.model.wording import quoted


def segment_ids(columns: Mapping[str, Coded]) -> tuple[Ints, list[dict[str, Label | None]]]:
    """Each row's segment, and each segment's values."""
    read = {name: distinct_values(name, column) for name, column in columns.items()}
    ids, examples = combined_ids([(codes, len(values)) for codes, values in read.values()])
    limits.SEGMENTS.enforce(len(examples))
    shown = [[values[code] for code in codes[examples].tolist()] for codes, values in read.values()]
    return ids, [dict(zip(read, key, strict=True)) for key in zip(*shown, strict=True)]


def distinct_values(name: str, column: Coded) -> tuple[Ints, list[Label | None]]:
    """Each row's index into the column's plain values, which are sorted. 7 and "7" are one."""
    codes, used = dense_ids(column.codes)
    if isinstance(column.values, range):
        return codes, (used + column.values.start).tolist()
    raw: list[Any] = [column.values[code] for code in used.tolist()]
    if set(map(type, raw)) == {int} and len(set(raw)) == len(raw):
        # Whole numbers are plain already, and a crowd may have 100,000 of them for ids.
        whole_numbers = np.array(raw, None if max(map(abs, raw)) < LARGEST_KEY else object)
        order = whole_numbers.argsort()
        return order.argsort()[codes], whole_numbers[order].tolist()
    try:
        values = [plain(value) for value in raw]
    except UnsupportedValueError as error:
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"column {quoted(name)} holds {quoted(error.args[0])}; "
            "each cell must be text, a finite number, a boolean or a date",
        ) from None
    typed = {str(value): value for value in values if type(value) not in (str, type(None))}
    values = [typed.get(value, value) if isinstance(value, str) else value for value in values]
    ordered = in_display_order(set(values))
    index = {value: at for at, value in enumerate(ordered)}
    return np.array([index[value] for value in values], np.int64)[codes], ordered
