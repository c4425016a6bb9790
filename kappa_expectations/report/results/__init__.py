"""Read GX's suite validation results, as JSON, into what every report shows."""

from kappa_expectations.report.results.gate import (
    ERROR,
    FAILED,
    PASSED,
    SEVERITIES,
    TOLERATED,
    Gate,
    is_tolerable,
)
from kappa_expectations.report.results.run import Report, Validation

__all__ = [
    "ERROR",
    "FAILED",
    "PASSED",
    "SEVERITIES",
    "TOLERATED",
    "Gate",
    "Report",
    "Validation",
    "is_tolerable",
]
