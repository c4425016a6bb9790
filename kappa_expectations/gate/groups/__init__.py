"""Segments, labels, raters and pairs of raters: measured, judged and reported all at once."""

from kappa_expectations.gate.groups.details import group_details
from kappa_expectations.gate.groups.judging import Judged, judge_groups
from kappa_expectations.gate.groups.measuring import Groups, measure_groups
from kappa_expectations.gate.groups.wording import failed_groups, none_judged, unproven_groups

__all__ = [
    "Groups",
    "Judged",
    "failed_groups",
    "group_details",
    "judge_groups",
    "measure_groups",
    "none_judged",
    "unproven_groups",
]
