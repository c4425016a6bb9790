"""The files that a folder, a glob or a zip archive stands for."""

import re
import zipfile
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import BinaryIO, cast
from urllib.parse import unquote

from pyarrow.fs import FileSelector, FileType

from kappa_expectations.io.locations import Location, UnreadableFileError

_WILDCARD = re.compile(r"[*?[]")
# These tables keep files whose rows are deleted, and only their logs say which.
_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi"}
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Member(Location):
    """A file in the archive at `path`."""

    member: str = ""

    def seekable(self) -> BinaryIO:
        try:
            return cast(BinaryIO, zipfile.ZipFile(super().seekable()).open(self.member))
        except (RuntimeError, NotImplementedError) as error:
            raise UnreadableFileError(f"unzip it first ({error})") from error


def parts_of(location: Location) -> list[Location]:
    """In order of name. Files and folders whose names begin with . or _ are not parts."""
    kind = kind_of(location)
    if kind == FileType.Directory:
        parts = _matching(location, ["**"])
    elif kind == FileType.NotFound and _WILDCARD.search(location.path):
        parts = _matching(*_split_glob(location))
    elif kind == FileType.NotFound:
        raise UnreadableFileError("No such file or directory")
    elif kind != FileType.File:
        raise UnreadableFileError("it is a pipe or a device, and is read more than once; save it")
    else:
        parts = _members(location) if location.suffix == ".zip" else [location]
    if not parts:
        raise UnreadableFileError("it has no files")
    return parts


def kind_of(location: Location) -> FileType:
    return location.filesystem.get_file_info(location.path).type


def is_delta_table(location: Location) -> bool:
    return all(kind_of(each) == FileType.Directory for each in (location, location / "_delta_log"))


def folder_keys(part: Location, whole: Location) -> dict[str, str | None]:
    """The columns that folders such as `day=2027-01-31` give to a part."""
    root = whole if part.path.startswith(whole.path) else _split_glob(whole)[0]
    folders = part.path.removeprefix(root.path).split("/")[:-1]
    pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
    return {key: None if value == _HIVE_NULL else value for key, value in pairs}


def _split_glob(glob: Location) -> tuple[Location, list[str]]:
    """The deepest folder that exists under its very name, and the patterns below it."""
    patterns: list[str] = []
    while _WILDCARD.search(glob.path) and kind_of(glob) != FileType.Directory:
        folder, _, pattern = glob.path.rpartition("/")
        patterns.insert(0, pattern)
        glob = replace(glob, path=folder, shown=glob.shown.rpartition("/")[0] or ".")
    return glob, patterns


def _matching(folder: Location, patterns: list[str]) -> list[Location]:
    deep = len(patterns) > 1 or "**" in patterns
    found = folder.filesystem.get_file_info(FileSelector(folder.path, recursive=deep))
    names = (
        PurePosixPath(each.path).relative_to(folder.path)
        for each in found
        if each.type != FileType.Directory
    )
    chosen = sorted(name for name in names if _is_part(name) and _fits(name.parts, patterns))
    _refuse_logged(folder, {PurePosixPath(folder.path, name).parent for name in chosen})
    return [folder / name.as_posix() for name in chosen]


def _fits(names: tuple[str, ...], patterns: list[str]) -> bool:
    if not names or not patterns:
        return not names and not patterns
    if patterns[0] == "**":
        return any(_fits(names[at:], patterns[1:]) for at in range(len(names) + 1))
    return fnmatchcase(names[0], patterns[0]) and _fits(names[1:], patterns[1:])


def _is_part(name: PurePosixPath) -> bool:
    return not any(each.startswith((".", "_")) and "=" not in each for each in name.parts)


def _refuse_logged(root: Location, folders: set[PurePosixPath]) -> None:
    tables = {next(up for up in (each, *each.parents) if "=" not in up.name) for each in folders}
    for table in sorted(tables):
        for log, kind in _LOGS.items():
            if kind_of(replace(root, path=str(table / log))) == FileType.Directory:
                remedy = "give its folder, with --where" if kind == "Delta" else "export it"
                raise UnreadableFileError(
                    f"{table.name} is a {kind} table, whose files may hold deleted rows; {remedy}"
                )


def _members(archive: Location) -> list[Location]:
    with archive.seekable() as file:
        names = sorted(name for name in zipfile.ZipFile(file).namelist() if not name.endswith("/"))
    return [
        Member(archive.filesystem, archive.path, f"{archive}/{name}", member=name)
        for name in names
        if _is_part(PurePosixPath(name))
    ]
