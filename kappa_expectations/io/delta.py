"""A Delta table, through its log."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import parse_qsl, unquote, urlsplit

import pyarrow as pa

from kappa_expectations.io.header import Header
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.reader import Block, ReadOptions


class Delta:
    """Its rows come in no fixed order."""

    def __init__(self, location: Location, wanted: Collection[str], options: ReadOptions) -> None:
        try:
            from deltalake import DeltaTable, QueryBuilder
        except ImportError:
            raise UnreadableFileError(
                "it is a Delta table, whose log says which rows it has; "
                "install kappa-expectations[delta] to read it"
            ) from None
        with _explaining():
            where = str(location.local or location)
            table = DeltaTable(where, storage_options=_storage_options(location.url or ""))
            self.header = Header([field.name for field in table.schema().fields])
            self._queries = QueryBuilder().register("feed", table)

    def read(self, columns: Sequence[str], repetitive: Collection[str]) -> Iterator[Block]:
        names = ", ".join('"{}"'.format(name.replace('"', '""')) for name in columns)
        with _explaining():
            for batch in self._queries.execute(f"SELECT {names} FROM feed"):
                table = pa.table(batch)
                kinds = (pa.string() if k == pa.string_view() else k for k in table.schema.types)
                yield Block(table.cast(pa.schema(zip(table.column_names, kinds, strict=True))))


def _storage_options(url: str) -> dict[str, str]:
    """What an S3 URL tells Arrow, in deltalake's words. Both also read the environment."""
    parts = urlsplit(url)
    given = dict(parse_qsl(parts.query))
    if (endpoint := given.get("endpoint_override")) and "://" not in endpoint:
        endpoint = f"{given.get('scheme', 'https')}://{endpoint}"
    options = {
        "aws_region": given.get("region"),
        "aws_endpoint_url": endpoint,
        "aws_allow_http": "true" if str(endpoint).startswith("http:") else None,
        "aws_access_key_id": unquote(parts.username or ""),
        "aws_secret_access_key": unquote(parts.password or ""),
    }
    return {name: value for name, value in options.items() if value and parts.scheme == "s3"}


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # deltalake raises bare Exceptions too.
        raise UnreadableFileError(str(error).partition("\n")[0]) from error
