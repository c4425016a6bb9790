"""Which of two cells comes first: numbers as numbers, and times as instants.

As text, 10 would come before 9, and 09:00Z before 10:00+02:00. A time with no zone is in UTC.
"""

import datetime as dt
import math
import re
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrays import Bools, Ints, max_by
from kappa_expectations.model.arrow_types import decoded, is_text, matching
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import quoted

_DIGITS_OF_A_FLOAT = 15
_ZONED = r".*[T ][0-9][0-9:.,]* ?(Z|[+-][0-9:]+)"


def comparable(column: pa.ChunkedArray, what: str) -> pa.ChunkedArray:
    """The cells as numbers, or as times in UTC with no zone. Blanks are null.

    >>> comparable(pa.chunked_array([["10", " 9", ""]]), "column 'version'").to_pylist()
    [10, 9, None]
    """
    column, types = decoded(column), pa.types
    kind = column.type
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(pa.timestamp(getattr(kind, "unit", "s")))
    if types.is_floating(kind):
        return pc.if_else(pc.is_nan(column), None, column)
    if types.is_integer(kind) or types.is_decimal(kind):
        return column
    if types.is_boolean(kind) or types.is_duration(kind) or types.is_time64(kind):
        return column.cast(pa.int64())
    try:
        text = pc.utf8_trim_whitespace(column if is_text(kind) else column.cast(pa.string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise _unordered(what, f"values of type {kind}") from None
    text = pc.if_else(pc.equal(text, ""), None, text)
    numerals = matching(text, NUMERAL)
    if numerals.null_count == text.null_count:
        # Floats could not tell 20 digits apart, nor a time in seconds to nine decimals.
        is_long = (pc.max(pc.binary_length(numerals)).as_py() or 0) > _DIGITS_OF_A_FLOAT
        for exact in (pa.int64(), pa.decimal256(76, 30))[: 1 + is_long]:
            with suppress(pa.ArrowInvalid):
                return numerals.cast(exact)
        return numerals.cast(pa.float64())
    times = instants(text)
    if times.null_count == text.null_count:
        return times
    read = numerals if numerals.null_count < times.null_count else times
    raise _unordered(what, quoted(pc.min(text.filter(read.is_null())).as_py()))


def _unordered(what: str, held: str) -> DataError:
    return data_error(
        Reason.UNSUPPORTED_VALUES,
        f"{what} holds {held}; "
        "it must hold only numbers, or only times written like 2027-01-31 09:30",
    )


def instants(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """ISO 8601 text as times in UTC with no zone, and null where it is anything else."""
    zoned = matching(text, _ZONED)
    naive = pc.if_else(zoned.is_null(), text, None)
    parts = _parsed(zoned, "UTC"), _parsed(naive, None)
    try:
        return pc.coalesce(*parts)
    except pa.ArrowInvalid:
        # Nanoseconds do not reach the year 9999.
        return pc.coalesce(*map(_microseconds, parts))


def _parsed(text: pa.ChunkedArray, zone: str | None) -> pa.ChunkedArray:
    if text.null_count == len(text):
        return pa.chunked_array([pa.nulls(len(text), pa.timestamp("s"))])
    # Older Arrow lets a year beyond the reach of nanoseconds wrap around.
    first, last = pc.min_max(text).as_py().values()
    try:
        times = text.cast(pa.timestamp("ns" if "17" <= first <= last < "22" else "us", zone))
    except pa.ArrowInvalid:
        # pandas knows the rarer forms and can pass over a bad cell, but is slow to load and run.
        import pandas as pd

        read = pd.to_datetime(text.to_pandas(), format="ISO8601", utc=True, errors="coerce")
        times = pa.chunked_array([pa.array(read)])
    return times.cast(pa.timestamp(times.type.unit))


def last_moment(as_of: str) -> Decimal | dt.datetime:
    """The last number or time that `as_of` includes. A bare date includes its whole day.

    >>> str(last_moment("2027-01-31")), str(last_moment("2027-01-31 09:30+01:00"))
    ('2027-01-31 23:59:59.999999', '2027-01-31 08:30:00')
    """
    if re.fullmatch(NUMERAL, as_of):
        return Decimal(as_of)
    with suppress(ValueError):
        return dt.datetime.combine(dt.date.fromisoformat(as_of), dt.time.max)
    moment: dt.datetime = _microseconds(comparable(pa.chunked_array([[as_of]]), "as_of"))[0].as_py()
    return moment


def is_later(order: pa.ChunkedArray, as_of: str, name: str) -> Bools:
    """The rows that are known to be later than `as_of`."""
    values, last = comparable(order, f"order_column {quoted(name)}"), last_moment(as_of)
    if values.null_count == len(values):
        return np.zeros(len(values), bool)
    if pa.types.is_timestamp(values.type) != isinstance(last, dt.datetime):
        raise unlike_as_of(name, as_of)
    if isinstance(last, dt.datetime):
        later = pc.greater(_microseconds(values), last).fill_null(False).to_numpy()
    else:
        numbers = values.fill_null(0).to_numpy()
        bound = {"i": math.floor(last), "u": math.floor(last), "f": float(last)}.get(
            numbers.dtype.kind, last
        )
        later = (numbers > bound) & values.is_valid().to_numpy()
    return np.asarray(later, bool)


def unlike_as_of(name: str, as_of: object) -> DataError:
    held, wanted = ("times", "date") if re.fullmatch(NUMERAL, str(as_of)) else ("numbers", "number")
    return data_error(
        Reason.UNSUPPORTED_VALUES,
        f"order_column {quoted(name)} holds {held}, so as_of must be a {wanted} too",
    )


def may_be_latest(order: pa.ChunkedArray, run: Ints) -> Bools:
    """The rows that no other row of their run is known to follow. `order` is `comparable`."""
    if not len(order):
        return np.zeros(0, bool)
    rank = np.where(order.is_null().to_numpy(), 0, pc.rank(order, tiebreaker="dense").to_numpy())
    latest = max_by(run, rank, int(run.max()) + 1)
    return np.asarray((rank == 0) | (rank == latest[run]))


def _microseconds(times: pa.ChunkedArray) -> pa.ChunkedArray:
    return times.cast(pa.timestamp("us"), safe=False)
