"""What a value of an option may be, and the one plain form in which it is stored.

A parser raises a ValueError that says what the value must be.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any, TypeAlias

import numpy as np

from kappa_expectations.model.values import NUMERAL, Label, UnsupportedValueError, plain, spelling

Parser: TypeAlias = Callable[[Any], Any]

_TIME = r"([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d(:?\d\d)?)?)?"


def choice(choices: Collection[str]) -> Parser:
    def parser(value: object) -> str:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return str(value)

    return parser


def number(wanted: str, allowed: Callable[[float], bool]) -> Parser:
    def parser(value: Any) -> float:
        numeric = isinstance(value, Real) or hasattr(value, "as_integer_ratio")
        try:
            read = math.nan if isinstance(value, bool) or not numeric else float(value)
        except OverflowError:
            read = math.inf
        if not (math.isfinite(read) and allowed(read)):
            raise ValueError(wanted)
        return float(str(value)) if isinstance(value, np.floating) else read

    return parser


def boolean(value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError("True or False")
    return bool(value)


def count(value: Any) -> int:
    return int(number("a whole number from 1 up", lambda n: n >= 1 and n == int(n))(value))


def name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Integral) or value == "":
        raise ValueError("a name")
    return str(value)


def as_list(value: object, wanted: str) -> list[Any]:
    """Sets are refused because they have no order."""
    if isinstance(value, str | bytes | Mapping | set | frozenset) or not isinstance(
        value, Iterable
    ):
        raise ValueError(wanted)
    return list(value)


def distinct_list(parser: Parser, wanted: str, fewest: int = 1) -> Parser:
    def parse_list(value: object) -> list[Any]:
        entries = [value] if isinstance(value, str) else as_list(value, wanted)
        parsed = [parser(entry) for entry in entries]
        if len(parsed) < fewest or len({spelling(entry) for entry in parsed}) < len(parsed):
            raise ValueError(wanted)
        return parsed

    return parse_list


def _label(value: object) -> Label:
    if (label := _label_or_gap(value)) is None:
        raise ValueError("free of nulls and blanks, which are always missing")
    return label


def _label_or_gap(value: object) -> Label | None:
    try:
        return plain(value)
    except UnsupportedValueError:
        raise ValueError("made of text, finite numbers and booleans") from None


def labels(value: object) -> Any:
    wanted = "a list of distinct labels"
    return distinct_list(_label, wanted)(as_list(value, wanted))


def missing_values(value: object) -> list[Label]:
    entries = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
    read = map(_label_or_gap, as_list(entries, "a list of values"))
    return [label for label in read if label is not None]


def label_map(value: object) -> list[list[Label | None]]:
    """As [old, new] or [column, old, new], since JSON would turn a dict's keys into text."""
    wanted = "{old: new} or {column: {old: new}}, with each old label given once"
    if isinstance(value, Mapping):
        entries: list[Any] = []
        for key, new in value.items():
            scoped = isinstance(new, Mapping)
            entries += [[key, *pair] for pair in new.items()] if scoped else [[key, new]]
    else:
        entries = [as_list(entry, wanted) for entry in as_list(value, wanted)]
    if any(len(entry) not in (2, 3) for entry in entries):
        raise ValueError(wanted)
    renames: list[list[Any]] = [
        [*map(name, column), _label(old), _label_or_gap(new)] for *column, old, new in entries
    ]
    if len({(*column, spelling(old)) for *column, old, _ in renames}) < len(renames):
        raise ValueError(wanted)
    return renames


def weights(value: object) -> str | list[list[float]]:
    wanted = (
        "'linear', 'quadratic' or a square matrix of disagreement weights: "
        "0 on the diagonal, none negative and some above 0"
    )
    if isinstance(value, str) and value in ("linear", "quadratic"):
        return str(value)
    weight = number(wanted, lambda n: 0 <= n < 1e60)
    matrix = [[weight(cell) for cell in as_list(row, wanted)] for row in as_list(value, wanted)]
    if not any(map(any, matrix)) or any(
        len(row) != len(matrix) or row[at] for at, row in enumerate(matrix)
    ):
        raise ValueError(wanted)
    return matrix


def baseline(value: object) -> float | str:
    if isinstance(value, str) and value == "history":
        return value
    return float(number("'history' or a coefficient up to 1", lambda n: n <= 1)(value))


def text(value: object) -> str:
    given = fspath(value) if isinstance(value, PathLike) else value
    if not isinstance(given, str) or not given:
        raise ValueError("text")
    return given


def place(value: object) -> str:
    """Options are stored with every result, so a URL may hold no secret."""
    given = text(value)
    if re.match(r"\w+://([^/]*:.*@|.*[?&][\w-]*(secret|token|key|sig|password))", given, re.I):
        raise ValueError("free of credentials, which belong in the environment")
    return given


def day(value: object) -> str:
    try:
        return date.fromisoformat(str(plain(value))).isoformat()
    except ValueError:
        raise ValueError("a date such as 2027-01-31") from None


def moment(value: object) -> str:
    """As text, so that a bare date stays a whole day and a long number keeps its digits."""
    written = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        if not re.fullmatch(NUMERAL, written):
            date.fromisoformat(re.sub(f"{_TIME}$", "", written))
    except ValueError:
        raise ValueError("a date, a time such as 2027-01-31 09:30+01:00, or a number") from None
    return written
