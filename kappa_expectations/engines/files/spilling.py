"""Sort large feeds into buckets on disk by their keys, to be counted a few buckets at a time."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.files.tables import concatenated, regrouped, whole_if_small
from kappa_expectations.engines.memory.cells import as_arrow, cells_of
from kappa_expectations.io.reader import map_ahead
from kappa_expectations.model.arrays import Ints
from kappa_expectations.model.keys import as_keys

# Up to this many rows of each file are simply held, as an expectation holds them.
MOST_ROWS_HELD = 500_000
_BUCKETS = 256
_ROWS_IN_A_RUN = 400_000
# Few enough that their keys' hash table stays in the processor's cache.
_ROWS_AT_A_TIME = 125_000
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

# Letter case, zeros and dots do not count, so 7.0 meets 7, and so do keys that nearly match.
_BYTE_HASHES = np.random.default_rng(0).integers(0, _BUCKETS, 256, np.uint8)
_BYTE_HASHES[[ord("0"), ord(".")]] = 0
_BYTE_HASHES[ord("A") : ord("Z") + 1] = _BYTE_HASHES[ord("a") : ord("z") + 1]

T = TypeVar("T")


def keyed_parts(
    feeds: Sequence[Iterator[pa.Table]],
    keys: Sequence[Sequence[str]],
    work: Callable[[Sequence[pa.Table]], T],
) -> Iterator[T]:
    """Works on a table from each feed at a time. All the rows of a key come together."""
    wholes, feeds = zip(*(whole_if_small(feed, MOST_ROWS_HELD) for feed in feeds), strict=True)
    if all(whole is not None for whole in wholes):
        yield work(wholes)
        return
    firsts = [next(feed) for feed in feeds]
    whole_numbers = [
        all(_holds_int64(first[name].type) for first, name in zip(firsts, names, strict=True))
        for names in zip(*keys, strict=True)
    ]
    with tempfile.TemporaryDirectory(prefix="kappa-", ignore_cleanup_errors=True) as folder:
        spills = [
            _Spill(Path(folder, str(at)), dict(zip(keys[at], whole_numbers, strict=True)))
            for at in range(len(feeds))
        ]
        for spill, first, feed in zip(spills, firsts, feeds, strict=True):
            spill.write(chain([first], feed))
        n_rows = sum(sum(spill.sizes) for spill in spills)
        step = max(1, _BUCKETS * _ROWS_AT_A_TIME // max(n_rows, 1))
        yield from map_ahead(
            lambda start: work(
                [spill.read(start, min(start + step, _BUCKETS)) for spill in spills]
            ),
            range(0, _BUCKETS, step),
        )


class _Spill:
    """A feed as runs of rows. Each run is a file with a batch for each bucket."""

    def __init__(self, stem: Path, is_whole_number: dict[str, bool]) -> None:
        self.stem, self.is_whole_number = stem, is_whole_number
        self.sizes: list[int] = []

    def write(self, tables: Iterable[pa.Table]) -> None:
        self.sizes = list(map_ahead(self._write_run, enumerate(regrouped(tables, _ROWS_IN_A_RUN))))

    def read(self, first: int, end: int) -> pa.Table:
        pieces = []
        for run in range(len(self.sizes)):
            with pa.OSFile(f"{self.stem}-{run}") as file:
                buckets = map(pa.ipc.open_file(file).get_batch, range(first, end))
                pieces.append(pa.Table.from_batches(buckets).combine_chunks())
        return _without_large_dictionaries(concatenated(pieces))

    def _write_run(self, numbered: tuple[int, pa.Table]) -> int:
        run, table = numbered
        bucket = np.zeros(len(table), np.uint8)
        for name, is_whole_number in self.is_whole_number.items():
            kind = pa.int64() if is_whole_number else pa.large_string()
            key = as_keys(name, as_arrow(name, cells_of(table[name]))).cast(kind).combine_chunks()
            table = table.set_column(table.column_names.index(name), name, key)
            bucket += _number_hashes(key) if is_whole_number else _text_hashes(key)
        table = table.take(np.argsort(bucket, kind="stable"))
        columns = [column.combine_chunks() for column in table.columns]
        rows = pa.record_batch(columns, schema=table.schema)
        starts = [0, *np.bincount(bucket, minlength=_BUCKETS).cumsum().tolist()]
        with (
            pa.OSFile(f"{self.stem}-{run}", "wb") as file,
            pa.ipc.new_file(file, table.schema) as writer,
        ):
            for start, end in pairwise(starts):
                writer.write_batch(rows[start:end])
        return len(rows)


def _without_large_dictionaries(table: pa.Table) -> pa.Table:
    """Each piece brings its whole run's dictionary, which may far outweigh its few rows."""
    for at, column in enumerate(table.columns):
        is_coded = pa.types.is_dictionary(column.type) and not column.type.ordered
        if is_coded and sum(len(chunk.dictionary) for chunk in column.chunks) > len(table):
            table = table.set_column(
                at, table.column_names[at], column.cast(column.type.value_type)
            )
    return table


def _holds_int64(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) and kind != pa.uint64())


def _number_hashes(keys: pa.Array) -> Ints:
    mixed = keys.fill_null(0).to_numpy().view(np.uint64) * _GOLDEN_RATIO
    return np.asarray(mixed >> np.uint64(56), np.uint8)


def _text_hashes(keys: pa.Array) -> Ints:
    """The sum of a random number for each byte. Arrow has no hash function of its own."""
    _, offsets, data = keys.buffers()
    if not len(keys) or data is None:
        return np.zeros(len(keys), np.uint8)
    starts = np.frombuffer(offsets, np.int64, len(keys) + 1, keys.offset * 8)
    # A last zero gives a null at the end somewhere to start. Any bucket will do for nulls.
    hashes = (data[: int(starts[-1])].to_pybytes() + b"0").translate(_BYTE_HASHES.tobytes())
    return np.add.reduceat(np.frombuffer(hashes, np.uint8), starts[:-1], dtype=np.uint8)
