"""Numbers as spreadsheets write them in much of the world, with decimal commas."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.model.wording import quoted

_WITH_COMMA = r"^\s*([+-]?[0-9]*),([0-9]+(?:[eE][+-]?[0-9]+)?)\s*$"
_MAYBE_THOUSANDS = r"^\s*[+-]?[1-9][0-9]{0,2}[%s][0-9]{3}\s*$"


@dataclass
class DecimalCommas:
    """Reads 12,5 as 12.5. `1,234` is read so only where another of the file's numbers proves it."""

    declared: bool
    found: bool = False
    _proven: bool = False
    _doubtful_comma: str | None = None
    _doubtful_point: str | None = None

    def with_points(self, column: pa.ChunkedArray) -> pa.Array:
        cells = column.combine_chunks()
        if pa.types.is_dictionary(cells.type):
            return pa.DictionaryArray.from_arrays(cells.indices, self._converted(cells.dictionary))
        return self._converted(cells)

    def refuse_doubt(self) -> None:
        doubtful = self._doubtful_point if self._proven else self._doubtful_comma
        if doubtful and not self.declared:
            raise UnreadableFileError(
                f"the score {quoted(doubtful)} may have a decimal mark or a thousands separator; "
                "remove any thousands separators, and give --decimal-comma if commas mark decimals"
            )

    def _converted(self, text: pa.Array) -> pa.Array:
        data = text.buffers()[2]
        if not self.found and (data is None or b"," not in data.to_pybytes()):
            return text
        with_comma = _matching(text, _WITH_COMMA)
        doubtful = _matching(with_comma, _MAYBE_THOUSANDS % ",")
        self.found |= len(with_comma) > 0
        self._proven |= len(with_comma) > len(doubtful)
        self._doubtful_comma = self._doubtful_comma or _first(doubtful)
        points = _matching(text, _MAYBE_THOUSANDS % ".")
        self._doubtful_point = self._doubtful_point or _first(points)
        return pc.replace_substring_regex(text, _WITH_COMMA, r"\1.\2")


def _matching(text: pa.Array, pattern: str) -> pa.Array:
    return text.filter(pc.match_substring_regex(text, pattern))


def _first(text: pa.Array) -> str | None:
    return str(text[0].as_py()) if len(text) else None
