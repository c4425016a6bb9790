"""A user's columns as expressions, in the roles that a layout gives them."""

import datetime as dt
from collections.abc import Sequence
from functools import reduce
from operator import or_

from kappa_expectations.engines.query.algebra import NUMBERS, Expr, Functions, Kind, Table
from kappa_expectations.engines.query.key_text import key_text, respelled
from kappa_expectations.engines.query.ordering import Bound, Order, text_order, typed_order
from kappa_expectations.model.names import find_columns
from kappa_expectations.model.ordering import unlike_as_of
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.wording import quoted


class Reader:
    def __init__(self, table: Table, wanted: Sequence[str], where: str = "the batch") -> None:
        # Checked here because SQLite would read an unknown quoted name as a text constant.
        self.names = find_columns(wanted, table.names, where)
        self.table, self.relation, self.f = table, table.relation, table.relation.functions
        self._orders: dict[str, Order] = {}
        self._keys: dict[str, Expr] = {}

    def kind(self, name: str) -> Kind:
        kind = self.table.kind(self.names[name])
        if kind is Kind.NESTED:
            raise _unsupported(name, "records or other nested values; each cell must be one value")
        return kind

    def raw(self, name: str) -> Expr:
        return self.table.value(self.names[name])

    def cell(self, name: str) -> Expr:
        """The value, in a form that groups only with the same spelling."""
        if self.f.groups_any_type_exactly or self.kind(name) in (Kind.TEXT, Kind.JSON):
            return self.f.exact(self.raw(name))
        return self.f.spelled(self.raw(name)) if self.kind(name) is Kind.BYTES else self.raw(name)

    def is_boolean(self, name: str) -> bool:
        return not self.f.groups_any_type_exactly and self.kind(name) is Kind.BOOLEAN

    def number(self, name: str) -> Expr:
        return self.f.without_nan(self.f.cast(self.raw(name), Kind.FLOAT))

    def key(self, name: str) -> Expr:
        """The id, where no other feed's has to match it."""
        if name not in self._keys:
            [self._keys[name]] = key_expressions([(self, name)])
        return self._keys[name]

    def recency(self, name: str) -> Expr:
        """What sorts as the order column's values do."""
        return self._order(name).value

    def is_later(self, name: str, bound: Bound) -> Expr:
        """Whether a row's order is past this time or number. Null where the order is unknown."""
        order = self._order(name)
        if order.holds_times not in (None, isinstance(bound, dt.datetime)):
            raise unlike_as_of(name, bound)
        return order.value > order.alike(bound)

    def _order(self, name: str) -> Order:
        if name not in self._orders:
            f, raw, kind = self.f, self.raw(name), self.kind(name)
            if kind is Kind.BOOLEAN:
                self._orders[name] = typed_order(f, zero_or_one(f, raw), Kind.INTEGER)
            elif kind in (*NUMBERS, Kind.TIME):
                self._orders[name] = typed_order(f, raw, kind)
            else:
                text = f.exact(f.cast(raw, Kind.TEXT))
                self._orders[name] = text_order(self.relation, text, name)
        return self._orders[name]

    def any_null(self, names: Sequence[str]) -> Expr:
        return reduce(or_, (self.f.is_null(self.f.column(name)) for name in names))


def key_expressions(columns: Sequence[tuple[Reader, str]]) -> list[Expr]:
    """One key's column in each feed, as whole numbers or as text that is equal for equal ids."""
    kinds = [reader.kind(name) for reader, name in columns]
    if all(kind is Kind.INTEGER for kind in kinds):
        return [reader.raw(name) for reader, name in columns]
    f, keys = columns[0][0].f, []
    for (reader, name), kind in zip(columns, kinds, strict=True):
        if kind is Kind.JSON:
            raise _unsupported(name, "lists or JSON; an id must be text, a finite number or a date")
        keys.append(f.exact(key_text(f, reader.raw(name), kind)))
    texts = {
        at: (columns[at][0].relation, keys[at]) for at in range(len(keys)) if kinds[at] is Kind.TEXT
    }
    for at, text in zip(texts, respelled(list(texts.values())), strict=True):
        keys[at] = text if text is keys[at] else f.exact(text)
    return keys


def loosened(f: Functions, key: Expr) -> Expr:
    """A text id without its letter case and leading zeros."""
    return f.exact(f.without_leading_zeros(f.call("lower", f.cast(key, Kind.TEXT))))


def zero_or_one(f: Functions, boolean: Expr) -> Expr:
    """It is compared because SQL Server's BIT is not a condition."""
    false = boolean == f.constant(False)
    return f.when(false, f.constant(0), f.when(~f.is_null(boolean), f.constant(1)))


def numbered(prefix: str, names: Sequence[str]) -> dict[str, str]:
    """The plan's own name for each of the user's columns."""
    return {f"{prefix}{at}": name for at, name in enumerate(names)}


def _unsupported(name: str, what: str) -> DataError:
    return data_error(Reason.UNSUPPORTED_VALUES, f"column {quoted(name)} holds {what}")
