"""Turn a column of any type into integer codes, with no sort and no Python loop over its rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kappa_expectations.engines.memory.cells import Cells
from kappa_expectations.engines.memory.short_text import code_short_text
from kappa_expectations.engines.memory.whole_numbers import code_whole_numbers
from kappa_expectations.model.arrays import Ints, combined_ids, example_rows, narrowest
from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.lists import LISTS, list_as_text
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.states import Coded
from kappa_expectations.model.wording import quoted

_SAMPLE = 1 << 12


class Encoded(NamedTuple):
    """Codes that may be the column's own buffer, where `first` is the code of `values[0]`."""

    codes: Ints
    values: Sequence[object]
    first: int = 0
    order: Sequence[object] | None = None

    def coded(self) -> Coded:
        codes = self.codes
        if self.first:
            wide = narrowest(len(self.values)) if self.first == -1 else np.int64
            codes = np.subtract(codes, self.first, dtype=wide, casting="unsafe")
        return Coded(codes, self.values, self.order)


class Encoder(NamedTuple):
    """Knows the column's name for messages, and how many distinct values it may hold."""

    name: str
    limit: Limit

    def __call__(self, cells: Cells) -> Encoded:
        if isinstance(cells, pa.ChunkedArray):
            return self._arrow(cells)
        if not isinstance(cells, np.ndarray):
            return self._categories(cells)
        if cells.ndim != 1:
            raise self._nested("rows of values")
        if not len(cells):
            return Encoded(np.zeros(0, np.int64), [])
        if cells.dtype.kind == "b":
            return Encoded(cells.view(np.uint8), [False, True])
        if cells.dtype.kind in "iuf" and (small := code_whole_numbers(cells, self.limit.most)):
            return Encoded(*small)
        if cells.dtype.kind in "iufU" and cells.dtype != np.longdouble:
            array = pa.array(cells)
            return self._arrow(array if isinstance(array, pa.ChunkedArray) else _chunked(array))
        if cells.dtype.kind in "Mm":
            return self._factorized(cells)
        return self._objects(np.ascontiguousarray(cells, dtype=object))

    def _categories(self, cells: Any) -> Encoded:
        codes, categories, ordered = cells.codes, cells.categories, cells.ordered
        if len(categories) > self.limit.most:
            return self(cells.to_numpy())
        values = _python_values(categories)
        return Encoded(codes, [None, *values], -1, values if ordered else None)

    def _arrow(self, cells: pa.ChunkedArray) -> Encoded:
        kind = cells.type
        if hasattr(kind, "value_field"):
            return self._by_value(np.fromiter(cells.to_pylist(), object))
        if pa.types.is_nested(kind):
            raise self._nested(f"values of type {kind}")
        if not len(cells) or pa.types.is_null(kind):
            return Encoded(np.zeros(len(cells), np.uint8), [None])
        if (pa.types.is_integer(kind) or pa.types.is_boolean(kind)) and not cells.null_count:
            numbers = cells.to_numpy()
            if kind == pa.bool_():
                return self(numbers)
            if small := code_whole_numbers(numbers, self.limit.most):
                return Encoded(*small)
        if is_text(kind) and (short := code_short_text(cells)):
            return Encoded(*short)
        if isinstance(kind, pa.BaseExtensionType):
            return self._objects(np.fromiter(cells.to_pylist(), object))
        if pa.types.is_dictionary(kind):
            if any(len(chunk.dictionary) > self.limit.most for chunk in cells.chunks):
                return self._arrow(cells.cast(kind.value_type))
            cells = _with_one_dictionary(cells)
        else:
            cells = cells.dictionary_encode()
        dictionary = cells.chunk(cells.num_chunks - 1).dictionary
        self._enforce(len(dictionary))
        values = _python_values(dictionary)
        indices = pa.chunked_array([chunk.indices for chunk in cells.chunks])
        if indices.null_count or indices.type == pa.uint64():
            indices = pc.fill_null(indices.cast(pa.int32()), -1)
        order = values if cells.type.ordered else None
        # Arrow's own `to_numpy` loads pandas, which would be a third of the command's start-up.
        whole = indices.chunk(0) if indices.num_chunks == 1 else indices.combine_chunks()
        return Encoded(np.from_dlpack(whole), [None, *values], -1, order)

    def _objects(self, cells: NDArray[Any]) -> Encoded:
        # Rows usually share a few objects, and addresses hash far faster than what they point to.
        addresses = np.frombuffer(cells, np.intp)
        sample = addresses[:: len(cells) // _SAMPLE + 1]
        if len(np.unique(sample)) * 2 > len(sample):
            return self._by_value(cells)
        shared = pa.array(addresses).dictionary_encode()
        codes = shared.indices.to_numpy()
        all_seen = int((codes == len(shared.dictionary) - 1).argmax()) + 1
        objects = cells[example_rows(codes[:all_seen], len(shared.dictionary))]
        if len(objects) <= 16:
            return Encoded(codes, list(map(list_as_text, objects)))
        distinct = self._by_value(objects)
        return distinct._replace(codes=distinct.codes[codes])

    def _by_value(self, cells: NDArray[Any]) -> Encoded:
        try:
            return self._arrow(_chunked(pa.array(cells, pa.large_string(), from_pandas=True)))
        except (ArithmeticError, TypeError, UnicodeError, pa.ArrowException):
            pass
        if any(issubclass(kind, LISTS) for kind in set(map(type, cells))):
            return self._by_value(np.fromiter(map(list_as_text, cells), object))
        try:
            by_value = self._factorized(cells)
        except TypeError:
            raise self._nested("mappings or other nested values") from None
        # Python holds True and 1 to be equal, but they are two spellings.
        is_boolean = np.isin(np.frompyfunc(type, 1, 1)(cells), np.array([bool, np.bool_], object))
        codes, rows = combined_ids([(by_value.codes + 1, len(by_value.values)), (is_boolean, 2)])
        return Encoded(codes, cells[rows].tolist())

    def _factorized(self, cells: NDArray[Any]) -> Encoded:
        import pandas as pd

        codes, values = pd.factorize(cells if cells.dtype == object else pd.Index(cells))
        self._enforce(len(values))
        return Encoded(codes, [None, *values], -1)

    def _enforce(self, n_values: int) -> None:
        self.limit.enforce(n_values, f"column {quoted(self.name)}")

    def _nested(self, what: str) -> DataError:
        return data_error(
            Reason.UNSUPPORTED_VALUES,
            f"column {quoted(self.name)} holds {what}; each cell must be one label, so give each "
            "possible label a yes-or-no column, or each rating a row",
        )


def _chunked(array: pa.Array) -> pa.ChunkedArray:
    return pa.chunked_array([array])


def _with_one_dictionary(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.num_chunks == 1:
        return cells
    if any(chunk.dictionary.null_count for chunk in cells.chunks):
        return cells.cast(cells.type.value_type).dictionary_encode()
    wide = pa.dictionary(pa.int32(), cells.type.value_type, cells.type.ordered)
    return cells.cast(wide).unify_dictionaries()


def _python_values(values: Any) -> list[object]:
    """Narrow floats keep their type, which alone knows that their 0.1 is 0.1."""
    if not isinstance(values, pa.Array):
        return list(values.to_numpy()) if values.dtype == np.float32 else values.tolist()
    if values.type == pa.float32():
        return list(values.to_numpy(zero_copy_only=False))
    return list(values.to_pylist())
