"""An order column as an expression that sorts as its values do. Null is an unknown order."""

import datetime as dt
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from kappa_expectations.engines.query.algebra import Expr, Functions, Kind, Relation
from kappa_expectations.engines.query.shapes import (
    NUMERAL_SHAPE,
    SHAPES,
    TIME_SHAPE,
    Shaped,
    examples_of,
    shape_of,
    sortable_digits,
)
from kappa_expectations.model.ordering import comparable
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import quoted

# A time is in UTC, with no zone.
Bound: TypeAlias = dt.datetime | Decimal

_DIGITS_OF_A_FLOAT = 15


class Order(NamedTuple):
    """`alike` gives a bound in a form that `value` can be compared with.

    `holds_times` is None where the column has no values to tell by.
    """

    value: Expr
    alike: Callable[[Bound], Expr]
    holds_times: bool | None


def typed_order(f: Functions, value: Expr, kind: Kind) -> Order:
    if kind is Kind.TIME:
        return Order(value, lambda bound: f.cast(f.bound(_time_text(bound)), Kind.TIME), True)
    if kind is Kind.INTEGER:
        return Order(value, lambda bound: f.constant(math.floor(_number(bound))), False)
    if kind is Kind.DECIMAL:
        return Order(value, lambda bound: f.bound(_number(bound)), False)
    return Order(f.without_nan(value), lambda bound: f.constant(float(_number(bound))), False)


def text_order(rows: Relation, text: Expr, column: str) -> Order:
    """Every value is judged, by the rule for frames, through the examples of its shape."""
    f = rows.functions
    found = examples_of(rows, text, {"shape": shape_of(f, text)})
    holds_times = _holds_times([*found["first"], *found["last"]], column)
    shapes = {
        shape: example
        for shape, example in sorted(zip(found["shape"], found["first"], strict=True))
        if shape.strip()
    }
    SHAPES.enforce(len(shapes), f"order_column {quoted(column)}")
    if not shapes:
        return Order(f.cast(f.constant(None), Kind.INTEGER), lambda bound: f.constant(0), None)
    if holds_times:
        return _times(rows, text, shapes, column)
    numerals = [parts for shape in shapes if (parts := NUMERAL_SHAPE.fullmatch(shape))]
    digits = max(shape.count("0") for shape in shapes)
    if len(numerals) == len(shapes) and digits > _DIGITS_OF_A_FLOAT:
        return _long_numerals(f, text, numerals)
    for space in sorted({each for shape in found["shape"] for each in shape if each.isspace()}):
        text = f.call("replace", text, f.bound(space), f.constant(""))
    return typed_order(f, f.cast(f.call("nullif", text, f.constant("")), Kind.FLOAT), Kind.FLOAT)


def _holds_times(values: list[str], column: str) -> bool:
    read = comparable(pa.chunked_array([values], pa.string()), f"order_column {quoted(column)}")
    return bool(pa.types.is_timestamp(read.type))


def _times(rows: Relation, text: Expr, shapes: dict[str, str], column: str) -> Order:
    f, shaped = rows.functions, {}
    for shape, example in shapes.items():
        if not (parts := TIME_SHAPE.fullmatch(shape)):
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"order_column {quoted(column)} holds {quoted(example)}; "
                "write its times like 2027-01-31 09:30",
            )
        shaped[shape] = Shaped(f, text, parts)

    def by_shape(read: Callable[[Shaped], Expr]) -> Expr:
        return f.choose(shape_of(f, text), {shape: read(each) for shape, each in shaped.items()})

    # A shape cannot tell 30 February from 30 March.
    doubts = examples_of(rows, text, {"doubt": by_shape(Shaped.doubt)})
    _holds_times([*shapes.values(), *doubts["first"]], column)
    return Order(f.exact(by_shape(Shaped.time)), lambda bound: f.bound(_time_text(bound)), True)


def _long_numerals(f: Functions, text: Expr, shapes: list[re.Match[str]]) -> Order:
    # A spare digit leaves room for a bound that is beyond them all.
    whole = 1 + max(len(parts["whole"]) for parts in shapes)
    fraction = max(len(parts["fraction"]) for parts in shapes)

    def alike(bound: Bound) -> Expr:
        most, (top, bottom) = 10 ** (whole + fraction) - 1, _number(bound).as_integer_ratio()
        units = max(-most, min(most, top * 10**fraction // bottom))
        return f.bound(sortable_digits(units, whole + fraction))

    cases = {parts.string: Shaped(f, text, parts).numeral(whole, fraction) for parts in shapes}
    return Order(f.exact(f.choose(shape_of(f, text), cases)), alike, False)


def _number(bound: Bound) -> Decimal:
    assert isinstance(bound, Decimal)
    return bound


def _time_text(bound: Bound) -> str:
    """A bound includes the whole of its microsecond."""
    assert isinstance(bound, dt.datetime)
    return f"{bound.isoformat(' ', 'microseconds')}999"
