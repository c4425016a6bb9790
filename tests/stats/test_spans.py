from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import kappa_expectations as kx
from kappa_expectations.stats import matching
from tests.helpers import PAIR, close, findings, gate, reasons
from tests.stats.compound import as_cells, random_spans

F1 = {"coefficient": "span_f1"}
PANEL = {"column_list": list("abc"), **F1}
WORKED = as_cells([[{(0, 5, "P"), (10, 15, "L"), (20, 25, "P")}, {(0, 5, "P"), (11, 15, "L")}]] * 2)


def most_matches(mine, theirs, match):
    """Tries every way of pairing them."""
    if match == "exact" or not mine:
        return len(mine & theirs)
    start, end, label = span = min(mine)
    partners = [each for each in theirs if each[2] == label and each[0] < end and start < each[1]]
    rest = mine - {span}
    paired = [1 + most_matches(rest, theirs - {each}, match) for each in partners]
    return max([most_matches(rest, theirs, match), *paired])


def mean_f1(rows, match="exact"):
    scores = []
    for first, second in combinations(range(len(rows[0])), 2):
        both = [(row[first], row[second]) for row in rows if None not in (row[first], row[second])]
        if marked := sum(len(mine) + len(theirs) for mine, theirs in both):
            scores.append(Fraction(2 * sum(most_matches(*two, match) for two in both), marked))
    return sum(scores) / len(scores)


@pytest.mark.parametrize(
    ("match", "value", "counts"), [("exact", 0.4, [2, 2, 0, 2]), ("overlap", 0.8, [4, 0, 0, 2])]
)
def test_a_worked_example_also_on_its_threshold(match, value, counts):
    fields = {**PAIR, **F1, "span_match": match, "min_value": value}
    outcome = gate(WORKED, **fields)
    assert (outcome.success, outcome.observed_value) == (True, value)
    assert reasons(gate(WORKED, **fields, strict_min=True)) == ["below_min"]
    spans = outcome.details["spans"]
    assert [spans[kind] for kind in ("matched", "boundary", "label", "missed")] == counts
    assert "not corrected for chance" in outcome.details["summary"]
    assert "landis_koch" not in outcome.details


@pytest.mark.parametrize("match", ["exact", "overlap"])
@pytest.mark.parametrize("block", [20, 10**6])
def test_f1_of_the_whole_and_of_each_group_follows_the_definition(match, block, monkeypatch):
    monkeypatch.setattr(matching, "_SPANS_AT_A_TIME", block)
    rows = random_spans(1, 60, gaps=0.2)
    data, groups = {**as_cells(rows), "desk": [0, 1] * 30}, ["label", "rater_pair"]
    found = kx.agreement(data, **PANEL, span_match=match, segment_by=["desk"], for_each=groups)
    assert found.value == close(mean_f1(rows, match))

    parts = {f"desk={desk}": rows[desk::2] for desk in (0, 1)}
    for first, second in combinations(range(3), 2):
        name = f"'{'abc'[first]}' and '{'abc'[second]}'"
        parts[name] = [[row[first], row[second]] for row in rows]
    for label in "PQ":
        parts[f"'{label}'"] = [
            [each and {span for span in each if span[2] == label} for each in row] for row in rows
        ]
    expected = {name: close(mean_f1(part, match)) for name, part in parts.items()}
    assert {group["name"]: group["value"] for group in found.groups} == expected
    for each in found.details["spans"]["per_label"]:
        assert each["value"] == expected[f"'{each['label']}'"]


def test_spans_that_only_touch_do_not_overlap_and_one_matches_only_one():
    rows = [[{(0, 5, "P")}, {(5, 9, "P")}], [{(0, 9, "P")}, {(0, 4, "P"), (5, 9, "P")}]]
    assert kx.agreement(as_cells(rows), **PAIR, **F1, span_match="overlap").value == close(2 / 5)


def jackknife(rows, size):
    whole = mean_f1(rows)
    moves = [mean_f1(rows[:at] + rows[at + size :]) - whole for at in range(0, len(rows), size)]
    return float(sum(move**2 for move in moves) * (len(moves) - 1) / len(moves)) ** 0.5


def test_the_error_is_from_leaving_out_each_item_or_cluster():
    rows = [row for row in random_spans(2, 12) for _ in range(3) if any(row)]
    data = {**as_cells(rows), "page": np.arange(len(rows)) // 3}
    found = kx.agreement(data, **PANEL)
    assert found.standard_error == close(jackknife(rows, 1))
    clustered = kx.agreement(data, **PANEL, cluster_by=["page"])
    assert clustered.standard_error == close(jackknife(rows, 3))
    assert clustered.confidence_interval[0] < found.confidence_interval[0] < found.value


def test_a_sampling_weight_moves_the_value_as_copies_would():
    rows = random_spans(3, 20)
    data = {**as_cells(rows), "weight": [3] * 5 + [1] * 15}
    found = kx.agreement(data, **PANEL, weight_column="weight")
    assert found.value == close(mean_f1(rows + rows[:5] * 2))


def test_items_with_no_span_are_no_evidence():
    marked = [[{(0, at + 1, "P")}] * 2 for at in range(5)]
    few, padded = (
        kx.agreement(as_cells(marked + [[set()] * 2] * n), **PAIR, **F1) for n in (0, 500)
    )
    assert padded.confidence_interval == few.confidence_interval == (close(0.025**0.2), 1)
    blank = as_cells([[set()] * 2] * 50)
    assert reasons(gate(blank, **PAIR, **F1, for_each="label", min_value=0.5))[0] == "undefined"


def test_a_failure_says_how_the_spans_differ():
    rows = [[{(0, 5, "P"), (9, 12, "L")}, {(0, 5, "Q"), (9, 12, "L")}]] * 3
    rows += [[{(0, 5, "P")}, set()]]
    found = findings(gate(as_cells(rows), **PAIR, **F1, min_value=0.8).details)["span_differences"]
    assert (found["boundary"], found["label"], found["missed"]) == (0, 3, 1)
    assert "75% in its label" in found["message"]
    disputes = kx.disputed_items(as_cells(rows), **PAIR, **F1)
    assert disputes["disagreement"].tolist() == [1, 0.5, 0.5, 0.5]


def test_the_interval_holds_the_value_of_the_population():
    population, rng = random_spans(4, 3000), np.random.default_rng(4)
    truth, misses = mean_f1(population), 0
    for _ in range(100):
        sample = [population[at] for at in rng.integers(len(population), size=30)]
        lower, upper = kx.agreement(as_cells(sample), **PANEL).confidence_interval
        misses += not lower <= truth <= upper
        assert upper - lower < 0.35
    assert misses <= 8
