"""Read numbers and times that are held as text, in the same way on every engine.

Engines' own casts guess, round, and drop offsets. So a column is grouped by its shapes, which are
its values with every digit made 0, and each shape is read by the positions of its parts.
"""

import re
from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import Any

from kappa_expectations.engines.query.algebra import Expr, Functions, Kind, Relation
from kappa_expectations.model.limits import Limit

SHAPES = Limit(500, "ways of writing a number or a time", "write them in one way")
NUMERAL_SHAPE = re.compile(r"\s*(?P<sign>[+-]?)(?P<whole>0*)\.?(?P<fraction>0*)\s*")
TIME_SHAPE = re.compile(
    r"\s*(?P<year>0000)(?:[-/. ]?(?P<month>00?)(?:[-/. ]?(?P<day>00?)"
    r"(?:[T ](?P<hour>00?)(?::?(?P<minute>00?)(?::?(?P<second>00?)(?:\.(?P<fraction>0*))?)?)?"
    r" *(?:Z|(?P<sign>[+-])(?P<zone_hours>00?)(?::?(?P<zone_minutes>00?))?)?)?)?)?\s*"
)
_SURE_DATES = {"month": ("01", "12"), "day": ("01", "28")}
_CLOCK = dict.fromkeys(("hour", "zone_hours"), ("00", "23"))
_CLOCK |= dict.fromkeys(("minute", "second", "zone_minutes"), ("00", "59"))
# Negative numbers sort the other way, and before the rest.
_BACKWARDS = dict(zip("0123456789", "jihgfedcba", strict=True))


def sortable_digits(number: int, width: int) -> str:
    """What `Shaped.numeral` makes of this number."""
    digits = str(abs(number)).zfill(width)
    return digits if number >= 0 else "-" + digits.translate(str.maketrans(_BACKWARDS))


def replaced(f: Functions, text: Expr, changes: Mapping[str, str]) -> Expr:
    for old, new in changes.items():
        text = f.call("replace", text, f.constant(old), f.constant(new))
    return text


def shape_of(f: Functions, text: Expr) -> Expr:
    return replaced(f, text, dict.fromkeys("123456789", "0"))


def examples_of(rows: Relation, text: Expr, groups: Mapping[str, Expr]) -> dict[str, list[Any]]:
    """The first and last text of each group."""
    f = rows.functions
    rows = rows.select({**groups, "text": text}).where(~f.is_null(f.column("text")))
    ends = {"first": f.call("min", f.column("text")), "last": f.call("max", f.column("text"))}
    return rows.group(list(groups), ends).fetch(100 * SHAPES.most)


class Shaped:
    """Text that has one shape."""

    def __init__(self, f: Functions, text: Expr, parts: re.Match[str]) -> None:
        self.f, self.text, self.parts = f, text, parts

    def _part(self, name: str) -> Expr:
        start, end = self.parts.span(name)
        at, size = self.f.constant(start + 1), self.f.constant(end - start)
        return self.f.call("substring", self.text, at, size)

    def _padded(self, name: str, width: int) -> Expr:
        f, given = self.f, len(self.parts[name] or "")
        if not given:
            return f.constant("01" if name in ("month", "day") else "0" * width)
        if given == width:
            return self._part(name)
        if given > width:
            return f.call("substring", self._part(name), f.constant(1), f.constant(width))
        zeros = f.constant("0" * (width - given))
        sides = (self._part(name), zeros) if name == "fraction" else (zeros, self._part(name))
        return f.concat(*sides)

    def numeral(self, whole_digits: int, fraction_digits: int) -> Expr:
        """Text that sorts as the number does, however long it is."""
        f = self.f
        digits = f.concat(
            self._padded("whole", whole_digits), self._padded("fraction", fraction_digits)
        )
        if self.parts["sign"] != "-":
            return digits
        return f.concat(f.constant("-"), replaced(f, digits, _BACKWARDS))

    def _date(self) -> Expr:
        dash = self.f.constant("-")
        month, day = self._padded("month", 2), self._padded("day", 2)
        return self.f.concat(self._part("year"), dash, month, dash, day)

    def time(self) -> Expr:
        """In UTC, as `Functions.time_text` writes it."""
        f, colon = self.f, self.f.constant(":")
        hour, minute, second = (self._padded(name, 2) for name in ("hour", "minute", "second"))
        time = f.concat(self._date(), f.constant(" "), hour, colon, minute, colon, second)
        if self.parts["sign"]:
            hours, minutes = (
                f.cast(self._padded(name, 2), Kind.INTEGER)
                for name in ("zone_hours", "zone_minutes")
            )
            behind = f.constant(1 if self.parts["sign"] == "-" else -1)
            time = f.plus_minutes(f.cast(time, Kind.TIME), (hours * 60 + minutes) * behind)
            time = f.call("substring", f.time_text(time), f.constant(1), f.constant(19))
        return f.concat(time, f.constant("."), self._padded("fraction", 9))

    def doubt(self) -> Expr:
        """Text that two times share only if both are possible, or neither is."""
        f = self.f

        def outside(ranges: Mapping[str, tuple[str, str]]) -> Expr:
            parts = ((self._padded(name, 2), *map(f.constant, ranges[name])) for name in ranges)
            return reduce(or_, ((part < low) | (part > high) for part, low, high in parts))

        day = f.when(outside(_SURE_DATES), self._date(), f.constant("sure"))
        return f.when(outside(_CLOCK), f.constant("no"), day)
