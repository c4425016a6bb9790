"""An expectation's arguments and a result's figures, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from kappa_expectations.model.wording import counted, figure, joined, listed, percent, quoted

NO_VALUE = "undefined"
_NOT_ARGUMENTS = {
    "batch_id",
    "result_format",
    "catch_exceptions",
    "condition_parser",
    "column",
    "row_condition",
}


def subject(kwargs: Mapping[str, Any], raters: Sequence[str] = ()) -> str:
    """Where an agreement expectation finds its ratings. A result's `raters` name its feeds.

    >>> subject({"column_A": "a", "column_B": "b"})
    'between a and b'
    """
    if "column_A" in kwargs:
        return f"between {_names([kwargs['column_A'], kwargs['column_B']])}"
    if "column_list" in kwargs:
        return f"between {_names(kwargs['column_list'])}"
    if "rater_column" in kwargs:
        return f"on {_names(kwargs['label_column'])} across {_names(kwargs['rater_column'])}"
    column = kwargs.get("column")
    if isinstance(feeds := kwargs.get("feeds"), list):
        feeds = [feed.get("name") or feed.get("asset") for feed in feeds]
    if feeds:
        first = next((name for name in raters if name not in _as_list(feeds)), "the batch")
        return f"on {_names(column)} across {_names([first, *_as_list(feeds)])}"
    other, asset = kwargs.get("other_column") or column, kwargs.get("other_asset", "the other feed")
    return f"between {_names(column)} and {_names(other)} in {_names(asset)}"


def variant(kwargs: Mapping[str, Any]) -> str:
    """What follows a coefficient's title, where no result has the title in full."""
    if weights := kwargs.get("weights"):
        return f" ({'custom' if isinstance(weights, list) else _name(weights)} weights)"
    return f" ({_name(kwargs['level'])})" if "level" in kwargs else ""


def where(kwargs: Mapping[str, Any]) -> str:
    condition = kwargs.get("row_condition")
    moment = f" as of {_name(kwargs['as_of'])}" if kwargs.get("as_of") else ""
    return (f" where {_condition(condition)}" if condition else "") + moment


def requirement(kwargs: Mapping[str, Any]) -> str:
    """What an agreement expectation asks of its coefficient, to follow "must".

    >>> requirement({"min_value": 0.6, "segment_by": ["language"]})
    'be at least 0.6, overall and for each language'
    """
    bounds, demands = [], []
    if (low := kwargs.get("min_value")) is not None:
        bounds.append(f"{'above' if kwargs.get('strict_min') is True else 'at least'} {_name(low)}")
    if (top := kwargs.get("max_value")) is not None:
        bounds.append(f"{'below' if kwargs.get('strict_max') is True else 'at most'} {_name(top)}")
    if bounds:
        gated = _name(kwargs.get("gate_on", "estimate")).replace("_", " ")
        demand = f"be {joined(bounds)}{'' if gated == 'estimate' else f' at its {gated}'}"
        groups = [_names(kwargs["segment_by"])] if kwargs.get("segment_by") else []
        groups += [_name(kind).replace("_", " ") for kind in _as_list(kwargs.get("for_each") or [])]
        demands.append(f"{demand}, overall and for each {joined(groups)}" if groups else demand)
    if candidate := kwargs.get("candidate"):
        gap = _name(kwargs["max_gap"]) if "max_gap" in kwargs else "the allowed gap"
        demands.append(f"show {_name(candidate)} to be within {gap} of the other raters")
    if (baseline := kwargs.get("baseline")) is not None:
        start = "earlier passing runs" if baseline == "history" else _name(baseline)
        start += f" since {_name(kwargs['baseline_since'])}" if kwargs.get("baseline_since") else ""
        demands.append(f"not drop more than {_name(kwargs.get('max_drop'))} from {start}")
    return ", and ".join(demands)


def stock_name(kind: str, kwargs: Mapping[str, Any]) -> str:
    """
    >>> stock_name("expect_column_values_to_not_be_null", {"column": "id", "mostly": 0.9})
    'Expect column values to not be null: id (mostly=0.9)'
    """
    name = kind.replace("_", " ").capitalize()
    if "column" in kwargs:
        name += f": {kwargs['column']}"
    given = [f"{key}={quoted(kwargs[key])}" for key in kwargs if key not in _NOT_ARGUMENTS]
    return (f"{name} ({', '.join(given)})" if given else name) + where(kwargs)


def stock_summary(result: Mapping[str, Any]) -> str:
    if "observed_value" in result:
        return f"Observed {quoted(result['observed_value'])}."
    if not (unexpected := result.get("unexpected_count")):
        return ""
    rows = result.get("element_count")
    examples = list(dict.fromkeys(map(quoted, result.get("partial_unexpected_list") or ())))
    return (
        f"{counted(unexpected, 'unexpected row')}{f' of {rows:,}' if rows else ''}"
        f"{f', such as {joined(examples[:5])}' if examples else ''}."
    )


def value(number: float | None, beside: float | None = None) -> str:
    return NO_VALUE if number is None else figure(number, beside)


def share(number: float | None) -> str:
    return NO_VALUE if number is None else percent(number)


def interval(ends: Sequence[float] | None) -> str:
    return f"{figure(ends[0])} to {figure(ends[1], beside=1)}" if ends else ""


def _condition(given: Any) -> str:
    match given:
        case {"type": "and" | "or" as word, "conditions": parts}:
            return f" {word} ".join(f"({_condition(part)})" for part in parts)
        case {"column": {"name": name}, "is_null": is_null}:
            return f"{name} is {'null' if is_null else 'not null'}"
        case {"column": {"name": name}, "operator": operator, "parameter": parameter}:
            return f"{name} {str(operator).lower().replace('_', ' ')} {quoted(parameter)}"
        case {"pass_through_filter": text}:
            return str(text)
    return str(given)


def _as_list(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _names(given: Any) -> str:
    return joined([_name(name) for name in _as_list(given)])


def _name(given: Any) -> str:
    if isinstance(given, dict) and "$PARAMETER" in given:
        return f"the suite parameter {listed([given['$PARAMETER']])}"
    return str(given)
