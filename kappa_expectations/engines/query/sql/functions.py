"""The plan's expressions in SQLAlchemy Core."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from kappa_expectations.engines.query.algebra import Expr, Kind
from kappa_expectations.engines.query.sql.dialects import Dialect


class Template(FunctionElement[Any]):
    """One of a dialect's templates, around compiled expressions."""

    inherit_cache: ClassVar[bool] = False  # type: ignore[misc]

    def __init__(self, template: str, *arguments: Expr) -> None:
        super().__init__(*arguments)
        self.template = template


@compiles(Template)
def _compile(element: Template, compiler: SQLCompiler, **options: Any) -> str:
    arguments = (compiler.process(argument, **options) for argument in element.clauses)
    return str(compiler.post_process_text(element.template)).format(*arguments)


@dataclass(frozen=True)
class SqlFunctions:
    dialect: Dialect

    @property
    def writes_floats_exactly(self) -> bool:
        return self.dialect.writes_floats_exactly

    @property
    def groups_any_type_exactly(self) -> bool:
        return self.dialect.typeless

    def column(self, name: str) -> Expr:
        return sa.column(sa.quoted_name(name, quote=True))

    def constant(self, value: float | str | None) -> Expr:
        if value is None:
            return sa.null()
        if isinstance(value, bool):
            return sa.true() if value else sa.false()
        if isinstance(value, float):
            # Some drivers write a bound float as a decimal literal, which may hold only 38 digits.
            # SQLite binds it as it is, and may not read its text back exactly.
            bound = value if self.dialect.typeless else repr(float(value))
            return self.cast(sa.literal(bound), Kind.FLOAT)
        return sa.literal_column(repr(value))

    def bound(self, value: object) -> Expr:
        return sa.literal(value)

    def call(self, name: str, *arguments: Expr) -> Expr:
        spelled = self.dialect.function_names.get(name, name)
        return Template(f"{spelled.upper()}({', '.join(['{}'] * len(arguments))})", *arguments)

    def count_distinct(self, value: Expr) -> Expr:
        return Template("COUNT(DISTINCT {})", value)

    def when(self, condition: Expr, then: Expr, otherwise: Expr = None) -> Expr:
        return sa.case((condition, then), else_=otherwise)

    def choose(self, value: Expr, cases: Mapping[str, Expr], otherwise: Expr = None) -> Expr:
        whens = [(self.constant(name), then) for name, then in cases.items()]
        return sa.case(*whens, value=value, else_=otherwise)

    def contains(self, text: Expr, part: str) -> Expr:
        return text.like(self.constant(f"%{part}%"))

    def is_null(self, value: Expr) -> Expr:
        return value.is_(None)

    def over(self, aggregate: Expr, partition: Sequence[Expr]) -> Expr:
        return aggregate.over(partition_by=self._partition(partition))

    def row_number(self, partition: Sequence[Expr], order: Sequence[Expr]) -> Expr:
        return sa.func.row_number().over(partition_by=self._partition(partition), order_by=order)

    def _partition(self, keys: Sequence[Expr]) -> list[Expr]:
        return self.sort_keys([Template(self.dialect.partition, key) for key in keys])

    def sort_keys(self, keys: Sequence[Expr]) -> list[Expr]:
        """What to sort by, to bring together the rows with equal keys and no others."""
        tie_break = self.dialect.tie_break
        return [*keys, *(Template(tie_break, key) for key in keys if tie_break)]

    def cast(self, value: Expr, kind: Kind) -> Expr:
        dialect = self.dialect
        templates = {
            Kind.INTEGER: dialect.integer,
            Kind.FLOAT: dialect.double,
            Kind.TIME: dialect.time,
        }
        return Template(templates.get(kind, dialect.text), value)

    def time_text(self, time: Expr) -> Expr:
        return Template(self.dialect.time_text, time)

    def float_text(self, number: Expr) -> Expr:
        return Template(self.dialect.float_text or self.dialect.text, number)

    def plus_minutes(self, time: Expr, minutes: Expr) -> Expr:
        return Template(self.dialect.plus_minutes, time, minutes)

    def hex(self, value: Expr) -> Expr:
        return Template(self.dialect.hex, value)

    def exact(self, text: Expr) -> Expr:
        return Template(self.dialect.exact, text)

    def without_nan(self, number: Expr) -> Expr:
        return Template(self.dialect.without_nan, number)

    def without_leading_zeros(self, text: Expr) -> Expr:
        return Template(self.dialect.without_leading_zeros, text)

    def without_trailing_zeros(self, text: Expr) -> Expr:
        return Template(self.dialect.without_trailing_zeros, text)

    def spelled(self, value: Expr) -> Expr:
        return Template(self.dialect.spelled or self.dialect.exact, value)

    def concat(self, *parts: Expr) -> Expr:
        around, between = self.dialect.concat
        return Template(around.format(between.join(["{}"] * len(parts))), *parts)

    def concat_sorted(self, text: Expr) -> Expr:
        return Template(self.dialect.concat_sorted, text)
