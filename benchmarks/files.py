"""Generated files of labels, for timing the command."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

_LABELS = pa.array(["positive", "negative", "neutral", "mixed", "spam"])
_ROWS_AT_A_TIME = 1_000_000


def two_raters(path: Path, n_rows: int) -> list[Path]:
    """The columns id, a and b."""
    _write(path, _generated(n_rows, ["a", "b"]))
    return [path]


def feeds(folder: Path, n_feeds: int, n_rows: int, *, text_keys: bool) -> list[Path]:
    """The same items in each file, in an order of its own, with the columns id and label."""
    names = list("abcdefgh"[:n_feeds])
    table = pa.concat_tables(_generated(n_rows, names))
    if text_keys:
        ids = pc.binary_join_element_wise("doc", table["id"].cast(pa.string()), "-")
        table = table.set_column(0, "id", ids)
    random = np.random.default_rng(1)
    for name in names:
        feed = pa.table({"id": table["id"], "label": table[name]}).combine_chunks()
        _write(folder / f"{name}.csv", iter([feed.take(random.permutation(n_rows))]))
    return [folder / f"{name}.csv" for name in names]


def _generated(n_rows: int, raters: list[str]) -> Iterator[pa.Table]:
    """Each rater copies the first four times in five."""
    random = np.random.default_rng(0)
    for start in range(0, n_rows, _ROWS_AT_A_TIME):
        ids = np.arange(start, min(start + _ROWS_AT_A_TIME, n_rows))
        guesses = random.integers(0, len(_LABELS), (len(raters), len(ids)))
        codes = np.where(random.random(guesses.shape) < 0.8, guesses[0], guesses)
        yield pa.table({"id": ids} | dict(zip(raters, map(_LABELS.take, codes), strict=True)))


def _write(path: Path, tables: Iterator[pa.Table]) -> None:
    first = next(tables)
    if path.suffix == ".csv":
        bare = arrow_csv.WriteOptions(quoting_style="none")
        writer = arrow_csv.CSVWriter(str(path), first.schema, write_options=bare)
    else:
        writer = pq.ParquetWriter(str(path), first.schema)
    with writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
