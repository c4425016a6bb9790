"""What one cell means, whichever engine or type it came from."""

import datetime as dt
import math
import re
import sys
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from enum import Enum
from importlib import import_module
from typing import TypeAlias
from uuid import UUID

import numpy as np

from kappa_expectations.model.reasons import Problem, Reason

Label: TypeAlias = str | int | float | bool
Meaning: TypeAlias = str | int | Decimal
# The type is part of a spelling because Python holds True and 1 to be equal.
Spelling: TypeAlias = tuple[type, Label]

NUMERAL = r"[+-]?(?:[0-9]{1,100}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?"
_is_numeral = re.compile(NUMERAL).fullmatch
_OTHER_WIDTH = re.compile(r"[\uff01-\uffee]+")
_BOOLEANS = {"true": 1, "false": 0}
# Squares of distances between scores are squared again for the standard error.
LARGEST_NUMBER = 1e60


class UnsupportedValueError(ValueError):
    """A cell that cannot be a label: a list, an infinity, bytes that are not text."""


def plain(value: object) -> Label | None:
    """
    A cell as text, a number or a boolean, or None where it is empty.

    >>> plain(" buy "), plain(2.0), plain(Decimal("1.50")), plain(float("nan")), plain("")
    ('buy', 2, 1.5, None, None)
    """
    if type(value) is str:
        return (value if value.isascii() else _normalised(value)).strip() or None
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, str):
        return plain(str.__str__(value))
    if isinstance(value, int):
        return value
    # Only a program that has loaded pandas can hold its values, and loading it takes long.
    pd = import_module("pandas") if "pandas" in sys.modules else None
    if value is None or (pd and (value is pd.NA or value is pd.NaT)):
        return None
    if isinstance(value, float | Decimal | np.floating):
        return _plain_number(value)
    if isinstance(value, np.datetime64):
        import pandas

        return plain(pandas.Timestamp(value))
    if isinstance(value, np.integer | np.bool_):
        return plain(value.item())
    if isinstance(value, dt.date | dt.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, UUID | dt.timedelta) or (
        pd and isinstance(value, pd.Interval | pd.Period)
    ):
        return str(value)
    if isinstance(value, bytes | bytearray | memoryview):
        try:
            return plain(str(value, "utf-8"))
        except UnicodeDecodeError:
            pass
    raise UnsupportedValueError(value)


def spelling(label: Label) -> Spelling:
    return type(label), label


def meaning(label: Label) -> Meaning:
    """
    What remains of a label without its letters' case and width, or its way of writing a number.

    >>> meaning("BUY") == meaning("buy"), meaning("1.0") == meaning(True) == meaning(1)
    (True, True)
    """
    if isinstance(label, str):
        if not label.isascii():
            label = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), label)
        if _is_numeral(label):
            return Decimal(label)
        folded = label.casefold()
        return _BOOLEANS.get(folded, folded)
    return Decimal(repr(label)) if isinstance(label, float) else int(label)


def in_display_order(labels: Collection[Label | None]) -> list[Label | None]:
    """Numbers by value, then words, then null. For showing labels, never for weighting words."""
    numbers: list[Label] = [
        label for label in labels if label is not None and not isinstance(label, str)
    ]
    texts = sorted(label for label in labels if isinstance(label, str))
    words = [text for text in texts if not _is_numeral(text)]
    if len(words) < len(texts):
        numbers += [text for text in texts if _is_numeral(text)]
    return [*sorted(numbers, key=meaning), *words, *([None] if None in labels else [])]


def unusable_score(place: str, score: float) -> Problem:
    return Problem(
        Reason.UNSUPPORTED_VALUES,
        f"{place} holds {score:g}, and a score must be finite and within ±{LARGEST_NUMBER:g}; "
        "correct it or make it null",
    )


def _normalised(text: str) -> str:
    # A lone surrogate could not be written to a result file.
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())


def _plain_number(value: float | Decimal | np.floating) -> int | float | None:
    # Through its text, so that a 32-bit 0.1 is the same label as a 64-bit 0.1.
    number = float(str(value).replace("sNaN", "NaN"))
    if math.isnan(number):
        return None
    if math.isinf(number):
        raise UnsupportedValueError(value)
    return int(value) if value == int(value) and abs(number) < 1e40 else number
