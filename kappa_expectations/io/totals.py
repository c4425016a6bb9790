"""Refuse a row that sums up the rows above it. As an item, it is one on which the raters agree."""

import math
import re
from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.io.reader import Block
from kappa_expectations.model.names import folded
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import quoted

_LAST_ROWS = 5
_ROWS_COMPARED = 1000
# Fewer rows could add up by chance.
_FEWEST_ROWS_UNTITLED = 10
_is_total = re.compile(r"(?:(?:grand )?totals?|sum|count) ?(?:[:(].*)?").fullmatch
_is_average = re.compile(r"(?:mean|average) ?(?:[:(].*)?").fullmatch
_is_id = re.compile(r"(?!.*total).*\d").match
_is_numeral = re.compile(NUMERAL).fullmatch


class Tail:
    """The last rows of a file. `ratings` are places in its blocks, and `others` in whole rows."""

    def __init__(self, ratings: Sequence[int], others: Collection[int]) -> None:
        self.ratings, self.others = ratings, others
        self.tables: list[pa.Table] = []
        self.last: tuple[Block, pa.Array | None] | None = None

    def add(self, table: pa.Table, block: Block, items: pa.Array | None) -> None:
        """`table` has the rows of the block that are `items`."""
        self.tables.append(table)
        self.last = block, items
        while sum(map(len, self.tables[1:])) >= _ROWS_COMPARED:
            del self.tables[0]

    def refuse_totals(self) -> None:
        if not self.last or not (whole := self.last[0].whole):
            return
        (block, items), columns = self.last, [self._cells(at) for at in self.ratings]
        for back in range(min(_LAST_ROWS, len(self.tables[-1])), 0, -1):
            pairs = [(cells[-back], cells[:-back]) for cells in columns if cells[-back]]
            if not pairs or not all(_is_numeral(cell.removesuffix("%")) for cell, _ in pairs):
                continue
            figures = [(cell, [each for each in above if each]) for cell, above in pairs]
            is_exact, is_large, is_mean = (
                quantifier(test(*each) for each in figures)
                for quantifier, test in ((all, _adds_up), (any, _exceeds), (any, _is_mean))
            )
            if not (is_exact or is_large or is_mean):
                continue
            places = pc.indices_nonzero(items)[-back:] if items else [len(block.table) - back]
            row = [str(cells[0].as_py() or "") for cells in whole(pa.array(places)[:1]).columns]
            title = folded(next((row[at] for at in self.others if row[at].strip()), ""))
            is_titled = (is_large and _is_total(title)) or (is_mean and _is_average(title))
            if is_titled or (is_exact and not _is_id(title)):
                raise UnreadableFileError(
                    f"the row {quoted(', '.join(row))} holds totals that would count as an item's "
                    "ratings; remove it"
                )

    def _cells(self, at: int) -> list[str]:
        cells = [cell for table in self.tables for cell in table[at][-_ROWS_COMPARED:].to_pylist()]
        return [
            "" if cell is None else str(cell).strip().replace(",", ".")
            for cell in cells[-_ROWS_COMPARED:]
        ]


def _adds_up(cell: str, above: Sequence[str]) -> bool:
    """Whether it is the sum or count of the cells above, or the only percentage among them."""
    if len(above) < _FEWEST_ROWS_UNTITLED:
        return False
    if cell.endswith("%"):
        return not any(each.endswith("%") for each in above)
    numbers, figure = _numbers(above), float(cell)
    is_sum = figure == len(above) or math.isclose(figure, sum(numbers), rel_tol=1e-3)
    return is_sum and figure > 2 * max(map(abs, numbers), default=0)


def _exceeds(cell: str, above: Sequence[str]) -> bool:
    largest = max(map(abs, _numbers(above)), default=-1)
    return bool(above) and any(abs(figure) > largest for figure in _numbers([cell]))


def _is_mean(cell: str, above: Sequence[str]) -> bool:
    numbers, decimals = _numbers(above), len(cell.partition(".")[2])
    if not (numbers and decimals and _is_numeral(cell)):
        return False
    return bool(abs(float(cell) - sum(numbers) / len(numbers)) <= 0.51 / 10**decimals)


def _numbers(cells: Sequence[str]) -> list[float]:
    return [float(cell) for cell in cells if _is_numeral(cell)]
