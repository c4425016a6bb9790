"""The tables of a result, as printable text that any format can lay out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kappa_expectations.model.wording import LEFT_OUT, counted, joined, percent
from kappa_expectations.report import phrases
from kappa_expectations.report.results import FAILED, Gate
from kappa_expectations.report.text import printable

_LONGEST_CELL = 80
FIGURES = ("Value", "Interval", "Items")


@dataclass(frozen=True)
class Table:
    """The first `text_columns` hold text and the rest figures. `total` counts rows before cuts."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    total: int
    text_columns: int = 1

    @property
    def width(self) -> int:
        """In characters, with two between columns."""
        columns = zip(self.header, *self.rows, strict=True)
        return sum(max(map(len, column)) + 2 for column in columns)

    @property
    def caption(self) -> str:
        if self.total <= len(self.rows):
            return self.title
        return f"{self.title} ({len(self.rows):,} of {self.total:,})"


def cell(value: object) -> str:
    return "" if value is None else printable(value, most=_LONGEST_CELL)


def confusion(gate: Gate) -> Table | None:
    """With a last row and column of totals, which count the labels that are not shown too."""
    details = gate.details
    if "confusion_matrix" not in details:
        return None
    labels, margins = [cell(label) for label in details["labels"]], details["marginals"]
    counts = zip(details["confusion_matrix"], margins["rows"], strict=True)
    body = [*([*row, total] for row, total in counts), [*margins["columns"], details["n_items"]]]
    rows = [
        [label, *(f"{count:,}" for count in row)]
        for label, row in zip([*labels, "Total"], body, strict=True)
    ]
    first, second = map(cell, details["raters"] or ("the first rater", "the second"))
    title = f"Labels: {first} in rows, {second} in columns"
    if details["n_labels"] > len(labels):
        title += (
            f" (the {len(labels)} most used of {details['n_labels']:,} labels; totals count all)"
        )
    return Table(title, ["", *labels, "Total"], rows, len(rows))


def confused_pairs(gate: Gate, most: int) -> Table | None:
    """Among several raters an item can confuse several pairs, so only shares can be given."""
    pairs, counts = gate.details.get("confusions", [])[:most], gate.details.get("n_raters") == 2
    rows = [
        [*map(cell, pair["labels"]), *[f"{pair['items']:,.0f}"] * counts, percent(pair["share"])]
        for pair in pairs
    ]
    among = counted(gate.details.get("n_labels", 0), "label")
    which = "most confused pair" if len(rows) == 1 else f"{len(rows)} most confused pairs"
    title = f"The {which} among {among}"
    header = ["Label", "Confused with", *["Items"] * counts, "Of disagreement"]
    says_something = rows and gate.details["n_labels"] > 2
    return Table(title, header, rows, len(rows), text_columns=2) if says_something else None


def groups(gate: Gate, most: int, *, only: str | None = None) -> Table | None:
    """With `only`, the groups of that status. A pool of small groups is shown if it failed."""
    pools = [pool for pool in gate.details.get("pools", ()) if pool.get("status") == FAILED]
    every = [*pools, *_with_falls(gate)]
    entries = [entry for entry in every if only in (None, entry.get("status"))][:most]
    if not entries:
        return None
    kinds = list(dict.fromkeys(entry["kind"].replace("_", " ") for entry in entries))
    has_gaps = any("gap" in entry for entry in entries)
    rows = [
        [cell(entry["name"]), _group_status(entry), *figures(entry, gate)]
        + [phrases.value(entry.get("gap")), phrases.interval(entry.get("gap_interval"))] * has_gaps
        for entry in entries
    ]
    header = [
        " or ".join(kinds).capitalize(),
        "Result",
        *FIGURES,
        *["Gap", "Its interval"] * has_gaps,
    ]
    title = f"{f'{only.capitalize()}, by' if only else 'By'} {joined(kinds)}, worst first"
    total = gate.details["group_counts"][only] if only else gate.details["n_groups"] + len(pools)
    return Table(title, header, rows, total, text_columns=2)


def raters(gate: Gate, most: int) -> Table | None:
    entries = gate.details.get("per_rater", [])[:most]
    if not entries or any(group["kind"] == "rater" for group in gate.details.get("groups", ())):
        return None
    rows = [[cell(entry["rater"]), *figures(entry, gate)] for entry in entries]
    title = "Each rater against the others, worst first"
    return Table(title, ["Rater", *FIGURES], rows, gate.details["n_raters"])


def labels(gate: Gate, most: int) -> Table | None:
    stored = gate.details.get("per_label", [])
    if not stored:
        return None
    shares = [name for name in stored[0] if name not in ("label", "kappa")]
    rows = [
        [cell(entry["label"]), phrases.value(entry["kappa"])]
        + [phrases.share(entry[name]) for name in shares]
        for entry in stored[:most]
    ]
    header = ["Label", "Kappa", *(name.replace("_", " ").capitalize() for name in shares)]
    title = "Each label against the rest, most disputed first"
    return Table(title, header, rows, gate.details["n_labels"])


def coverage(gate: Gate) -> str:
    """Empty when every item was compared."""
    details = gate.details
    if not details.get("left_out"):
        return ""
    causes = [
        f"{items:,} {LEFT_OUT.get(cause, cause.replace('_', ' '))}"
        for cause, items in details["left_out"].items()
    ]
    return printable(
        f"{details['n_items']:,} of {counted(details['total_items'], 'item')} were compared "
        f"({percent(details['coverage'])}). Left out: {joined(causes, most=len(causes))}."
    )


def figures(entry: Mapping[str, Any], gate: Gate) -> list[str]:
    return [
        phrases.value(entry["value"], gate.bound("min_value")),
        phrases.interval(entry["confidence_interval"]),
        f"{entry['n_items']:,}",
    ]


def _with_falls(gate: Gate) -> list[Mapping[str, Any]]:
    """A group's stored status is about the thresholds, and one that drifted has failed too."""
    falls = gate.details.get("drift", {}).get("falls", ())
    fell = {(fall.get("kind"), fall.get("name")) for fall in falls}
    entries = [
        {**entry, "status": FAILED, "reasons": [*entry.get("reasons", ()), "dropped"]}
        if (entry["kind"], entry["name"]) in fell
        else entry
        for entry in gate.details.get("groups", ())
    ]
    return sorted(entries, key=lambda entry: entry.get("status") != FAILED)


def _group_status(entry: Mapping[str, Any]) -> str:
    status = entry.get("status", "").replace("_", " ").replace("failed", "FAILED")
    return cell(f"{status}: {', '.join(entry['reasons'])}" if entry.get("reasons") else status)
