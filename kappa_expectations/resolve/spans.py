"""Read cells as the spans that a rater marked in a text."""

import ast
import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

from kappa_expectations.model.compound import Compound, SpanSet
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.values import Label, plain
from kappa_expectations.resolve.labels import MISSING
from kappa_expectations.resolve.spellings import Speller

_FARTHEST = 2**31
_FORM = "which is not a list of [start, end, label]; write [] where a rater marked no span"


def reader(policy: Policy) -> Callable[[object], tuple[Any, ...] | None]:
    speller = Speller(policy)

    def read(value: object) -> tuple[Any, ...] | None:
        if not isinstance(value, str) or not value.lstrip().startswith("["):
            if (label := plain(value)) is None or speller.read(label, None) is None:
                return None
            raise ValueError(_FORM)
        return None if value in policy.missing_values else tuple(map(_span, _listed(value)))

    return read


def _listed(text: str) -> list[Any]:
    try:
        try:
            return list(json.loads(text))
        except ValueError:
            # As pandas writes a list to CSV.
            return list(ast.literal_eval(text.strip()))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise ValueError(_FORM) from None


def _span(written: Any) -> tuple[int, int, Any]:
    """A Parquet file or a database holds a span as a struct, or with its offsets as text."""
    if isinstance(written, dict):
        written = [written.get(name) for name in ("start", "end", "label")]
    if not isinstance(written, list | tuple) or len(written) != 3:
        raise ValueError(_FORM)
    start, end, label = written
    if type(start) is not int or type(end) is not int:
        start, end = _offset(start), _offset(end)
    if not isinstance(label, str | int | float) or label == "" or label != label:
        raise ValueError(_FORM)
    if not 0 <= start <= end < _FARTHEST:
        raise ValueError(f"in which a span runs from {start} to {end}")
    return start, end, sys.intern(label) if isinstance(label, str) else label


def _offset(written: Any) -> int:
    digits = str(written).removesuffix(".0")
    if not digits.isdecimal():
        raise ValueError(f"in which the offset {written!r} is not a whole number from 0 up")
    return int(digits)


def resolved(parts: Sequence[Any], indexes: list[int]) -> tuple[Any, ...] | None:
    """A span whose label is missing is not there."""
    marked = zip(parts, indexes, strict=True)
    return tuple(sorted({(start, end, at) for (start, end, _), at in marked if at != MISSING}))


def compound(spans: Sequence[Any], labels: Sequence[Label]) -> Compound:
    return SpanSet.of([(start, end, labels[at]) for start, end, at in spans])
