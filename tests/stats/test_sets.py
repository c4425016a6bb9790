from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

import kappa_expectations as kx
from kappa_expectations.model import limits
from kappa_expectations.stats import sets
from tests.helpers import PAIR, close, findings, gate, reasons
from tests.stats.compound import as_cells, random_sets

ALPHA = {"coefficient": "krippendorff_alpha"}
PANEL = {"column_list": list("abc"), **ALPHA}
WORKED = as_cells(
    [[set(a), set(b)] for a, b in [("ab", "ab"), ("a", "ab"), ("ab", "bc"), ("", ""), ("c", "c")]]
)


def distance(first, second, level):
    if first == second:
        return 0
    nested = first <= second or second <= first
    factor = 1 if level == "jaccard" else Fraction(2 if nested else 1, 3)
    return 1 - Fraction(len(first & second), len(first | second)) * factor


def alpha(rows, level):
    """Straight from the definition."""
    units = [unit for row in rows if len(unit := [each for each in row if each is not None]) > 1]
    pool = [each for unit in units for each in unit]

    def apart(values):
        return Fraction(
            sum(distance(*two, level) for two in permutations(values, 2)), len(values) - 1
        )

    return 1 - sum(map(apart, units)) / apart(pool)


@pytest.mark.parametrize(("level", "value"), [("jaccard", 19 / 28), ("masi", 185 / 311)])
def test_a_worked_example_also_on_its_threshold(level, value):
    fields = {**PAIR, **ALPHA, "level": level, "min_value": value}
    assert gate(WORKED, **fields).observed_value == value
    assert gate(WORKED, **fields).success
    assert reasons(gate(WORKED, **fields, strict_min=True)) == ["below_min"]


@pytest.mark.parametrize("level", ["jaccard", "masi"])
@pytest.mark.parametrize("block", [1, 10**6])
def test_alpha_and_its_segments_follow_the_definition(level, block, monkeypatch):
    monkeypatch.setattr(sets, "_PAIRS_AT_A_TIME", block)
    rows = random_sets(1, 45, gaps=0.15)
    data = {**as_cells(rows), "desk": [0, 1, 2] * 15}
    found = kx.agreement(data, **PANEL, level=level, segment_by=["desk"])
    assert found.value == close(alpha(rows, level))
    assert found.confidence_interval[0] < found.value < found.confidence_interval[1]
    assert {group["key"]["desk"]: group["value"] for group in found.groups} == {
        desk: close(alpha(rows[desk::3], level)) for desk in range(3)
    }


def test_each_label_is_present_or_absent():
    rows = random_sets(2, 80, gaps=0.1)
    found = kx.agreement(as_cells(rows), **PANEL, level="masi", for_each="label")
    assert sorted(group["key"] for group in found.groups) == found.labels == list("pqrstu")
    for group in found.groups:
        ticks = [[None if each is None else each & {group["key"]} for each in row] for row in rows]
        assert group["value"] == close(alpha(ticks, "jaccard"))


def test_findings_name_the_label_in_dispute_and_not_the_sets():
    rng = np.random.default_rng(3)
    rows = [
        [row[0] | ({"vague"} if rng.random() < 0.5 else set()) for _ in "ab"]
        for row in random_sets(3, 200)
    ]
    details = gate(as_cells(rows), **PAIR, **ALPHA, level="masi", min_value=0.9).details
    assert "100% is over 'vague'" in findings(details)["disputed_labels"]["message"]
    vague = kx.cohen_kappa(*(["vague" in row[at] for row in rows] for at in (0, 1)))
    assert details["per_label"][0]["kappa"] == close(vague.value)
    assert [each["kappa"] for each in details["per_label"][1:]] == [close(1)] * 6


def test_disputes_are_ranked_by_the_distance_between_the_sets():
    disputes = kx.disputed_items(WORKED, **PAIR, **ALPHA, level="masi")
    assert disputes[["a", "b"]].to_numpy().tolist() == [
        ['["a", "b"]', '["b", "c"]'],
        ['["a"]', '["a", "b"]'],
    ]
    assert disputes["disagreement"].tolist() == [close(8 / 9), close(2 / 3)]


def test_sets_that_are_all_empty_are_unanimous():
    data = {"a": ["[]"] * 5, "b": ["[]"] * 5}
    outcome = gate(data, **PAIR, **ALPHA, level="masi", for_each="label", min_value=0.5)
    assert reasons(outcome)[0] == "undefined"


def test_too_many_sets_that_meet_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SET_PAIRS", limits.Limit(1000, "pairs", "use fewer"))
    fields = {**PAIR, **ALPHA, "level": "jaccard", "min_value": 0.5}
    assert gate(as_cells([[{at}] * 2 for at in range(100)]), **fields).success
    meeting = as_cells([[{at, -1}] * 2 for at in range(100)])
    assert reasons(gate(meeting, **fields)) == ["limit_exceeded"]
