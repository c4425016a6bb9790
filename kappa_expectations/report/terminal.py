"""The report for a terminal or a log. Rich gets only `Text`, in which it reads no markup."""

import io
from collections.abc import Iterable, Iterator

import rich.table
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from kappa_expectations.report.brief import LOG_WIDTH, Brief, briefs
from kappa_expectations.report.logs import inert_in_logs
from kappa_expectations.report.questions import questions
from kappa_expectations.report.results import Report
from kappa_expectations.report.tables import Table

COLOURS = {"error": "magenta", "failed": "red", "tolerated": "yellow", "passed": "green"}
_UNWRAPPED = 100_000
_INDENT = 2


def render(report: Report, *, width: int | None = None, colour: bool = False) -> str:
    """With no `width`, as in a log, each sentence stays on one line for searching."""
    return lay_out(_parts(report, (width or LOG_WIDTH) - _INDENT), width, colour)


def explain(brief: Brief) -> str:
    """One gate, without its heading."""
    return lay_out(_body(brief), None, colour=False)


def lay_out(parts: Iterable[RenderableType], width: int | None, colour: bool) -> str:
    written = io.StringIO()
    console = Console(
        file=written,
        width=width or _UNWRAPPED,
        height=25,
        color_system="standard" if colour else None,
        force_jupyter=False,
    )
    for part in parts:
        console.print(part)
    return inert_in_logs("".join(f"{line.rstrip()}\n" for line in written.getvalue().splitlines()))


def grid(table: Table) -> rich.table.Table:
    drawn = rich.table.Table(box=None, pad_edge=False, header_style="underline")
    for at, name in enumerate(table.header):
        is_text = at < table.text_columns
        drawn.add_column(Text(name), justify="left" if is_text else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn


def _parts(report: Report, table_width: int) -> Iterator[RenderableType]:
    yield Text.assemble((report.verdict, f"bold {COLOURS[report.status]}"), f": {report.tally}")
    for validation in report.validations:
        if validation.title:
            yield Text(f"\n{validation.title}", style="bold")
        if not validation.gates:
            yield Text(validation.why_empty)
        yield from map(Text, validation.notes)
        if overview := questions(validation):
            yield from (Text(f"\n{overview.caption}"), grid(overview))
        for brief in briefs(validation, table_width):
            gate = brief.gate
            yield Text.assemble("\n", (gate.badge, f"bold {COLOURS[gate.status]}"), " ", gate.name)
            for part in _body(brief):
                yield Padding(part, (0, 0, 0, _INDENT), expand=False)


def _body(brief: Brief) -> Iterator[RenderableType]:
    gate = brief.gate
    before, why, after = gate.summary_parts
    if before or why:
        codes = f" [{', '.join(gate.reasons)}]" if gate.reasons else ""
        yield Text.assemble(before, (why, "bold"), after, (codes, "dim"))
    if brief.notes:
        bullets = rich.table.Table.grid(padding=(0, 1))
        bullets.add_column()
        bullets.add_column(overflow="fold")
        for note in brief.notes:
            bullets.add_row(Text("-"), Text(note))
        yield bullets
    for table in brief.tables:
        yield Text(f"\n{table.caption}")
        yield grid(table)
