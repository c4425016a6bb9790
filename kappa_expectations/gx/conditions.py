"""What a row condition, as GX stores it, says about columns."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kappa_expectations.model.names import candidates
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import quoted

# The operators that leave out later rows, and the operator that leaves out only those.
_UPPER_BOUNDS = {"<": "<", "<=": "<=", "==": "<=", "IN": "<="}


def columns_in(condition: Any) -> list[str]:
    """A filter in the engine's own language names none that can be told."""
    sides = (test.get(side) for test in _tests(condition) for side in ("column", "other_column"))
    return list(dict.fromkeys(side["name"] for side in sides if side))


def cutoff(condition: Any, order: str, other_order: str) -> dict[str, Any] | None:
    """The condition under which another feed has no row later than the batch may have.

    >>> fifth = {"type": "comparison", "column": {"name": "day"}, "operator": "==", "parameter": 5}
    >>> cutoff(fifth, "day", "seen")
    {'type': 'comparison', 'column': {'name': 'seen'}, 'operator': '<=', 'parameter': 5}
    """
    bounds = []
    for part in _tests(condition, within=("and",)):
        if part.get("type") == "comparison" and _bounds_from_above(part, order):
            operator, value = _operator(part), part["parameter"]
            latest = max(value) if operator == "IN" else value
            moved = {"column": {"name": other_order}, "operator": _UPPER_BOUNDS[operator]}
            bounds.append({**part, **moved, "parameter": latest})
        elif any(_bounds_from_above(test, order) for test in _tests(part)):
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"the row condition limits {quoted(order)} in a way that cannot be applied to the "
                "other feeds, whose later rows would count; give the moment as as_of",
            )
    return {"type": "and", "conditions": bounds} if len(bounds) > 1 else next(iter(bounds), None)


def _bounds_from_above(test: Mapping[str, Any], column: str) -> bool:
    if text := test.get("pass_through_filter"):
        return bool(re.search(rf"(?<!\w){re.escape(column)}(?!\w)(?!\W?\s*>)", text, re.IGNORECASE))
    return bool(candidates(column, columns_in(test)[:1])) and _operator(test) in _UPPER_BOUNDS


def _operator(test: Mapping[str, Any]) -> str:
    operator = test.get("operator")
    return str(getattr(operator, "value", operator))


def _tests(condition: Any, within: tuple[str, ...] = ("and", "or")) -> Iterator[Mapping[str, Any]]:
    if isinstance(condition, str):
        yield {"pass_through_filter": condition}
    elif condition and condition.get("type") in within:
        for part in condition["conditions"]:
            yield from _tests(part, within)
    elif condition:
        yield condition
