"""Tell what form an input has, and open it."""

from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.delta import Delta
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.io.parquet import Parquet
from kappa_expectations.io.parts import Member, is_delta_table, parts_of
from kappa_expectations.io.records import Records
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.wording import listed

Format = type[Delimited | Records | Workbook | Parquet | Delta]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys([".csv", ".tsv", ".txt"], Delimited),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], Records),
    **dict.fromkeys([".xlsx", ".xlsm"], Workbook),
    **dict.fromkeys([".parquet", ".parq", ".pq"], Parquet),
}


def form_of(location: Location) -> tuple[Format, list[Location]]:
    """The format of an input, and its parts."""
    if is_delta_table(location):
        return Delta, [location]
    parts = parts_of(location)
    if len(parts) > 1 and isinstance(parts[0], Member):
        raise UnreadableFileError(
            f"it holds several files, {listed([part.name for part in parts])}; unzip it, and give "
            "the folder if they are parts of one table"
        )
    # Hive gives the Parquet files in a folder no suffix.
    unnamed = None if parts == [location] or isinstance(parts[0], Member) else Parquet
    examples = {_FORMATS.get(part.suffix, unnamed): part.name for part in parts}
    if len(examples) > 1:
        raise UnreadableFileError(
            f"its files are of different formats, as {listed(list(examples.values()))} are; "
            "choose among them with a glob such as 'folder/*.csv'"
        )
    [kind] = examples
    if kind is None:
        raise UnreadableFileError(
            "its name must end in .csv, .tsv, .json or .jsonl (each may add .gz), .parquet, "
            ".xlsx or .zip"
        )
    return kind, parts
