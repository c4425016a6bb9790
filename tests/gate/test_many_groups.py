from functools import partial

import numpy as np
import pandas as pd
import pytest

from benchmarks.rates import groups as simulated
from benchmarks.rates.panels import EVEN, GRADES, RARE, Panel
from tests.helpers import LONG, PAIR, from_table, gate, melted, panel, reasons

GOOD, CHANCE, LOW = [[14, 1], [1, 14]], [[8, 7], [7, 8]], [[10, 5], [4, 11]]
LARGE, TINY = [[390, 110], [110, 390]], [[2, 1], [1, 1]]
FIELDS = {**PAIR, "segment_by": "part", "count_column": "n"}


def parts(*tables, among=100, filler=GOOD):
    counts = np.array([*tables, *[filler] * (among - len(tables))]).ravel()
    at = np.arange(len(counts))
    return {"a": at // 2 % 2, "b": at % 2, "part": at // 4, "n": counts}


def judged(*tables, among=100, filler=GOOD, **rule):
    return gate(parts(*tables, among=among, filler=filler), **FIELDS, **({"min_value": 0.6} | rule))


def first_status(outcome):
    return next(g["status"] for g in outcome.details["groups"] if g["key"]["part"] == 0)


# The bounds come from a separate program.
@pytest.mark.parametrize(
    ("table", "bound", "status"),
    [
        (CHANCE, 0.670388, "failed"),
        (LOW, 0.860378, "unproven"),
        (LARGE, 0.647911, "failed"),
        (TINY, 0.995038, "unproven"),
    ],
)
def test_a_group_fails_if_its_adjusted_bound_is_not_comfortably_good(table, bound, status):
    outcome = judged(table)
    [groups] = outcome.measurement.groups
    assert groups.estimates.among(100).upper[0] == pytest.approx(bound, abs=1e-6)
    assert (first_status(outcome), outcome.success) == (status, status == "unproven")


def test_an_unproven_group_is_named_on_a_pass_and_listed_after_the_failed():
    found = judged(LOW).details
    assert "1 of 100 segments is unproven" in found["summary"]
    assert "part=0 at 0.400" in found["summary"]
    found = judged(LOW, CHANCE).details
    assert [g["status"] for g in found["groups"][:3]] == ["failed", "unproven", "passed"]
    assert found["group_counts"] == {"failed": 1, "unproven": 1, "passed": 98, "not_judged": 0}


def test_up_to_ten_groups_that_vary_are_each_held_to_the_threshold():
    assert first_status(judged(LOW, among=10)) == "failed"
    assert first_status(judged(LOW, among=11)) == "unproven"
    assert first_status(judged(LOW, *[GOOD] * 9, filler=[[30, 0], [0, 0]])) == "failed"
    assert first_status(judged(LOW, group_rule="each")) == "failed"


def test_small_groups_fail_together():
    outcome = judged(*[TINY] * 20, min_items=30)
    assert "the 20 segments of 4 to 15 items fail together, at 0.167" in outcome.details["summary"]
    pool = outcome.details["pools"][0]
    assert (pool["status"], pool["n_items"], pool["key"]["n_groups"]) == ("failed", 100, 20)
    assert (reasons(outcome), outcome.details["group_counts"]["failed"]) == (["group_failed"], 0)


def test_a_pool_keeps_its_unanimous_members():
    same = [[[5, 0], [0, 0]], [[0, 0], [0, 5]]] * 20
    assert judged(*[TINY] * 20, *same).success


@pytest.mark.parametrize("group_rule", ["adjusted", "each"])
@pytest.mark.parametrize("among", [3, 100])
def test_min_items_excuses_noise_and_never_proof(among, group_rule):
    rule = {"min_items": 100, "among": among, "group_rule": group_rule}
    rule["filler"] = np.multiply(GOOD, 10)
    assert first_status(judged([[0, 15], [15, 0]], **rule)) == "failed"
    assert first_status(judged(LOW, **rule)) == "unproven"
    assert first_status(judged(GOOD, **rule)) == "not_judged"


def test_each_still_pools_the_groups_that_min_items_excuses():
    rule = {"min_items": 30, "group_rule": "each"}
    assert reasons(judged(*[TINY] * 20, **rule)) == ["group_failed"]
    assert judged(TINY, TINY, **rule).success


def test_a_lower_bound_gate_asks_each_group_for_proof():
    rule = {"gate_on": "lower_bound", "filler": np.multiply(GOOD, 10)}
    assert judged(**rule).success
    assert first_status(judged(GOOD, **rule)) == "failed"


def test_an_upper_bound_gate_asks_for_proof_of_missing_the_minimum_itself():
    assert first_status(judged(CHANCE, gate_on="upper_bound")) == "unproven"
    assert first_status(judged(np.multiply(CHANCE, 2), gate_on="upper_bound")) == "failed"


def test_a_maximum_mirrors_the_minimum():
    rule = {"min_value": None, "max_value": 0.8, "filler": LOW}
    assert first_status(judged(GOOD, **rule)) == "unproven"
    assert first_status(judged([[200, 0], [0, 200]], **rule)) == "failed"


@pytest.mark.parametrize(("n_items", "status"), [(2, "unproven"), (30, "failed")])
def test_scores_that_tie_are_a_fault_only_on_enough_items(n_items, status):
    frame = panel(0, 3000, 2, 5, skill=0.95).assign(part=lambda rows: 1 + rows.index // 100)
    frame = pd.concat([frame, pd.DataFrame({"a": [3] * n_items, "b": 4, "part": 0})])
    fields = {"coefficient": "icc3", "segment_by": "part", "min_value": 0.6}
    assert first_status(gate(frame, **PAIR, **fields)) == status


def test_rare_labels_that_are_never_agreed_on_fail_together():
    rare = np.arange(2, 82)
    frame = pd.concat([from_table([[1000, 20], [20, 1000]]), pd.DataFrame({"a": rare, "b": 0})])
    outcome = gate(frame, **PAIR, for_each="label", min_value=0.6)
    assert "the 80 labels of 1 to 63 ratings fail together" in outcome.details["summary"]


def test_a_pool_of_raters_has_no_more_items_than_the_batch():
    frame = melted(panel(0, 12, 10))
    outcome = gate(frame, **LONG, for_each="rater_pair", min_value=0.6)
    assert [pool["n_items"] for pool in outcome.details["pools"]] == [12]


@pytest.mark.parametrize(
    "generated", [Panel(EVEN), Panel(RARE), Panel(GRADES, coefficient="icc2")], ids=str
)
def test_healthy_batches_seldom_fail(generated):
    batch = partial(simulated.segments, generated, 100, 0.7)
    assert simulated.failure_rate(batch, n_batches=200) <= 0.04


def test_a_bad_segment_is_usually_caught():
    assert simulated.failure_rate(simulated.FAULTS["30 items at 0"](EVEN), n_batches=200) >= 0.55
