"""A database's types and templates. A template is SQL in which {} stands for an expression."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kappa_expectations.engines.query.algebra import Kind


class Type(NamedTuple):
    """`read` gives a column's values in the form that its kind promises."""

    kind: Kind
    read: str = "{}"


@dataclass(frozen=True)
class Dialect:
    """The templates are those of `algebra.Functions`.

    `types` has patterns for a column's "code/precision/scale/null_ok" from the driver, of which
    the end may be left off. The first that fits decides. If it is None or there is none,
    `type_name` asks the database for a name to match. Any other type is read as its text.
    """

    types: Mapping[str, Type | None]
    exact: str
    concat_sorted: str
    time: str
    time_text: str
    plus_minutes: str
    text: str = "CAST({} AS VARCHAR)"
    integer: str = "CAST({} AS BIGINT)"
    double: str = "CAST({} AS DOUBLE)"
    float_text: str | None = None
    hex: str = "LOWER(HEX({}))"
    spelled: str | None = None
    without_nan: str = "{}"
    without_leading_zeros: str = "LTRIM({}, '0')"
    without_trailing_zeros: str = "RTRIM({}, '0')"
    # Around the parts, and between them.
    concat: tuple[str, str] = ("({})", " || ")
    partition: str = "{}"
    # Where a sort reads only the start of long text, this tells the rest apart.
    tie_break: str | None = None
    function_names: Mapping[str, str] = field(default_factory=dict)
    type_name: str | None = None
    # With one, even if empty, subqueries are listed under WITH instead of being nested.
    common_table_hint: str | None = None
    # A union breaks if its branches give one source column the same name.
    names_branches_apart: bool = False
    writes_floats_exactly: bool = True
    # Values have types and columns do not.
    typeless: bool = False
    # `exact` gives bytes, which are decoded once fetched.
    binary_text: bool = False
    # `concat_sorted` cannot share a SELECT with COUNT(DISTINCT).
    concat_stands_alone: bool = False

    def type_of(self, code: Any, *details: object) -> Type | None:
        name = "/".join(map(str, [getattr(code, "__name__", code), *details]))
        fits = (each for each in self.types if re.fullmatch(f"({each})(/.*)?", name, re.I | re.S))
        return next((self.types[each] for each in fits), None)


def shortest_double(double: str, single: str, integer: str, log10: str = "LOG10") -> str:
    """A 32-bit float as the shortest decimal that stands for it, where its own text loses digits.

    So 0.1 stays 0.1, and 1234567 is not 1234568.
    """
    wide = double.format("{0}")
    # The range keeps zero and infinity from the logarithm.
    power = f"CASE WHEN ABS({wide}) BETWEEN 1E-30 AND 1E30 THEN FLOOR({log10}(ABS({wide}))) END"
    tries = (f"ROUND({wide}, {places} - CAST({power} AS {integer}))" for places in range(5, 9))
    cases = " ".join(f"WHEN {single.format(each)} = {{0}} THEN {each}" for each in tries)
    return f"(CASE {cases} ELSE {wide} END)"
