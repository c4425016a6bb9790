"""Series in a folder or an object store: SERIES/MONTH/DATE_TIME_RULE_RANDOM.json.

A run only ever adds a file of its own, so nothing is locked. Names give the order, and months keep
a listing short, so a gate reads the same few files however many there are.
"""

import re
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from os import PathLike, fspath

import pyarrow as pa
from pyarrow import fs

from kappa_expectations.io.locations import Location, UnreadableFileError, shown
from kappa_expectations.model.atomic import write_atomically
from kappa_expectations.series.identity import Identity, digest, slug
from kappa_expectations.series.run import Run, StoreError

_RECORD = re.compile(r"\d{4}-[-\dT.]+_\d{8}T\d+_[0-9a-f]*_.*\.json")
_MONTH = re.compile(r"\d{4}-\d\d")
_AT_ONCE = 16


class Folder:
    def __init__(self, where: str | PathLike[str]) -> None:
        self._where = fspath(where)
        self.skipped: list[str] = []

    def add(self, run: Run) -> None:
        name = f"{_in_name(run.position)}_{run.time:%Y%m%dT%H%M%S%f}_{run.identity.rule}"
        with self._reaching("written"):
            month = self._folder_of(run.identity.series) / run.position[:7]
            file = month / f"{name}_{uuid.uuid4().hex[:8]}.json"
            if file.local:
                file.local.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file.local, run.record())
                return
            # An object appears whole or not at all.
            with file.filesystem.open_output_stream(file.path) as stream:
                stream.write(run.record().encode())

    def latest_first(self, identity: Identity) -> Iterator[Run]:
        with self._reaching("read"):
            folder = self._folder_of(identity.series)
            for month in _names_in(folder, _MONTH):
                if month <= (identity.date or month):
                    yield from self._runs_in(folder / month, retries=bool(identity.inferred))

    def runs(self, series: str | None = None) -> list[Run]:
        """Every run of a series if it is there, and else of all."""
        with self._reaching("read"):
            root = self._root
            # A mistyped folder is an error, and not a history in which nothing has happened.
            listed = root.filesystem.get_file_info(fs.FileSelector(root.path))
            folders = [root / each.base_name for each in listed if not each.is_file]
            own = [each for each in folders if series and each.path == self._folder_of(series).path]
            return [
                run
                for folder in own or folders
                for month in _names_in(folder, _MONTH)
                for run in self._runs_in(folder / month, retries=True)
            ]

    def namesakes(self, series: str) -> list[str]:
        """For a derived name that has no run yet, those that differ from it only in the digest."""
        alike = re.compile(re.escape(series.rpartition("-")[0]) + "-[0-9a-f]+")
        with self._reaching("read"):
            names = _names_in(self._root, alike)
        return [] if series in names else names

    @cached_property
    def _root(self) -> Location:
        return Location.of(self._where)

    def _folder_of(self, series: str) -> Location:
        is_plain = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", series)
        return self._root / (series if is_plain else f"{slug(series)}.{digest(series)}")

    def _runs_in(self, month: Location, *, retries: bool) -> Iterator[Run]:
        """Without `retries`, only each gate's latest whole record of a batch is read."""
        attempts: dict[object, list[Location]] = {}
        for name in _names_in(month, _RECORD):
            position, _, rule, _ = name.split("_", 3)
            attempts.setdefault(name if retries else (position, rule), []).append(month / name)
        files = list(attempts.values())
        for start in range(0, len(files), 2 * _AT_ONCE):
            with ThreadPoolExecutor(1 if month.local else _AT_ONCE) as pool:
                runs = list(pool.map(self._first_whole, files[start : start + 2 * _AT_ONCE]))
            yield from filter(None, runs)

    def _first_whole(self, files: Sequence[Location]) -> Run | None:
        for file in files:
            try:
                with file.stream() as stream:
                    return Run.parse(stream.read())
            except ValueError:
                self.skipped.append(str(file))
            except FileNotFoundError:
                continue  # Pruned since it was listed.
        return None

    @contextmanager
    def _reaching(self, done: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException, UnreadableFileError, StoreError) as error:
            where = shown(self._where)
            raise StoreError(f"the history {where} could not be {done}: {error}") from None


def _names_in(folder: Location, pattern: re.Pattern[str]) -> list[str]:
    """Latest first. A record that is still being written has a name that begins with a dot."""
    listed = folder.filesystem.get_file_info(fs.FileSelector(folder.path, allow_not_found=True))
    names = (each.base_name for each in listed if pattern.fullmatch(each.base_name))
    return sorted(names, key=lambda name: name.split("_"), reverse=True)


def _in_name(position: str) -> str:
    """Windows allows no colon."""
    return position.replace(":", "")
