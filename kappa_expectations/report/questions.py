"""The table that opens the report on several questions."""

from kappa_expectations.report import phrases
from kappa_expectations.report.results import Validation
from kappa_expectations.report.tables import Table, cell


def questions(validation: Validation) -> Table | None:
    rows = [
        [
            cell(gate.question),
            gate.badge,
            cell(gate.details.get("title")),
            phrases.value(gate.value, gate.bound("min_value")),
            phrases.interval(gate.details.get("confidence_interval")),
            f"{gate.details.get('n_items', 0):,}",
        ]
        for gate in validation.gates
        if gate.question is not None
    ]
    rows += [
        [cell(name), "not measured", cell(why), "", "", ""]
        for name, why in validation.not_measured.items()
    ]
    if len(rows) < 2 and not validation.not_measured:
        return None
    header = ["Question", "Result", "Measure", "Value", "Interval", "Items"]
    return Table("Questions, worst first", header, rows, len(rows), text_columns=3)
