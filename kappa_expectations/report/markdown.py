"""The report for a pull request comment or a job summary."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from kappa_expectations.report.brief import Brief, briefs
from kappa_expectations.report.questions import questions
from kappa_expectations.report.results import PASSED, Gate, Report, Validation
from kappa_expectations.report.tables import Table

_MARKS = {"error": "⛔", "failed": "❌", "tolerated": "⚠️", "passed": "✅"}
# Markup, mathematics, templates and bare links. An underscore in a word is harmless.
_SPECIAL = re.compile(r"[\\`*\[\]|~$#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
# GitHub finds mentions, issue numbers and emoji codes after Markdown has removed the backslashes.
_LINKED = re.compile(r"@|#(?=\d)|\bGH-(?=\d)|:(?=[\w+-]+\\?:)", re.IGNORECASE)
# GitHub refuses a comment of more than 65,536 characters.
_MOST_BYTES = 65_000
_CUT = "Parts are left out, so that this fits a comment. The other formats have them."
# What a long report keeps, most important first.
_FAILURE, _ITS_EVIDENCE, _PASS, _ITS_TABLES = range(4)


def render(report: Report) -> str:
    blocks = [(_FAILURE, f"## {_MARKS[report.status]} {report.verdict}: {report.tally}")]
    blocks += [block for validation in report.validations for block in _validation(validation)]
    ranked = sorted(range(len(blocks)), key=lambda at: blocks[at][0])
    sizes = accumulate(len(blocks[at][1].encode()) + 2 for at in ranked)
    kept = sorted(at for at, size in zip(ranked, sizes, strict=True) if size <= _MOST_BYTES)
    shown = [blocks[at][1] for at in kept] + [_CUT] * (len(kept) < len(blocks))
    return "\n\n".join(filter(None, shown)) + "\n"


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("vendor_a said <b>|$x"))
    vendor_a said &lt;b&gt;\|\$x
    """
    return _LINKED.sub(r"\g<0>&#8203;", html.escape(_SPECIAL.sub(r"\\\g<0>", text), quote=False))


def _validation(validation: Validation) -> Iterator[tuple[int, str]]:
    if validation.title:
        passed = {gate.status for gate in validation.gates} == {PASSED}
        yield _PASS if passed else _FAILURE, f"### {escaped(validation.title)}"
    if not validation.gates:
        yield _FAILURE, escaped(validation.why_empty)
    for note in validation.notes:
        yield _FAILURE, escaped(note)
    if overview := questions(validation):
        yield _ITS_EVIDENCE, f"{escaped(overview.caption)}:\n\n{_table(overview)}"
    for brief in briefs(validation):
        passed = brief.gate.status == PASSED
        yield _PASS if passed else _FAILURE, "\n\n".join(_verdict(brief.gate))
        yield _ITS_TABLES if passed else _ITS_EVIDENCE, "\n\n".join(_evidence(brief))


def _verdict(gate: Gate) -> Iterator[str]:
    yield f"{_MARKS[gate.status]} **{gate.badge}** {escaped(gate.name)}"
    if gate.summary:
        yield " ".join([escaped(gate.summary), *(f"`{code}`" for code in gate.reasons)])


def _evidence(brief: Brief) -> Iterator[str]:
    if brief.notes:
        yield "\n".join(f"- {escaped(note)}" for note in brief.notes)
    for table in brief.tables:
        yield f"{escaped(table.caption)}:"
        yield _table(table)


def _table(table: Table) -> str:
    figures = len(table.header) - table.text_columns
    rule = "|" + " :-- |" * table.text_columns + " --: |" * figures
    return "\n".join([_row(table.header), rule, *map(_row, table.rows)])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"
