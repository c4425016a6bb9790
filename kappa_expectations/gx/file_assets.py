"""The pandas assets and the expectation with which GX reads files as `check` does."""

import csv
import glob
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.documents import comparison, row_condition
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.file_gate import FileGate
from kappa_expectations.gx.project import ProjectError
from kappa_expectations.io import DataFile
from kappa_expectations.io.delimited import Delimited
from kappa_expectations.io.delta import Delta
from kappa_expectations.io.filters import Condition
from kappa_expectations.io.header import Header
from kappa_expectations.io.parquet import Parquet
from kappa_expectations.io.records import Records
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.layouts import Join, Wide, pair_names

_COLUMN_FIELDS = {
    *("column_A", "column_B", "column_list", "column", "key_columns", "item_columns"),
    *("rater_column", "label_column", "count_column", "segment_by", "order_column"),
    *("cluster_by", "weight_column"),
}


def add_batch(context: Any, name: str, file: DataFile, conditions: Sequence[Condition]) -> Any:
    """A new data source for the file's folder, and the batch definition of the file in it."""
    folder = _savable_path(file).absolute().parent.resolve()
    source = context.data_sources.add_pandas_filesystem(name, base_directory=folder)
    where = {"name": file.location.name, "glob_directive": glob.escape(file.location.name)}
    return _add_asset(source, where, file, conditions).add_batch_definition("whole")


def _savable_path(file: DataFile) -> Path:
    location = file.location
    if not location.local:
        what = "a URL"
    elif file.options.numbers_rows or not isinstance(file.reader, file.format):
        what = "files as --table, --raters-as-rows or --pair-by-row do"
    elif file.format is Delta:
        what = "a Delta table"
    elif not location.local.exists() or (location.local.is_dir() and file.format is not Parquet):
        what = "several files as one, other than a folder of Parquet"
    else:
        return location.local if location.url else Path(location.shown)
    raise ProjectError(f"GX's pandas data source cannot read {what}; keep to the check command")


def _add_asset(
    source: Any, where: Mapping[str, str], file: DataFile, conditions: Sequence[Condition]
) -> Any:
    reader = file.reader
    wanted = [file.spelled(name) for name in file.names if name in file.wanted]
    if isinstance(reader, Parquet):
        return source.add_parquet_asset(**where, columns=wanted)
    filtered = {
        file.spelled(each.column): "float64" if each.compares_numbers else "string"
        for each in conditions
    }
    if isinstance(reader, Records):
        return source.add_json_asset(
            **where,
            orient="records",
            lines=not reader.is_array,
            dtype=dict.fromkeys(wanted, "object") | filtered,
            convert_axes=False,
            convert_dates=False,
            precise_float=True,
            encoding="utf-8-sig" if file.options.encoding == "utf-8" else file.options.encoding,
        )
    assert isinstance(reader, Delimited | Workbook)
    with_commas = [file.spelled(name) for name in file.numeric if file.has_decimal_commas]
    options = {
        **_header(reader.header),
        "dtype": {name: "string" for name in wanted if name not in with_commas} | filtered,
        # One NA left in a column would keep pandas from reading any of its decimal commas.
        "keep_default_na": bool(with_commas),
        "na_values": "",
        **({"decimal": ","} if with_commas else {}),
    }
    if isinstance(reader, Workbook):
        return source.add_excel_asset(**where, sheet_name=reader.sheet, **options)
    return source.add_csv_asset(
        **where,
        sep=reader.dialect.separator,
        quoting=csv.QUOTE_MINIMAL if reader.dialect.has_quotes else csv.QUOTE_NONE,
        encoding=file.options.encoding,
        skipinitialspace=True,
        **options,
    )


def _header(header: Header) -> dict[str, Any]:
    rows = header.rows
    if len(rows) == 1:
        return {"skiprows": rows.start}
    return {"skiprows": rows.stop, "header": None, "names": header.names}


def saved_expectation(gate: FileGate, check: Check) -> AgreementExpectation:
    """With every column named as the file spells it."""
    file, others, layout = gate.source.file, gate.source.others, check.layout
    fields: dict[str, Any] = {
        name: file.spelled(value) if isinstance(value, str) else list(map(file.spelled, value))
        for name, value in gate.fields.items()
        if name in _COLUMN_FIELDS
    }
    raters: Mapping[str, str] = {}
    if isinstance(layout, Wide):
        raters = {name: file.spelled(name) for name in layout.raters}
    elif isinstance(layout, Join):
        named = [
            (other.spelled(feed.label), list(map(other.spelled, feed.keys)))
            for other, feed in zip(others, layout.feeds[1:], strict=True)
        ]
        if "feeds" in gate.fields:
            fields["feeds"] = [
                {**feed, "column": label, "key_columns": keys}
                for feed, (label, keys) in zip(gate.fields["feeds"], named, strict=True)
            ]
            raters = {layout.raters[0]: file.location.name}
        else:
            [(fields["other_column"], fields["other_key_columns"])] = named
            respelled = pair_names(fields["column"], fields["other_column"])
            raters = dict(zip(layout.raters, respelled, strict=True))
    changes: dict[str, Any] = {**fields, **_rows_kept(file, gate.source.keep.conditions)}
    if reference := check.method.reference:
        changes["reference"] = raters.get(reference, reference)
    if renames := check.policy.renames:
        changes["label_map"] = [
            [raters.get(rater, rater), old, new] if rater else [old, new]
            for rater, old, new in renames
        ]
    return gate.expectation(**changes)


def _rows_kept(file: DataFile, conditions: Sequence[Condition]) -> dict[str, Any]:
    """pandas keeps a row of bare separators, so where there are any a filled cell is asked for."""
    tests = [
        comparison(file.spelled(each.column), each.operator, _values(file, each))
        for each in conditions
    ]
    if not file.n_blank_rows:
        return row_condition([tests])
    named = dict.fromkeys(name for name in file.reader.header.names if name.strip())
    return row_condition([[*tests, _is_filled(name)] for name in named])


def _is_filled(name: str) -> dict[str, Any]:
    return {"column": {"name": name}, "is_null": False, "type": "nullity"}


def _values(file: DataFile, condition: Condition) -> list[object]:
    kind, name = pa.string(), file.spelled(condition.column)
    if isinstance(file.reader, Parquet):
        # pandas infers types for the columns that come from folder names.
        kind = pq.ParquetDataset(file.location.path).schema.field(name).type
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    kind = pa.float64() if condition.compares_numbers else kind
    values = pa.array(condition.values).cast(kind).to_pylist()
    return [value if isinstance(value, int | float) else str(value) for value in values]
