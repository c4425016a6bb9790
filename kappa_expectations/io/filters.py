"""Keep the rows that meet conditions such as `language=en` and `confidence>=0.8`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import listed, quoted

_ORDERINGS = {"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}
_condition = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(\S.*?)\s*").fullmatch


class Condition(NamedTuple):
    """`=` means any of the values, and `!=` none of them."""

    column: str
    operator: str
    values: list[str]

    @property
    def compares_numbers(self) -> bool:
        return self.operator in _ORDERINGS and bool(re.fullmatch(NUMERAL, self.values[0]))

    def typed_values(self, kind: pa.DataType) -> pa.Array:
        """The values as they are compared with a column of this type."""
        kind = kind.value_type if pa.types.is_dictionary(kind) else kind
        return pa.array(self.values).cast(pa.float64() if self.compares_numbers else kind)

    def holds(self, column: pa.ChunkedArray) -> Any:
        values = self.typed_values(column.type)
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if is_text(column.type):
            column = pc.utf8_trim_whitespace(column)
            column = pc.if_else(pc.equal(column, ""), None, column)
        if self.operator in _ORDERINGS:
            return pc.call_function(
                _ORDERINGS[self.operator], [column.cast(values.type), values[0]]
            )
        among = pc.is_in(column, values)
        return among if self.operator == "=" else pc.invert(among)


@dataclass(frozen=True)
class RowFilter:
    conditions: Sequence[Condition] = ()

    @classmethod
    def of(cls, texts: Iterable[str]) -> "RowFilter":
        """
        >>> RowFilter.of(["language=en", "language = de"]).conditions
        [Condition(column='language', operator='=', values=['en', 'de'])]
        """
        conditions: dict[object, Condition] = {}
        for text in texts:
            if not (match := _condition(text)):
                raise ValueError(
                    f"{quoted(text)} must be a column, one of = != < <= > >=, and a value"
                )
            column, operator, value = match[1], match[2].replace("==", "="), match[3]
            key = (column, operator, value if operator in _ORDERINGS else None)
            conditions.setdefault(key, Condition(column, operator, [])).values.append(value)
        return cls(list(conditions.values()))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(condition.column for condition in self.conditions))

    def __call__(self, table: pa.Table) -> pa.Table:
        for condition in self.conditions:
            try:
                table = table.filter(condition.holds(table[condition.column]))
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
                raise data_error(
                    Reason.UNSUPPORTED_VALUES,
                    f"the row filter cannot compare column {quoted(condition.column)} with "
                    f"{listed(condition.values)} ({error})",
                ) from error
        return table
