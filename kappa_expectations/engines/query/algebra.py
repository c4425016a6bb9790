"""The few operations that an engine must offer.

An expression is the engine's own column object, so arithmetic and comparisons are its operators.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, Protocol, TypeAlias

Expr: TypeAlias = Any


class Kind(Enum):
    INTEGER = auto()
    DECIMAL = auto()
    FLOAT = auto()
    SINGLE_FLOAT = auto()
    BOOLEAN = auto()
    TIME = auto()
    TEXT = auto()
    NESTED = auto()


NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT, Kind.SINGLE_FLOAT)


class Functions(Protocol):
    @property
    def writes_floats_exactly(self) -> bool:
        """Whether different floats always give different text."""

    @property
    def groups_any_type_exactly(self) -> bool:
        """Whether `exact` serves a column of any kind, so that its kind need not be looked up."""

    def column(self, name: str) -> Expr: ...

    def constant(self, value: float | str | None) -> Expr:
        """Text and whole numbers must be the plan's own, never a user's."""

    def bound(self, value: object) -> Expr:
        """One of the user's values."""

    def call(self, name: str, *arguments: Expr) -> Expr:
        """One of abs, coalesce, count, floor, length, lower, max, min, nullif, sum and trim."""

    def count_distinct(self, value: Expr) -> Expr: ...

    def when(self, condition: Expr, then: Expr, otherwise: Expr = None) -> Expr: ...

    def is_null(self, value: Expr) -> Expr: ...

    def over(self, aggregate: Expr, partition: Sequence[Expr]) -> Expr: ...

    def row_number(self, partition: Sequence[Expr], order: Sequence[Expr]) -> Expr: ...

    def cast(self, value: Expr, kind: Kind) -> Expr:
        """To INTEGER, FLOAT, TIME or TEXT."""

    def exact(self, text: Expr) -> Expr:
        """Text that equals only the same text, whatever its collation was."""

    def without_nan(self, number: Expr) -> Expr: ...

    def without_leading_zeros(self, text: Expr) -> Expr: ...

    def spelled(self, value: Expr) -> Expr:
        """Text that different values never share."""

    def concat(self, *parts: Expr) -> Expr: ...

    def concat_sorted(self, text: Expr) -> Expr:
        """An aggregate of a group's texts."""


class Relation(Protocol):
    """A query that has not run. Its columns are named by the plan."""

    @property
    def functions(self) -> Functions: ...

    def select(self, columns: Mapping[str, Expr]) -> "Relation": ...

    def where(self, condition: Expr) -> "Relation": ...

    def group(
        self, keys: Sequence[str], aggregates: Mapping[str, Expr], *, sort_hint: str | None = None
    ) -> "Relation":
        """`sort_hint` names the column that `concat_sorted` is applied to; no key is then null."""

    def union(self, others: Sequence["Relation"]) -> "Relation":
        """All rows of these selections, whose columns come in one order."""

    def fetch(self, most: int) -> dict[str, list[Any]]: ...


class Table(Protocol):
    """The user's own data."""

    @property
    def relation(self) -> Relation: ...

    @property
    def names(self) -> Sequence[str]: ...

    def kind(self, name: str) -> Kind: ...
