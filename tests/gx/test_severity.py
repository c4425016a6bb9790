"""A low severity excuses poor agreement, and never a gate that measured too little."""

import pytest

from kappa_expectations.report.results import Report
from tests.report.support import GOOD, POOR, pair, stored
from tests.support import pandas_batch

HALVES = GOOD.assign(part=GOOD.id % 2)
CASES = {
    "poor agreement": (POOR, {}, "warning"),
    "too good": (GOOD, {"max_value": 0.7}, "warning"),
    "a drop": (POOR, {"min_value": 0, "baseline": 0.9, "max_drop": 0.1}, "warning"),
    "a poor segment": (POOR.assign(part=POOR.id % 2), {"segment_by": "part"}, "warning"),
    "a missing column": (GOOD.drop(columns="b"), {}, "critical"),
    "no rows": (GOOD[:0], {}, "critical"),
    "too few rows": (GOOD, {"min_items": 500}, "critical"),
    "one label": (GOOD.assign(a="x", b="x"), {}, "critical"),
    "poor and half blank": (POOR.assign(b=POOR.b.mask(POOR.id % 2 == 0)), {}, "critical"),
    "no segment large enough": (HALVES, {"segment_by": "part", "min_items": 150}, "critical"),
    "a blank segment": (
        GOOD.assign(part=GOOD.id < 6, b=GOOD.b.mask(GOOD.id < 6)),
        {"segment_by": "part"},
        "critical",
    ),
}


@pytest.mark.parametrize("level", ["SUMMARY", "BOOLEAN_ONLY"])
@pytest.mark.parametrize("case", CASES)
def test_the_severity_that_gx_and_the_reports_see(case, level):
    frame, options, severity = CASES[case]
    gate = pair(severity="warning", **options)
    result = stored(frame, gate, level=level)
    assert result["results"][0]["expectation_config"]["severity"] == severity
    assert Report.of([result], "critical").status == {"warning": "passed"}.get(severity, "failed")
    assert not result["success"]
    assert gate.severity == "warning"


def test_a_result_that_was_stored_as_a_warning_is_not_tolerated_either():
    result = pandas_batch(GOOD).validate(pair(column_B="absent")).to_json_dict()
    result["expectation_config"]["severity"] = "warning"
    assert Report.of([{"results": [result]}], "critical").status == "failed"
