"""An id of any type as the text that the in-memory engine gives it."""

from kappa_expectations.engines.query.algebra import Expr, Functions, Kind, Relation
from kappa_expectations.engines.query.shapes import (
    SHAPES,
    TIME_SHAPE,
    Shaped,
    examples,
    replaced,
    shape_of,
)

# As `isoformat` writes a time, and midnight as its date. The bar marks the end of the text.
_SHORTER_TIME = {" 00:00:00.000000000|": "", ".000000000|": "", "000|": "", "|": "", " ": "T"}


def key_text(f: Functions, value: Expr, kind: Kind) -> Expr:
    """Null where it is blank."""
    if kind is Kind.TIME:
        return _time(f, f.time_text(value))
    if kind is Kind.BYTES:
        return f.hex(value)
    if kind is Kind.BOOLEAN:
        false = value == f.constant(False)
        return f.when(false, f.constant("False"), f.when(~f.is_null(value), f.constant("True")))
    text = f.cast(value, Kind.TEXT)
    if kind is Kind.INTEGER:
        return text
    if kind is Kind.DECIMAL:
        short = _ending(f, f.without_trailing_zeros(text), {".|": "", "|": ""})
        is_whole = replaced(f, text, {".": ""}) == text
        return f.when(is_whole, f.call("nullif", text, f.constant("NaN")), short)
    if kind is Kind.FLOAT:
        number = f.without_nan(value)
        whole = f.when(f.call("abs", number) < f.constant(9e18), f.cast(value, Kind.INTEGER))
        return f.when(whole == value, f.cast(whole, Kind.TEXT), f.float_text(number))
    text = f.call("trim", text)
    # Length, since a collation may hold other text to be equal to the empty one.
    return f.when(f.call("length", text) > f.constant(0), text)


def with_times_as_keys(rows: Relation, text: Expr) -> Expr:
    """This exact text, with each ISO time in it as the key of a typed time."""
    f = rows.functions
    shape = shape_of(f, text)
    start = f.call("substring", shape, f.constant(1), f.constant(10))
    rest = replaced(f, shape, dict.fromkeys("0-: T.Z+", ""))
    timelike = (start == f.constant("0000-00-00")) & (f.call("length", rest) == f.constant(0))
    shapes = sorted(examples(rows.where(timelike), text, {"shape": shape})["shape"])
    times = [parts for each in shapes if (parts := TIME_SHAPE.fullmatch(each))]
    SHAPES.enforce(len(times))
    cases = {parts.string: _time(f, Shaped(f, text, parts).time()) for parts in times}
    return f.choose(shape, cases, text) if cases else text


def _time(f: Functions, time_text: Expr) -> Expr:
    return _ending(f, time_text, _SHORTER_TIME)


def _ending(f: Functions, text: Expr, changes: dict[str, str]) -> Expr:
    return replaced(f, f.concat(text, f.constant("|")), changes)
