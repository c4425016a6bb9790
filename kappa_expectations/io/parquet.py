"""A Parquet file."""

from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from kappa_expectations.io.header import Header
from kappa_expectations.io.locations import Location
from kappa_expectations.io.reader import Block, ReadOptions
from kappa_expectations.model.arrow_types import is_text

_CELLS_AT_A_TIME = 1 << 21


class Parquet:
    def __init__(self, location: Location, wanted: Collection[str], options: ReadOptions) -> None:
        self.location = location
        with location.seekable() as file:
            self.metadata = pq.read_metadata(file)
        self.schema = self.metadata.schema.to_arrow_schema()
        # As in pandas' other formats, an index comes first, and one with no name is not data.
        index = (self.schema.pandas_metadata or {}).get("index_columns", ())
        unnamed = {name for name in index if str(name).startswith("__index_level_")} - {*wanted}
        names = sorted(self.schema.names, key=lambda name: name not in index)
        self.header = Header([name for name in names if name not in unnamed])

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        # Asking for a dictionary where one is stored would lose the order of its categories.
        coded = [name for name in columns if name in repetitive and self._is_text(name)]
        may_be_blank = not all(map(self._is_filled, range(self.metadata.num_row_groups)))
        names = self.header.names if may_be_blank else list(columns)
        with self.location.seekable() as handle:
            file = pq.ParquetFile(
                handle,
                metadata=self.metadata,
                read_dictionary=coded,
                buffer_size=1 << 20,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            for batch in file.iter_batches(_CELLS_AT_A_TIME // len(names), columns=names):
                table = pa.Table.from_batches([batch])
                yield Block(table.select(columns), table.take if may_be_blank else None)

    def _is_text(self, name: str) -> bool:
        return is_text(self.schema.field(name).type)

    def _is_filled(self, number: int) -> bool:
        """Whether the statistics of a row group show a column with no blank cell."""
        group = self.metadata.row_group(number)
        columns = (group.column(at) for at in range(group.num_columns))
        return not group.num_rows or any(
            (known := column.statistics)
            and known.has_min_max
            and known.null_count == 0
            and not (isinstance(known.min_raw, bytes) and known.min_raw[:1] <= b" ")
            and not column.path_in_schema.startswith("__index_level_")
            for column in columns
        )
