"""Export the disputed items as CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.gate.disputes import find_disputes
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.model.atomic import replacing
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source
from kappa_expectations.model.values import NUMERAL
from kappa_expectations.model.wording import counted

_starts_a_formula = re.compile(rf"(?!-(?![+-]){NUMERAL}\Z)(?:[\t\r]|\s*[-+=@])").match


def export_disputes(outcome: Outcome, source: Source, ids: Sequence[str], path: Path) -> str:
    """Returns a sentence on what was written."""
    measurement = outcome.measurement
    if measurement is None or not measurement.is_measured:
        return f"{path} was not written, as nothing could be measured."
    try:
        disputes = find_disputes(measurement, source, ids, None)
        frame = disputes.to_frame(measurement)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
        with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(map(inert, frame.columns))
            rows.writerows(map(inert, row) for row in frame.itertuples(index=False, name=None))
    except (DataError, OSError) as error:
        why = getattr(error, "strerror", None) or error
        raise CouldNotRun(f"{path} could not be written: {why}") from error
    return f"Wrote {counted(len(disputes.ids), 'disputed item')} to {path}."


def inert(cell: object) -> object:
    """
    A spreadsheet takes a cell that starts with an apostrophe as text.

    >>> inert("=1+1"), inert("-1+1"), inert("-1.5"), inert(-2)
    ("'=1+1", "'-1+1", '-1.5', -2)
    """
    if isinstance(cell, str):
        return f"'{cell}" if _starts_a_formula(cell) else cell
    import pandas as pd

    return None if pd.isna(cell) else cell
