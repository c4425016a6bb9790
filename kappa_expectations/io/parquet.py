"""A Parquet file, or a folder of them."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyarrow.fs import LocalFileSystem

from kappa_expectations.io.reader import UnreadableFileError
from kappa_expectations.model.arrow_types import is_text
from kappa_expectations.model.layouts import require_columns
from kappa_expectations.model.wording import quoted

_CELLS_AT_A_TIME = 1 << 20
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


class Parquet:
    """Folders named like `day=2027-01-31` give their files a column of text."""

    empty_rows = 0

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        found = ds.dataset(str(self.path), format="parquet", filesystem=LocalFileSystem())
        self.files = sorted(map(Path, found.files))
        if not self.files:
            raise UnreadableFileError("it has no Parquet files")
        stored = found.schema.names
        self.names = [*stored, *(key for key in self._keys(self.files[0]) if key not in stored)]

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[pa.Table]:
        for path in self.files:
            try:
                yield from self._read_file(path, columns, repetitive)
            except (pa.ArrowException, OSError) as error:
                if path == self.path:
                    raise
                raise UnreadableFileError(f"{path.relative_to(self.path)}: {error}") from error

    def schema_in_pandas(self) -> pa.Schema:
        """pandas infers types for the columns that come from folder names."""
        return pq.ParquetDataset(str(self.path), filesystem=LocalFileSystem()).schema

    def _read_file(
        self, path: Path, columns: Sequence[str], repetitive: Collection[str]
    ) -> Iterator[pa.Table]:
        with pa.OSFile(str(path)) as handle:
            metadata = pq.read_metadata(handle)
            schema, keys = metadata.schema.to_arrow_schema(), self._keys(path)
            require_columns(columns, list({*schema.names, *keys}), quoted(path.name))
            stored = [name for name in columns if name in schema.names]
            # Asking for a dictionary where one is stored would lose the order of its categories.
            texts = [name for name in stored if is_text(schema.field(name).type)]
            file = pq.ParquetFile(
                handle,
                metadata=metadata,
                read_dictionary=[name for name in texts if name in repetitive],
                buffer_size=1 << 20,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            for batch in file.iter_batches(_CELLS_AT_A_TIME // len(columns), columns=stored):
                yield pa.table(
                    {
                        name: batch[name] if name in stored else _constant(keys[name], len(batch))
                        for name in columns
                    }
                )

    def _keys(self, file: Path) -> dict[str, str]:
        folders = (part.partition("=") for part in file.relative_to(self.path).parts[:-1])
        return {unquote(key): unquote(value) for key, equals, value in folders if equals}


def _constant(value: str, n_rows: int) -> pa.Array:
    codes = pa.array(np.zeros(n_rows, np.int32), mask=np.full(n_rows, value == _HIVE_NULL))
    return pa.DictionaryArray.from_arrays(codes, [value])
