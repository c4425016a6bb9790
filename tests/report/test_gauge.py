"""A value in the colour of a failure never lies in the zone that passes."""

import pytest

from kappa_expectations.report.gauge import Gauge
from kappa_expectations.report.results import Report
from tests.report.support import GOOD, pair, stored


@pytest.mark.parametrize(
    ("options", "is_at_fault", "low"),
    [
        ({"min_value": 0.95}, True, 0.95),
        ({"min_value": 0.85, "gate_on": "lower_bound"}, True, 0.85),
        ({"max_value": 0.92, "gate_on": "upper_bound"}, True, 0.6),
        ({"baseline": 1.0, "max_drop": 0.02}, True, 0.98),
        ({"min_items": 500}, False, 0.6),
    ],
)
def test_a_failure_is_outside_the_zone_or_is_not_blamed_on_the_value(options, is_at_fault, low):
    [gate] = Report.of([stored(GOOD, pair(**options))]).gates
    gauge = Gauge.of(gate)
    assert gate.status == "failed"
    assert (gauge.is_at_fault, gauge.low) == (is_at_fault, pytest.approx(low))
    assert (
        (gauge.low <= gauge.judged <= (gauge.top or 1)) == (not is_at_fault) == bool(gauge.legend)
    )


def test_a_pass_has_no_excuse():
    [gate] = Report.of([stored(GOOD, pair(baseline=0.9, max_drop=0.1))]).gates
    gauge = Gauge.of(gate)
    assert (gauge.low, gauge.legend) == (pytest.approx(0.8), "")
