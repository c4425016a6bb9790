"""An item's text in pieces, with a rater's spans marked on it."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kappa_expectations.report.disputes import Dispute, Vote
from kappa_expectations.report.text import printable

_LONGEST_TEXT = 4000
_CONTEXT = 120


class Piece(NamedTuple):
    """`mark` is "shared" under spans that every rater marked, "disputed" under any other, or empty.

    `labels` are those of the spans that end with this piece.
    """

    text: str
    mark: str = ""
    labels: Sequence[str] = ()


def as_lines(text: str) -> str:
    shown = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return "\n".join(map(printable, shown.replace("\r\n", "\n").replace("\t", " ").split("\n")))


def marked(dispute: Dispute, vote: Vote) -> list[Piece]:
    """None at all where there is no text, or the spans do not lie in it."""
    text, spans = dispute.text or "", _spans(vote)
    every = [_spans(each) for each in dispute.votes]
    if not text or any(not 0 <= start < end <= len(text) for own in every for start, end, _ in own):
        return []
    # Cut at every rater's spans, so that the same stretches are left out for all.
    cuts = {0, len(text), *(at for own in every for span in own for at in span[:2])}
    return list(_pieces(text, sorted(cuts), spans, set.intersection(*every)))


def _pieces(
    text: str,
    cuts: Sequence[int],
    spans: set[tuple[int, int, str]],
    shared: set[tuple[int, int, str]],
) -> Iterator[Piece]:
    for start, end in pairwise(cuts):
        over, piece = {span for span in spans if span[0] <= start < span[1]}, text[start:end]
        if len(piece) > 3 * _CONTEXT:
            piece = f"{piece[:_CONTEXT]} … {piece[-_CONTEXT:]}"
        mark = "" if not over else "shared" if over <= shared else "disputed"
        yield Piece(as_lines(piece), mark, sorted(label for _, last, label in over if last == end))


def _spans(vote: Vote) -> set[tuple[int, int, str]]:
    return {(start, end, printable(label)) for start, end, label in json.loads(vote.label)}
