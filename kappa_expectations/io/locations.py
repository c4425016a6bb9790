"""Where a file or folder is: on this machine, or at any URL that pyarrow.fs knows."""

import codecs
import io
import re
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

_url = re.compile(
    r"(?P<scheme>[A-Za-z][\w+.-]+://)(?:(?P<user>[^/@:]*):(?!\d+/)(?P<secret>[^?]*?)@)?"
    r"(?P<path>[^?]*)(?P<options>\?.*)?",
    re.DOTALL,
).fullmatch
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_BYTES_IN_A_REQUEST = 1 << 23


class UnreadableFileError(Exception):
    """A file that cannot be read in full, or not in only one way."""


def shown(where: str | Path) -> str:
    """A path or URL without the parts that may hold credentials.

    >>> shown("s3://key:se/cret@bucket/a.csv?region=eu-west-1")
    's3://bucket/a.csv'
    """
    return url["scheme"] + url["path"] if (url := _url(str(where))) else str(where)


@dataclass(frozen=True)
class Location:
    """`path` is what `filesystem` takes. `str()` gives the name for messages and results.

    `url` is the one that the filesystem was made from, and may hold credentials.
    """

    filesystem: fs.FileSystem = field(repr=False)
    path: str
    shown: str
    url: str | None = field(default=None, repr=False)

    @classmethod
    def of(cls, where: "str | Path | Location") -> "Location":
        if isinstance(where, Location):
            return where
        if not (url := _url(str(where))):
            return cls(fs.LocalFileSystem(), Path(where).resolve().as_posix(), str(where))
        login = f"{url['user']}:{quote(url['secret'], safe='%')}@" if url["secret"] else ""
        uri = url["scheme"] + login + quote(url["path"], safe="/%:@") + (url["options"] or "")
        try:
            filesystem, path = fs.FileSystem.from_uri(uri)
        except (pa.ArrowException, OSError) as error:
            cause = str(error).replace(uri, shown(where))
            raise UnreadableFileError(f"{shown(where)} cannot be opened: {cause}") from None
        return cls(filesystem, path, shown(where), uri)

    def __str__(self) -> str:
        return self.shown

    def __truediv__(self, name: str) -> "Location":
        path, label = (f"{each.rstrip('/')}/{name}" for each in (self.path, self.shown))
        return replace(self, path=path, shown=label)

    @property
    def name(self) -> str:
        """As it was given, since a link's target may have another suffix."""
        given = PurePosixPath(self.shown.replace("\\", "/")).name
        return PurePosixPath(self.path).name if given in ("", "..") else given

    @property
    def suffix(self) -> str:
        """In lower case, and from before any suffix of compression."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in _CODECS else name).suffix

    @property
    def stem(self) -> str:
        """Without the suffixes of its format and compression."""
        return self.name[: self.name.lower().rfind(self.suffix)] if self.suffix else self.name

    @property
    def local(self) -> Path | None:
        return Path(self.path) if isinstance(self.filesystem, fs.LocalFileSystem) else None

    def seekable(self) -> BinaryIO:
        """The bytes as they are stored."""
        return self.filesystem.open_input_file(self.path)  # type: ignore[no-any-return]

    def stream(self) -> BinaryIO:
        """The bytes, decompressed."""
        codec = _CODECS.get(PurePosixPath(self.name.lower()).suffix)
        ahead = io.DEFAULT_BUFFER_SIZE if self.local else _BYTES_IN_A_REQUEST
        return io.BufferedReader(pa.input_stream(self.seekable(), codec), ahead)

    def text(self, encoding: str = "utf-8") -> TextIO:
        """Without a byte-order mark, and with line ends as they are."""
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        return io.TextIOWrapper(self.stream(), encoding, newline="")
