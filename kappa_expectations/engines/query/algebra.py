"""The few operations that an engine must offer.

An expression is the engine's own column object, so arithmetic and comparisons are its operators.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, Protocol, TypeAlias

Expr: TypeAlias = Any

ROWS_IN_A_BATCH = 50_000


class Kind(Enum):
    """What `Table.value` gives, whichever of the engine's types the column has."""

    INTEGER = auto()
    DECIMAL = auto()
    # 64 bits. A narrower one is widened as its shortest decimal, so that 0.1 stays 0.1.
    FLOAT = auto()
    BOOLEAN = auto()
    # A date, or a date and time with no zone. An instant is given in UTC.
    TIME = auto()
    TEXT = auto()
    BYTES = auto()
    # A list or a JSON value, as its JSON text. A JSON string has no quotes, and null is null.
    JSON = auto()
    NESTED = auto()


NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT)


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
        """abs, coalesce, count, length, lower, max, min, nullif, replace, substring, sum, trim."""

    def count_distinct(self, value: Expr) -> Expr: ...

    def when(self, condition: Expr, then: Expr, otherwise: Expr = None) -> Expr: ...

    def choose(self, value: Expr, cases: Mapping[str, Expr], otherwise: Expr = None) -> Expr:
        """The case for this text. As with `constant`, the cases' names are not a user's words."""

    def contains(self, text: Expr, part: str) -> Expr:
        """`part` is the plan's own, with no wildcard in it."""

    def is_null(self, value: Expr) -> Expr: ...

    def over(self, aggregate: Expr, partition: Sequence[Expr]) -> Expr: ...

    def row_number(self, partition: Sequence[Expr], order: Sequence[Expr]) -> Expr: ...

    def cast(self, value: Expr, kind: Kind) -> Expr:
        """To INTEGER, FLOAT or TEXT, or to TIME from what `time_text` writes."""

    def time_text(self, time: Expr) -> Expr:
        """Such as 2027-01-31 09:30:00.000000000."""

    def float_text(self, number: Expr) -> Expr:
        """With no exponent, at everyday sizes."""

    def plus_minutes(self, time: Expr, minutes: Expr) -> Expr: ...

    def hex(self, value: Expr) -> Expr:
        """Bytes as text, in lower case."""

    def exact(self, text: Expr) -> Expr:
        """Text that equals only the same text, whatever its collation was."""

    def without_nan(self, number: Expr) -> Expr: ...

    def without_leading_zeros(self, text: Expr) -> Expr: ...

    def without_trailing_zeros(self, text: Expr) -> Expr: ...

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

    def batches(self, order: Sequence[str] = ()) -> Iterator[dict[str, list[Any]]]:
        """All rows, streamed in one batch or more. Run no other query until the last is read."""


class Table(Protocol):
    """The user's own data."""

    @property
    def relation(self) -> Relation: ...

    @property
    def names(self) -> Sequence[str]: ...

    def kind(self, name: str) -> Kind: ...

    def value(self, name: str) -> Expr: ...
