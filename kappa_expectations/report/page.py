"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import jinja2

from kappa_expectations.model.wording import counted, figure, percent
from kappa_expectations.report import comparisons, marking, phrases, shading, tables
from kappa_expectations.report.axis import Axis
from kappa_expectations.report.brief import notes_of
from kappa_expectations.report.disputes import disputes_of
from kappa_expectations.report.gauge import Gauge
from kappa_expectations.report.questions import questions
from kappa_expectations.report.results import Gate, Report
from kappa_expectations.report.series import NO_RUNS, Series
from kappa_expectations.report.tables import Table
from kappa_expectations.report.text import printable

_MOST_ROWS = 200
_MOST_LABELS_AT_A_GLANCE = 7
_MARKS = {"error": "!", "failed": "✕", "tolerated": "△", "passed": "✓"}


@dataclass(frozen=True)
class Panel:
    """A table as the page shows it. `kind` is a CSS class."""

    table: Table
    kind: str = "list"
    shades: shading.Shades = field(default_factory=dict)
    legend: str = ""


def render(report: Report) -> str:
    return _filled("report.html", report=report)


def render_history(checkpoint: str, found: Sequence[Series]) -> str:
    return _filled("history.html", checkpoint=printable(checkpoint), found=found, no_runs=NO_RUNS)


def _filled(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        Axis=Axis,
        Gauge=Gauge,
        Panel=Panel,
        disputes_of=partial(disputes_of, most=_MOST_ROWS),
        marking=marking,
        printable=printable,
        questions=questions,
        marks=_MARKS,
        panels=_panels,
        facts=_facts,
        notes_of=notes_of,
        phrases=phrases,
    )
    return environment.get_template(template).render(values)


def _facts(gate: Gate) -> Iterator[tuple[str, str]]:
    """The figures that the summary and the notes leave out."""
    details = gate.details
    if details.get("total_items") and not details["left_out"]:
        yield (
            "Coverage",
            f"{percent(details['coverage'])} of {counted(details['total_items'], 'item')}",
        )
    if details.get("standard_error") is not None:
        yield "Standard error", figure(details["standard_error"])
    if details.get("max_kappa") is not None:
        yield "Highest kappa these totals allow", figure(details["max_kappa"])
    if "landis_koch" in details:
        yield "Landis and Koch's word, a convention", printable(details["landis_koch"]["word"])


def _panels(gate: Gate) -> list[Panel]:
    is_large = gate.details.get("n_labels", 0) > _MOST_LABELS_AT_A_GLANCE
    shown = [
        comparisons.beside_the_panel(gate, _MOST_ROWS),
        comparisons.departures(gate, _MOST_ROWS),
        comparisons.against_reference(gate, _MOST_ROWS),
        comparisons.span_outcomes(gate),
        comparisons.span_labels(gate, _MOST_ROWS),
        None if is_large else _confusion(gate),
        tables.confused_pairs(gate, _MOST_ROWS) if is_large else None,
        tables.groups(gate, _MOST_ROWS),
        tables.raters(gate, _MOST_ROWS),
        _rater_map(gate),
        tables.labels(gate, _MOST_ROWS),
        _confusion(gate) if is_large else None,
    ]
    return [Panel(each) if isinstance(each, Table) else each for each in shown if each]


def _confusion(gate: Gate) -> Panel | None:
    if not (table := tables.confusion(gate)):
        return None
    legend = "Bold cells agree. Darker cells hold more of their row."
    return Panel(table, "matrix totals", shading.confusion(gate), legend)


def _rater_map(gate: Gate) -> Panel | None:
    pairs = gate.details.get("rater_pairs", ())
    values = {tuple(pair["raters"]): pair["value"] for pair in pairs if pair["value"] is not None}
    if not values:
        return None
    names = list(dict.fromkeys(name for pair in pairs for name in pair["raters"]))
    minimum = gate.bound("min_value")
    middle = (gate.value or 0) if minimum is None else minimum
    rows, shades = [], {}
    for row, first in enumerate(names):
        cells = [tables.cell(first)]
        for column, second in enumerate(names, start=1):
            value = values.get((first, second), values.get((second, first)))
            cells.append("" if value is None else f"{'▾' * (value < middle)}{value:.2f}")
            if value is not None:
                shades[row, column] = shading.against(value, middle)
        rows.append(cells)
    table = Table("Rater by rater", ["", *map(tables.cell, names)], rows, gate.details["n_raters"])
    below = "the whole panel's value" if minimum is None else f"the minimum of {minimum:g}"
    return Panel(table, "matrix", shades, f"▾ marks a pair below {below}.")
