"""Find the columns that were asked for, in a frame, a file or a database alike."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from kappa_expectations.model.reasons import DataError, Problem, Reason
from kappa_expectations.model.wording import joined, listed, quoted


def folded(name: str) -> str:
    """
    >>> folded(" Vendor A") == folded("vendor_a")
    True
    """
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", name).strip().casefold())


def candidates(name: str, available: Sequence[str]) -> list[str]:
    """The columns spelled just so, or else those that differ only in case, spaces and dashes."""
    exact = [own for own in available if own == name]
    return exact or [own for own in available if folded(own) == folded(name)]


def find_columns(
    wanted: Iterable[str], available: Sequence[str], where: str = "the batch"
) -> dict[str, str]:
    """The data's own spelling of each name, which must fit one column that no other name fits."""
    fits = {name: candidates(name, available) for name in wanted}
    problems = _missing([name for name, own in fits.items() if not own], available, where)
    for name, own in fits.items():
        if len(own) > 1:
            message = f"{where} has {len(own)} columns named {quoted(name)}; rename all but one"
            problems.append(Problem(Reason.UNSUPPORTED_VALUES, message))
    found = {name: own[0] for name, own in fits.items() if own}
    for column in dict.fromkeys(found.values()):
        if len(names := [quoted(name) for name in found if found[name] == column]) > 1:
            message = f"{joined(sorted(names))} are one column of {where}; give each role its own"
            problems.append(Problem(Reason.SAME_SOURCE, message))
    if problems:
        raise DataError(*problems)
    return found


def _missing(names: Sequence[str], available: Sequence[str], where: str) -> list[Problem]:
    messages, unlike = [], []
    for name in names:
        by_folded = {folded(column): column for column in available}
        if matches := difflib.get_close_matches(folded(name), by_folded):
            near = listed([by_folded[match] for match in matches])
            messages.append(f"{where} has no column {quoted(name)}; the nearest names are {near}")
        else:
            unlike.append(name)
    if unlike:
        held = f"its columns are {listed(available, most=10)}" if available else "it has no columns"
        messages.append(f"{where} has no column {' or '.join(map(quoted, unlike))}; {held}")
    return [Problem(Reason.MISSING_COLUMN, message) for message in messages]
