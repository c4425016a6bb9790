"""The values of --label-map and --label-map-for: renames, or files of them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.io import DataFile, ReadOptions
from kappa_expectations.model.values import plain
from kappa_expectations.model.wording import listed, quoted

_COLUMNS = ("rater", "old", "new")


def label_map(
    for_all: Sequence[str], for_one: Sequence[tuple[str, str]], encoding: str
) -> list[list[Any]]:
    """As the option takes it: [old, new] or [rater, old, new] for each rename."""
    renames = []
    for rater, text in [*((None, text) for text in for_all), *for_one]:
        rows = _in_file(text, encoding) if _is_a_file(text) else [[None, *text.rsplit("=", 1)]]
        for owner, *rename in rows:
            if owner is None or rater in (None, owner):
                renames.append([*filter(None, [rater or owner]), *rename])
    return renames


def label_map_files(flags: Mapping[str, Any]) -> list[str]:
    given = [*flags["label_map"], *(text for _, text in flags["label_map_for"])]
    return list(filter(_is_a_file, given))


def _is_a_file(text: str) -> bool:
    return "=" not in text or os.path.isfile(text)  # noqa: PTH113 (Path's raises for a long label)


def _in_file(path: str, encoding: str) -> list[list[Any]]:
    if "://" not in path and not os.path.exists(path):  # noqa: PTH110
        raise CouldNotRun(f"the label map {quoted(path)} is not OLD=NEW, nor a file")
    file = DataFile(path, _COLUMNS, ReadOptions(encoding))
    if not {"old", "new"} <= set(file.names):
        raise CouldNotRun(
            f"the label map {file.location} needs the columns old and new, and may have rater; "
            f"it has {listed(file.names)}"
        )
    tables = file.tables([name for name in _COLUMNS if name in file.names], ())
    rows = [row for table in tables for row in table.to_pylist()]
    if not rows:
        raise CouldNotRun(f"the label map {file.location} has no rows")
    return [[plain(row.get(name)) for name in _COLUMNS] for row in rows]
