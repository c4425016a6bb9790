"""Stored runs in the terminal, each with its interval drawn against its threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from kappa_expectations.report.axis import Axis
from kappa_expectations.report.results import Gate
from kappa_expectations.report.series import NO_RUNS, Series
from kappa_expectations.report.tables import Table
from kappa_expectations.report.terminal import COLOURS, grid, lay_out
from kappa_expectations.report.text import printable

_PLOT_WIDTH = 25


def render(
    checkpoint: str, found: Sequence[Series], *, width: int | None = None, colour: bool = False
) -> str:
    return lay_out(_parts(checkpoint, found, width), width, colour)


def _parts(checkpoint: str, found: Sequence[Series], width: int | None) -> Iterator[RenderableType]:
    yield Text(f"History of {printable(checkpoint)}", style="bold")
    if not found:
        yield Text(NO_RUNS)
    for series in found:
        gate, plotted = series.latest, _with_plots(series)
        yield Text.assemble("\n", (gate.badge, f"bold {COLOURS[gate.status]}"), " ", gate.name)
        fits = width is None or plotted.width <= width
        baseline = ", : baseline" if any(each.baseline is not None for each in series.gates) else ""
        key = f". Plot: o value, - interval, | threshold{baseline}" if fits else ""
        yield Text(f"{series.caption}{key}.\n")
        yield grid(plotted if fits else series.table)


def _with_plots(series: Series) -> Table:
    table, axis = series.table, series.axis
    scale = f"{axis.ticks[0]:g}".ljust(_PLOT_WIDTH - 1) + "1"
    rows = [[*row, _plot(gate, axis)] for row, gate in zip(table.rows, series.gates, strict=True)]
    return replace(table, header=[*table.header, scale], rows=rows)


def _plot(gate: Gate, axis: Axis) -> str:
    def place(value: float) -> int:
        return round(axis.share(value) * (_PLOT_WIDTH - 1))

    marks = ["."] + [" "] * (_PLOT_WIDTH - 2) + ["."]
    if ends := gate.details.get("confidence_interval"):
        for at in range(place(ends[0]), place(ends[1]) + 1):
            marks[at] = "-"
    bounds = (("|", gate.bound("min_value")), ("|", gate.bound("max_value")))
    for mark, value in ((":", gate.baseline), *bounds, ("o", gate.value)):
        if value is not None:
            marks[place(value)] = mark
    return "".join(marks)
