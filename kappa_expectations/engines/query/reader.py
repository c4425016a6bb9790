"""A user's columns as expressions, in the roles that a layout gives them."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import pandas as pd

from kappa_expectations.engines.query.algebra import NUMBERS, Expr, Functions, Kind, Table
from kappa_expectations.model.layouts import require_columns
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.recency import comparable
from kappa_expectations.model.wording import quoted

_SAMPLE = 100


def known_names(table: Table, wanted: Iterable[str]) -> dict[str, str]:
    """As in GX, a name may differ from the engine's in letter case, if only one column fits."""
    found = {}
    for name in wanted:
        alike = [own for own in table.names if own.casefold() == name.casefold()]
        if name in alike or len(alike) == 1:
            found[name] = name if name in alike else alike[0]
    return found


class Reader:
    def __init__(self, table: Table, wanted: Sequence[str], where: str = "the batch") -> None:
        self.names = known_names(table, wanted)
        # Checked here because SQLite would read an unknown quoted name as a text constant.
        require_columns([self.names.get(name, name) for name in wanted], table.names, where)
        self.table, self.relation, self.f = table, table.relation, table.relation.functions

    def kind(self, name: str) -> Kind:
        kind = self.table.kind(self.names[name])
        if kind is Kind.NESTED:
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"column {quoted(name)} holds lists or other nested values; "
                "each cell must be one value",
            )
        return kind

    def raw(self, name: str) -> Expr:
        return self.f.column(self.names[name])

    def cell(self, name: str) -> Expr:
        """The value, in a form that groups only with the same spelling."""
        if self.f.groups_any_type_exactly or self.kind(name) is Kind.TEXT:
            return self.f.exact(self.raw(name))
        if self.kind(name) is Kind.SINGLE_FLOAT:
            # Through its text, so that 0.1 stays 0.1.
            return self.f.cast(self.f.cast(self.raw(name), Kind.TEXT), Kind.FLOAT)
        return self.raw(name)

    def is_boolean(self, name: str) -> bool:
        return not self.f.groups_any_type_exactly and self.kind(name) is Kind.BOOLEAN

    def number(self, name: str) -> Expr:
        return self.f.without_nan(self.f.cast(self.raw(name), Kind.FLOAT))

    def key(self, name: str, *, as_text: bool = False, loose: bool = False) -> Expr:
        """The id as the in-memory engine reads it: a whole number, or else trimmed text."""
        f, raw, kind = self.f, self.raw(name), self.kind(name)
        if kind is Kind.INTEGER and not as_text:
            return raw
        text = f.cast(raw, Kind.TEXT)
        if kind in NUMBERS and kind is not Kind.INTEGER:
            small = f.call("abs", self.number(name)) < f.constant(9e18)
            whole = f.when(small, f.cast(raw, Kind.INTEGER))
            other = f.when(~f.is_null(self.number(name)), text)
            text = f.when(whole == raw, f.cast(whole, Kind.TEXT), other)
        text = f.call("trim", text)
        # Length, since a collation may hold other text to be equal to the empty one.
        given = f.call("length", text) > f.constant(0)
        if loose:
            text = f.without_leading_zeros(f.call("lower", text))
        return f.exact(f.when(given, text))

    def recency(self, name: str) -> Expr:
        """A number or a time. A sample tells which of them text stands for."""
        f, raw = self.f, self.raw(name)
        if self.kind(name) in (Kind.FLOAT, Kind.SINGLE_FLOAT):
            return self.number(name)
        if self.kind(name) is not Kind.TEXT:
            return raw
        text = f.call("nullif", f.call("trim", f.cast(raw, Kind.TEXT)), f.constant(""))
        sample = self.relation.where(~f.is_null(text)).select({"at": text}).fetch(_SAMPLE)["at"]
        values = comparable(pd.Series(sample, dtype=object), name)
        if values.dtype.kind == "M":
            return f.cast(text, Kind.TIME)
        return f.cast(text, Kind.FLOAT)

    def any_null(self, names: Sequence[str]) -> Expr:
        return reduce(or_, (self.f.is_null(self.f.column(name)) for name in names))


def zero_or_one(f: Functions, boolean: Expr) -> Expr:
    """It is compared because SQL Server's BIT is not a condition."""
    false = boolean == f.constant(False)
    return f.when(false, f.constant(0), f.when(~f.is_null(boolean), f.constant(1)))


def numbered(prefix: str, names: Sequence[str]) -> dict[str, str]:
    """The plan's own name for each of the user's columns."""
    return {f"{prefix}{at}": name for at, name in enumerate(names)}
