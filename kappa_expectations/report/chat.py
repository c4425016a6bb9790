"""The report as a message for a Slack-style webhook."""

import html
from collections.abc import Iterator
from typing import Any

from kappa_expectations.model.wording import counted
from kappa_expectations.report.results import PASSED, Gate, Report
from kappa_expectations.report.text import printable

_LONGEST_LINE = 900
_LONGEST_MESSAGE = 3500
_MOST_FINDINGS = 2


def payload(report: Report, checkpoint: str) -> dict[str, Any]:
    """Failures come first, so a message that has to be cut loses passes."""
    text = _escaped(f"{checkpoint} {report.verdict}: {report.tally}")
    entries = list(_entries(report))
    for at, lines in enumerate(entries):
        entry = "\n".join(map(_escaped, lines))
        if at and len(text) + len(entry) > _LONGEST_MESSAGE:
            text += f"\n\n{at:,} of {counted(len(entries), 'result')} shown."
            break
        text += f"\n\n{entry}"
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _entries(report: Report) -> Iterator[list[str]]:
    for validation in report.validations:
        if not validation.gates:
            yield list(filter(None, [validation.title, validation.why_empty]))
    placed = [(gate, each.title) for each in report.validations for gate in each.gates]
    last_title = ""
    for gate, title in sorted(placed, key=lambda pair: pair[0].status == PASSED):
        if gate.is_agreement or gate.status != PASSED:
            yield ([] if title == last_title else [title]) + _lines(gate)
            last_title = title


def _lines(gate: Gate) -> list[str]:
    findings = [] if gate.status == PASSED else gate.findings[:_MOST_FINDINGS]
    lines = [f"{gate.badge} {gate.name}", gate.summary, *(f"• {each}" for each in findings)]
    return list(filter(None, lines))


def _escaped(line: str) -> str:
    """Slack reads <!channel> as a mention, and its imitators read @channel."""
    return html.escape(printable(line, most=_LONGEST_LINE), quote=False).replace("@", "@\u200b")
