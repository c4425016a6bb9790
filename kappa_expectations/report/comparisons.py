"""The tables of a gate that has a reference, a candidate or spans."""

from kappa_expectations.model.wording import counted, percent
from kappa_expectations.report import phrases
from kappa_expectations.report.results import Gate
from kappa_expectations.report.tables import FIGURES, Table, cell, figures

_SPAN_OUTCOMES = {
    "matched": "Matched",
    "boundary": "Same label, other boundaries",
    "label": "Another label",
    "missed": "Missed by the other rater",
}


def against_reference(gate: Gate, most: int) -> Table | None:
    if not (found := gate.details.get("reference")):
        return None
    rows = [
        [cell(entry["rater"]), percent(entry["accuracy"]), *figures(entry, gate)]
        for entry in found["raters"][:most]
    ]
    title = f"Each rater against {cell(found['name'])}, worst first"
    return Table(title, ["Rater", "Accuracy", *FIGURES], rows, found["n_raters"])


def beside_the_panel(gate: Gate, most: int) -> Table | None:
    if not (found := gate.details.get("candidate")) or not found["panel"]:
        return None
    rows = [
        [
            cell(entry["rater"]),
            phrases.value(entry["with_candidate"]),
            phrases.value(entry["with_panel"]),
            f"{entry['n_items']:,}",
        ]
        for entry in found["panel"][:most]
    ]
    header = ["Rater", f"With {cell(found['name'])}", "With the rest", "Items"]
    return Table("The candidate beside the panel", header, rows, found["n_panel"])


def departures(gate: Gate, most: int) -> Table | None:
    if not (found := gate.details.get("candidate")) or not found["departures"]:
        return None
    rows = [
        [
            cell(entry["panel_label"]),
            cell(entry["candidate_label"]),
            f"{entry['items']:,}",
            percent(entry["share"]),
        ]
        for entry in found["departures"][:most]
    ]
    united = counted(found["united_items"], "item")
    title = (
        f"The candidate departs on {found['departed_items']:,} of the {united} that unite the panel"
    )
    header = ["Panel", cell(found["name"]), "Items", "Of the panel's label"]
    return Table(title, header, rows, len(found["departures"]), text_columns=2)


def span_outcomes(gate: Gate) -> Table | None:
    if not (found := gate.details.get("spans")):
        return None
    rows = [[words, f"{found[name]:,}"] for name, words in _SPAN_OUTCOMES.items()]
    return Table("Spans, over every two raters of an item", ["Outcome", "Count"], rows, len(rows))


def span_labels(gate: Gate, most: int) -> Table | None:
    if not (entries := gate.details.get("spans", {}).get("per_label")):
        return None
    rows = [[cell(entry["label"]), *figures(entry, gate)] for entry in entries[:most]]
    return Table(
        "F1 of each label, worst first", ["Label", *FIGURES], rows, gate.details["n_labels"]
    )
