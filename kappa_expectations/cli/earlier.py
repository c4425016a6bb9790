"""The files of earlier dates that lie beside those that `check` is given."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import PurePath, PurePosixPath
from typing import Any

from pyarrow import fs

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.gates import suite_of
from kappa_expectations.cli.reading import inputs_of
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.following import MOST_MEASURED, Judge
from kappa_expectations.gate.outcome import Outcome, evaluate
from kappa_expectations.io import Location, UnreadableFileError
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import State
from kappa_expectations.series.dates import as_pattern, periods_in
from kappa_expectations.series.identity import selection_on
from kappa_expectations.series.past import Past


class EarlierFiles:
    """Nothing is listed or read until a gate asks, and then once for all the gates."""

    def __init__(self, files: Sequence[Location], flags: Mapping[str, Any]) -> None:
        self._files, self._flags = files, flags
        self._dated = next((file for file in files if periods_in(_path(file))), None)
        self._own = _path(self._dated) if self._dated else ""
        self._judges: dict[str, dict[str | None, Judge]] = {}

    def batches(
        self, part: str | None, date: str, leave_out: Collection[str]
    ) -> Iterator[tuple[str, Judge]]:
        """Of one gate, whose own batch has the `date`: that may not be the one in the name."""
        paths = {selection_on(date, self._own, then): then for then in self._paths}
        for at in sorted(at for at in paths if at < date and at not in leave_out)[-MOST_MEASURED:]:
            if (then := paths[at]) not in self._judges:
                self._judges[then] = self._counted(then)
            if judge := self._judges[then].get(part):
                yield at, judge

    @cached_property
    def _paths(self) -> list[str]:
        """Of the first file that has a date, on other dates. The other files move with it."""
        if self._dated is None:
            return []
        try:
            return sorted(filter(periods_in, _matching(self._dated.filesystem, self._own)))
        except OSError as error:
            note(f"Warning: the files beside {self._dated} could not be listed: {error}")
            return []

    def _counted(self, then: str) -> dict[str | None, Judge]:
        """Under today's flags, with the dates in them moved back."""
        move = partial(selection_on, own=self._own, other=then)
        flags = {**self._flags, **{name: move(self._flags[name]) for name in ("where", "as_of")}}
        try:
            files = [Location.of(move(file.url or file.shown)) for file in self._files]
            suite = suite_of(*inputs_of(files, flags))
            states = zip(suite.gates, suite.counts(), strict=True)
            return {gate.part: partial(_judged, gate.check, state) for gate, state in states}
        # A batch that cannot be read is no baseline, and no reason to stop today's.
        except (UnreadableFileError, CouldNotRun, ValueError) as error:
            note(f"Warning: the batch of {max(periods_in(then))} could not be measured: {error}")
            return {}


def _judged(check: Check, state: State | DataError, past: Past | None) -> Outcome:
    return evaluate(check, state, history=past)


def _path(file: Location) -> str:
    """As it was typed: a link's target, or the working directory, may have another date."""
    return file.path if file.url else PurePath(file.shown).as_posix()


def _matching(filesystem: fs.FileSystem, path: str) -> Iterator[str]:
    """The paths that differ only in their dates. Only folders that lead to them are listed."""
    found = [PurePosixPath()]
    patterns = PurePosixPath(as_pattern(path)).parts
    for name, pattern in zip(PurePosixPath(path).parts, patterns, strict=True):
        if name == pattern:
            found = [folder / name for folder in found]
            continue
        selectors = (fs.FileSelector(str(folder), allow_not_found=True) for folder in found)
        listed = (each for selector in selectors for each in filesystem.get_file_info(selector))
        found = [
            PurePosixPath(each.path) for each in listed if fnmatchcase(each.base_name, pattern)
        ]
    return map(str, found)
