"""The engine for Spark, classic or Connect, in native DataFrame operations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any

from pyspark.sql import DataFrame, Row, Window, functions, types

from kappa_expectations.engines.query import algebra
from kappa_expectations.engines.query.algebra import Expr, Kind, Relation

_KINDS: dict[Kind, tuple[type, ...]] = {
    Kind.INTEGER: (types.IntegralType,),
    Kind.DECIMAL: (types.DecimalType,),
    Kind.FLOAT: (types.DoubleType, types.FloatType),
    Kind.BOOLEAN: (types.BooleanType,),
    Kind.TIME: (types.DateType, types.TimestampType, types.TimestampNTZType),
    Kind.BYTES: (types.BinaryType,),
    Kind.JSON: (types.ArrayType, types.VariantType),
    Kind.NESTED: (types.MapType, types.StructType, types.UserDefinedType),
}
_TYPES = {
    Kind.INTEGER: "long",
    Kind.FLOAT: "double",
    Kind.TIME: "timestamp_ntz",
    Kind.TEXT: "string",
}


class SparkFunctions:
    writes_floats_exactly = True
    groups_any_type_exactly = False

    def column(self, name: str) -> Expr:
        return functions.col("`{}`".format(name.replace("`", "``")))

    def constant(self, value: float | str | None) -> Expr:
        return functions.lit(value)

    def bound(self, value: object) -> Expr:
        return functions.lit(value)

    def call(self, name: str, *arguments: Expr) -> Expr:
        return getattr(functions, name)(*arguments)

    def count_distinct(self, value: Expr) -> Expr:
        return functions.count_distinct(value)

    def when(self, condition: Expr, then: Expr, otherwise: Expr = None) -> Expr:
        return functions.when(condition, then).otherwise(otherwise)

    def choose(self, value: Expr, cases: Mapping[str, Expr], otherwise: Expr = None) -> Expr:
        chosen: Any = functions
        for name, then in cases.items():
            chosen = chosen.when(value == name, then)
        return chosen.otherwise(otherwise)

    def contains(self, text: Expr, part: str) -> Expr:
        return text.contains(part)

    def is_null(self, value: Expr) -> Expr:
        return value.isNull()

    def over(self, aggregate: Expr, partition: Sequence[Expr]) -> Expr:
        return aggregate.over(Window.partitionBy(*partition))

    def row_number(self, partition: Sequence[Expr], order: Sequence[Expr]) -> Expr:
        return functions.row_number().over(Window.partitionBy(*partition).orderBy(*order))

    def cast(self, value: Expr, kind: Kind) -> Expr:
        return value.try_cast(_TYPES[kind])

    def time_text(self, time: Expr) -> Expr:
        return functions.date_format(time.cast("timestamp_ntz"), "yyyy-MM-dd HH:mm:ss.SSSSSSSSS")

    def float_text(self, number: Expr) -> Expr:
        return number.cast("string")

    def plus_minutes(self, time: Expr, minutes: Expr) -> Expr:
        return time + functions.expr("INTERVAL '1' MINUTE") * minutes

    def hex(self, value: Expr) -> Expr:
        return functions.lower(functions.hex(value))

    def exact(self, text: Expr) -> Expr:
        return text.cast(types.StringType("UTF8_BINARY"))

    spelled = exact

    def without_nan(self, number: Expr) -> Expr:
        return functions.when(~functions.isnan(number), number)

    def without_leading_zeros(self, text: Expr) -> Expr:
        return functions.ltrim(text, functions.lit("0"))

    def without_trailing_zeros(self, text: Expr) -> Expr:
        return functions.rtrim(text, functions.lit("0"))

    def concat(self, *parts: Expr) -> Expr:
        return functions.concat(*parts)

    def concat_sorted(self, text: Expr) -> Expr:
        return functions.array_join(functions.sort_array(functions.collect_list(text)), "")


@dataclass(frozen=True, eq=False)
class SparkTable:
    """Both the user's table and every relation that is made from it."""

    frame: DataFrame
    functions = SparkFunctions()

    @property
    def relation(self) -> "SparkTable":
        return self

    @property
    def names(self) -> list[str]:
        return self.frame.columns

    def kind(self, name: str) -> Kind:
        held = self.frame.schema[name].dataType
        return next((kind for kind, fits in _KINDS.items() if isinstance(held, fits)), Kind.TEXT)

    def value(self, name: str) -> Expr:
        column, held = self.functions.column(name), self.frame.schema[name].dataType
        if isinstance(held, types.FloatType):
            return column.cast("string").cast("double")
        if isinstance(held, types.TimestampType):
            # Any cast would go by the session's zone.
            epoch = functions.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'")
            microsecond = functions.expr("INTERVAL '0.000001' SECOND")
            return epoch + microsecond * functions.unix_micros(column)
        if isinstance(held, types.ArrayType):
            return functions.to_json(column)
        return column.cast("string") if isinstance(held, types.VariantType) else column

    def select(self, columns: Mapping[str, Expr]) -> "SparkTable":
        return SparkTable(self.frame.select(*_aliased(columns)))

    def where(self, condition: Expr) -> "SparkTable":
        return SparkTable(self.frame.where(condition))

    def group(
        self, keys: Sequence[str], aggregates: Mapping[str, Expr], *, sort_hint: str | None = None
    ) -> "SparkTable":
        return SparkTable(self.frame.groupBy(*keys).agg(*_aliased(aggregates)))

    def union(self, others: Sequence[Relation]) -> "SparkTable":
        # Spark's optimiser breaks a union whose branches give one source column the same name.
        names = self.names
        branches = (
            _frame(each).toDF(*(f"{name}_of_{at}" for name in names))
            for at, each in enumerate([self, *others])
        )
        return SparkTable(reduce(lambda whole, more: whole.union(more), branches).toDF(*names))

    def fetch(self, most: int) -> dict[str, list[Any]]:
        return self._columns(self.frame.limit(most).collect())

    def batches(self, order: Sequence[str] = ()) -> Iterator[dict[str, list[Any]]]:
        rows = (self.frame.orderBy(*order) if order else self.frame).toLocalIterator()
        yield self._columns(list(islice(rows, algebra.ROWS_IN_A_BATCH)))
        while batch := list(islice(rows, algebra.ROWS_IN_A_BATCH)):
            yield self._columns(batch)

    def _columns(self, rows: Sequence[Row]) -> dict[str, list[Any]]:
        names = rows[0].__fields__ if rows else self.names
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def _aliased(columns: Mapping[str, Expr]) -> list[Expr]:
    return [value.alias(name) for name, value in columns.items()]


def _frame(relation: Relation) -> DataFrame:
    assert isinstance(relation, SparkTable)
    return relation.frame
