"""Choose what the short formats say about each gate, and say each thing once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kappa_expectations.report import comparisons, disputes, tables
from kappa_expectations.report.results import PASSED, Gate, Validation
from kappa_expectations.report.tables import Table
from kappa_expectations.report.text import printable

LOG_WIDTH = 160
_MOST_ROWS = 10
_MOST_DISPUTES = 5


@dataclass(frozen=True)
class Brief:
    gate: Gate
    notes: Sequence[str]
    tables: Sequence[Table]


def briefs(validation: Validation, width: int = LOG_WIDTH) -> Iterator[Brief]:
    """Gates on the same columns share findings and tables, which only the first of them shows."""
    shown: list[str | Table] = []
    for gate in validation.gates:
        whole = brief_of(gate, width)
        notes = [note for note in whole.notes if note not in shown]
        fresh = [table for table in whole.tables if table not in shown]
        shown += [*notes, *fresh]
        yield Brief(gate, notes, fresh)


def brief_of(gate: Gate, width: int = LOG_WIDTH) -> Brief:
    """A confusion table wider than `width` gives way to a list of the most confused labels."""
    matrix = tables.confusion(gate)
    fits = matrix and matrix.width <= width and gate.details["n_labels"] == len(matrix.rows) - 1
    shown = [
        comparisons.beside_the_panel(gate, _MOST_ROWS),
        comparisons.against_reference(gate, _MOST_ROWS),
    ]
    if gate.status == PASSED:
        shown += [tables.groups(gate, _MOST_ROWS, only="unproven"), matrix if fits else None]
    else:
        shown += [
            comparisons.departures(gate, _MOST_ROWS),
            tables.groups(gate, _MOST_ROWS),
            tables.raters(gate, _MOST_ROWS),
            matrix if fits else tables.confused_pairs(gate, _MOST_ROWS),
            comparisons.span_outcomes(gate),
            comparisons.span_labels(gate, _MOST_ROWS),
            disputes.table(gate, _MOST_DISPUTES),
        ]
    return Brief(gate, notes_of(gate), [table for table in shown if table])


def notes_of(gate: Gate) -> list[str]:
    """The findings, and whatever else a reader should know that the summary leaves out."""
    notes = gate.findings
    if not {"low_coverage", "no_items"}.intersection(gate.reasons):
        notes.append(tables.coverage(gate))
    if why := gate.details.get("disputes_not_listed"):
        notes.append(printable(f"The disputed items could not be listed: {why}."))
    return list(filter(None, notes))
