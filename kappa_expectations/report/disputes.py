"""The disputed items of a result: how the raters voted, and who dissented."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from kappa_expectations.model.wording import joined
from kappa_expectations.report.results import Gate
from kappa_expectations.report.tables import Table, cell

_MOST_RATER_COLUMNS = 6
_MOST_NAMED = 12


class Vote(NamedTuple):
    """It `dissents` from the reference's label, or else from a label that leads the vote."""

    label: Any
    raters: Sequence[str]
    dissents: bool


class Dispute(NamedTuple):
    """`votes` are most given first. Only the copy of a result for a local page has any `text`."""

    ids: Mapping[str, Any]
    votes: Sequence[Vote]
    text: str | None

    @property
    def is_tie(self) -> bool:
        return len(self.votes) > 1 and not any(vote.dissents for vote in self.votes)


def disputes_of(gate: Gate, most: int) -> list[Dispute]:
    result = gate.result
    listed = result.get("unexpected_index_list") or result.get("partial_unexpected_index_list")
    if not listed or not gate.is_agreement:
        return []
    ids = result["unexpected_index_column_names"]
    reference = gate.details.get("reference", {}).get("name") or gate.kwargs.get("reference")
    texts = chain(gate.stored.get("texts", ()), repeat(None))
    return [
        Dispute({name: record[name] for name in ids}, _votes(record, ids, reference), text)
        for record, text in zip(listed[:most], texts, strict=False)
    ]


def table(gate: Gate, most: int) -> Table | None:
    """A few raters have a column each. A crowd has its votes, and the names of who dissented."""
    if not (disputes := disputes_of(gate, most)):
        return None
    given = [{name: v.label for v in each.votes for name in v.raters} for each in disputes]
    seen = dict.fromkeys(chain.from_iterable(given))
    names = [
        name for name in dict.fromkeys([*gate.details.get("raters", ()), *seen]) if name in seen
    ]
    columns = {cell(name): [cell(each.ids[name]) for each in disputes] for name in disputes[0].ids}
    header, cells = list(columns), list(columns.values())
    if len(names) > _MOST_RATER_COLUMNS:
        header.append("Votes")
        cells.append([_tally(each) for each in disputes])
    else:
        header += map(cell, names)
        cells += [[cell(labels.get(name)) for labels in given] for name in names]
    if len(names) > 2:
        header.append("Dissenters")
        cells.append([_dissenters(each) for each in disputes])
    rows = [list(row) for row in zip(*cells, strict=True)]
    total = gate.details.get("n_disputed") or len(rows)
    return Table("Disputed items, worst first", header, rows, total, text_columns=len(header))


def _votes(record: Mapping[str, Any], ids: Sequence[str], reference: object) -> list[Vote]:
    raters: dict[tuple[type, Any], list[str]] = defaultdict(list)
    for name, label in record.items():
        if name not in ids:
            raters[type(label), label].append(name)
    ranked = sorted(raters.items(), key=lambda entry: -len(entry[1]))
    leaders = [names for _, names in ranked if reference in names]
    leaders = leaders or [names for _, names in ranked if len(names) == len(ranked[0][1])]
    return [
        Vote(label, names, len(leaders) == 1 and names not in leaders)
        for (_, label), names in ranked
    ]


def _tally(dispute: Dispute) -> str:
    counts = [f"{cell(vote.label)} ({len(vote.raters):,})" for vote in dispute.votes]
    return joined(counts, most=_MOST_NAMED)


def _dissenters(dispute: Dispute) -> str:
    names = [cell(name) for vote in dispute.votes if vote.dissents for name in vote.raters]
    return "(a tie)" if dispute.is_tie else joined(names, most=_MOST_NAMED)
