"""An id of any type as the text that the in-memory engine gives it."""

import re
from collections.abc import Sequence

import pyarrow as pa

from kappa_expectations.engines.query.algebra import Expr, Functions, Kind, Relation
from kappa_expectations.engines.query.shapes import (
    SHAPES,
    TIME_SHAPE,
    Shaped,
    examples_of,
    replaced,
    shape_of,
)
from kappa_expectations.model.keys import TIME, stacked_keys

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


def respelled(columns: Sequence[tuple[Relation, Expr]]) -> list[Expr]:
    """These columns of exact text ids, with times and whole floats as `model.keys` spells them."""
    found = [_unusual_ids(rows, text) for rows, text in columns]
    ids = [example for examples in found for example in examples]
    shortened = set(ids) - set(stacked_keys([pa.chunked_array([ids], pa.string())]).to_pylist())
    texts = []
    for (rows, text), examples in zip(columns, found, strict=True):
        f, cases = rows.functions, {}
        for example, shape in sorted(examples.items()):
            if re.fullmatch(TIME, example) and (parts := TIME_SHAPE.fullmatch(shape)):
                cases[shape] = _time(f, Shaped(f, text, parts).time())
            elif example in shortened:
                cases[shape] = _ending(f, text, {".0|": "", "|": ""})
        SHAPES.enforce(len(cases))
        texts.append(f.choose(shape_of(f, text), cases, text) if cases else text)
    return texts


def _unusual_ids(rows: Relation, text: Expr) -> dict[str, str]:
    """The shapes, by an example, of the ids that may be times or hold a decimal point."""
    f, zero = rows.functions, rows.functions.constant(0)
    shape = shape_of(f, text)
    letters = replaced(f, shape, dict.fromkeys("0-: T.Z+", ""))
    # The quick tests come first: the colon is the character after the digits.
    likely = (text < f.constant(":")) & (f.contains(text, ".") | f.contains(text, ":"))
    rows = rows.where(f.when(likely, f.call("length", letters)) == zero)
    # 1.0 and 1.5 have one shape.
    whole = f.when(f.contains(f.concat(text, f.constant("|")), ".0|"), f.constant(1), zero)
    found = examples_of(rows, text, {"shape": shape, "whole": whole})
    return dict(zip(found["first"], found["shape"], strict=True))


def _time(f: Functions, time_text: Expr) -> Expr:
    return _ending(f, time_text, _SHORTER_TIME)


def _ending(f: Functions, text: Expr, changes: dict[str, str]) -> Expr:
    return replaced(f, f.concat(text, f.constant("|")), changes)
