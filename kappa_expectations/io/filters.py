"""Keep the rows that meet conditions such as `language=en` and `confidence>=0.8`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrow_types import decoded, is_number, is_text
from kappa_expectations.model.keys import loosened
from kappa_expectations.model.ordering import comparable, instants, last_moment
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import listed, quoted

_condition = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(\S.*?)\s*").fullmatch
_is_numeral = re.compile(NUMERAL).fullmatch
_is_time = re.compile(r"\d{4}-\d\d-\d\d([T ].+)?").fullmatch
_is_other_date = re.compile(r"\d+([-/.])\d\d?\1\d{4}|\d+/\d\d?/\d").match
# A bare date is its whole day, so each operator takes one end of it.
_ORDERINGS = {
    "<": (pc.less, 0),
    "<=": (pc.less_equal, 1),
    ">": (pc.greater, 1),
    ">=": (pc.greater_equal, 0),
}


class Condition(NamedTuple):
    """`=` means any of the values, and `!=` none of them."""

    column: str
    operator: str
    values: list[str]

    @property
    def compares_numbers(self) -> bool:
        return self.operator in _ORDERINGS and bool(_is_numeral(self.values[0]))

    def holds(self, column: pa.ChunkedArray, named: Sequence[str]) -> Any:
        """`named` are the values that any condition gives for this column."""
        column = decoded(column)
        if self.operator in _ORDERINGS:
            compare, end = _ORDERINGS[self.operator]
            cells, ends = self._with_ends(column, self.values[0])
            return compare(cells, ends[end])
        distinct = pa.chunked_array([pc.unique(column)])
        equal = reduce(pc.or_kleene, (self._equal(distinct, value) for value in self.values))
        if is_text(column.type):
            self._refuse_other_spellings(_trimmed(distinct), named)
        among = pc.is_in(column, distinct.filter(equal))
        return among if self.operator == "=" else pc.invert(among)

    def _equal(self, cells: pa.ChunkedArray, value: str) -> Any:
        if is_text(cells.type):
            if not _is_time(value):
                return pc.equal(_trimmed(cells), _trimmed(pa.array([value]))[0])
            cells = instants(_trimmed(cells))
        cells, (first, last) = self._with_ends(cells, value)
        return pc.and_(pc.greater_equal(cells, first), pc.less_equal(cells, last))

    def _with_ends(self, cells: pa.ChunkedArray, value: str) -> tuple[Any, tuple[Any, Any]]:
        """The cells in a type that has their order, and the first and last that `value` means."""
        if _is_other_date(value):
            raise pa.ArrowInvalid("write a date as 2027-01-31")
        is_number_or_time = _is_numeral(value) or _is_time(value)
        if not is_number_or_time or pa.types.is_boolean(cells.type):
            cells = _trimmed(cells) if is_text(cells.type) else cells
            return cells, (pa.scalar(value).cast(cells.type),) * 2
        cells = comparable(cells, f"the row filter's column {quoted(self.column)}")
        first = comparable(pa.chunked_array([[value]]), "the row filter")
        if cells.null_count == len(cells):
            return pa.nulls(len(cells), first.type), (first[0],) * 2
        if is_number(first.type) != is_number(cells.type):
            raise pa.ArrowInvalid("one is of numbers and the other of times")
        if is_number(first.type):
            if pa.types.is_decimal(cells.type):
                return cells, (pa.scalar(Decimal(value)),) * 2
            if pa.types.is_integer(cells.type) and pa.types.is_integer(first.type):
                return cells, (first[0],) * 2
            kind = pa.float32() if cells.type == pa.float32() else pa.float64()
            return cells.cast(kind, safe=False), (pa.scalar(float(value), kind),) * 2
        return cells.cast(pa.timestamp("us"), safe=False), (first[0].as_py(), last_moment(value))

    def _refuse_other_spellings(self, cells: pa.ChunkedArray, named: Sequence[str]) -> None:
        alike = pc.is_in(_loose(cells), _loose(_trimmed(pa.array(self.values))))
        others = cells.filter(pc.and_not(alike, pc.is_in(cells, _trimmed(pa.array(named)))))
        if len(others):
            other = others[0].as_py()
            raise data_error(
                Reason.AMBIGUOUS_LABELS,
                f"column {quoted(self.column)} also holds {quoted(other)}, which may mean the same "
                f"as {listed(self.values)}; add --where {quoted(f'{self.column}={other}')} to keep "
                f"those rows, or --where {quoted(f'{self.column}!={other}')} to leave them out",
            )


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

    def cutoff(self, order: str | None, other_order: str) -> "RowFilter":
        """Keeps no row of another feed that is later than this filter lets the batch's be."""
        bounds = []
        for column, operator, values in self.conditions:
            if column == order and operator in ("<", "<=", "="):
                last = max(values, key=Decimal if all(map(_is_numeral, values)) else str)
                bounds.append(Condition(other_order, "<" if operator == "<" else "<=", [last]))
        return RowFilter(bounds)

    def __call__(self, table: pa.Table) -> pa.Table:
        for each in self.conditions:
            named = [v for own in self.conditions if own.column == each.column for v in own.values]
            try:
                table = table.filter(each.holds(table[each.column], named)) if table else table
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
                raise data_error(
                    Reason.UNSUPPORTED_VALUES,
                    f"the row filter cannot compare column {quoted(each.column)} with "
                    f"{listed(each.values)} ({error})",
                ) from error
        return table


def _trimmed(text: Any) -> Any:
    """Without outer spaces, or the zeros after a whole number. A blank is null."""
    text = pc.utf8_trim_whitespace(text.cast(pa.string()))
    text = pc.replace_substring_regex(text, r"^(-?[0-9]+)\.0+$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def _loose(text: Any) -> Any:
    return loosened(pc.replace_substring_regex(text, r"^(-?[0-9]*\.[0-9]*?)0+$", r"\1"))
