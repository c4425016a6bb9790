"""Whole numbers that lie close together are their own codes, so need no hashing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kappa_expectations.model.arrays import Ints

_WIDEST_SPAN = 1 << 16
_BLOCK = 1 << 16


def code_whole_numbers(cells: NDArray[Any], most: int) -> tuple[Ints, Sequence[object], int] | None:
    """Codes, their values and the first code, unless that would make over `most` values.

    Floats qualify too, since pandas holds whole numbers with gaps that way.
    """
    lowest, highest, widest = np.inf, -np.inf, min(most - 1, max(_WIDEST_SPAN, len(cells) // 4))
    floats = cells.dtype.kind == "f"
    codes = np.empty(len(cells), np.int16) if floats else cells
    for start in range(0, len(cells), _BLOCK):
        block = cells[start : start + _BLOCK]
        low, high = (np.fmin, np.fmax) if floats else (np.minimum, np.maximum)
        lowest = min(lowest, low.reduce(block).item())
        highest = max(highest, high.reduce(block).item())
        if floats:
            # Gaps become -1, so only numbers from 0 up can take this path.
            filled = np.fmax(block, -1)
            if lowest < 0 or highest >= 1 << 15:
                return None
            codes[start : start + _BLOCK] = filled
            if not np.array_equal(codes[start : start + _BLOCK], filled):
                return None
        elif highest - lowest >= widest or highest >= 1 << 62 or lowest < -(1 << 62):
            return None
    if floats:
        return codes, [None, *range(int(max(highest, -1)) + 1)], -1
    first = 0 if 0 <= lowest <= 1 else int(lowest)
    codes = codes.view(np.int64) if codes.dtype == np.uint64 else codes
    return codes, range(first, int(highest) + 1), first
