"""Where a wanted column is missing, the flag that the file's shape calls for."""

from collections.abc import Collection

from kappa_expectations.io.reader import Reader
from kappa_expectations.io.workbook import Workbook
from kappa_expectations.model.names import folded


def way_in(reader: Reader, missing: Collection[str]) -> str | None:
    header, sought = reader.header, set(map(folded, missing))
    if isinstance(reader, Workbook) and sought <= set(map(folded, reader.sheet_names)):
        return "for a sheet per rater, give --sheet for each, with --key and one --column"
    if header.is_confusion_table:
        return "for a confusion table, give --table"
    if any(sought <= {folded(row[at]) for row in header.top if row[at:]} for at in range(6)):
        return "for a row per rater, as in a form's export, give --raters-as-rows"
    first = next(filter(any, header.top), ())
    is_item = first and all(header.is_like_data(first, at) for at in range(len(header.names))[-2:])
    if header.rows and (is_item or all(map(str.isdigit, sought))):
        return "for a file with no header, give --header none and number the columns from 1"
    return None
