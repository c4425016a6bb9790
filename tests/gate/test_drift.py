"""Sudden and slow falls of the whole batch and of its groups, through a history in a folder."""

import pandas as pd
import pytest

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.following import Following
from kappa_expectations.gate.outcome import count, evaluate
from kappa_expectations.series.identity import Stream
from tests import helpers
from tests.series.support import DRIFT, GATE, counts, day, on

STEADY = dict.fromkeys(range(1, 31), 0.9)


@pytest.fixture
def run(tmp_path):
    def run(days, fields=GATE, **options):
        """The details of the last of the days, each of which is a kappa or a frame."""
        fields = {**fields, **DRIFT, "history": str(tmp_path), **options}
        check = Check.of(fields)
        for number, given in days.items():
            data = given if isinstance(given, pd.DataFrame) else counts(given)
            state = count(MemorySource(data), check.counted_layout)
            following = Following(check, {"kwargs": fields}, Stream("feed", {}, on(number)), "")
            outcome = following.judged(lambda past, at=state: evaluate(check, at, history=past))
        return outcome.details

    return run


def decline(first, last, start=0.9, step=0.002):
    return {at: round(start - step * (at - first + 1), 6) for at in range(first, last + 1)}


def test_a_slow_decline_is_held_against_the_first_thirty_batches(run):
    assert "slow drift was not judged" in run(STEADY)["summary"]
    # At a slope of 0.002, an average that decays by 0.8 lags by 0.008: it is 0.05 down on day 59.
    passed = run(decline(31, 58))
    assert (passed["reasons"], "not judged" in passed["summary"]) == ([], False)
    fallen = run({59: 0.842, 60: 0.84})
    assert fallen["reasons"] == ["dropped"]
    assert fallen["drift"]["reference"] == pytest.approx(0.9)
    assert fallen["drift"]["level"] == pytest.approx(0.848, abs=1e-4)
    assert "its moving average fell by 0.052 from the reference of 0.900" in fallen["summary"]


def test_pruning_the_first_batches_does_not_move_the_reference(run, tmp_path):
    run(STEADY | decline(31, 70, step=0.001))
    for record in sorted(tmp_path.rglob("*.json"))[:-1]:
        record.unlink()
    assert run({71: 0.859})["drift"]["reference"] == pytest.approx(0.9)


def test_an_ordinary_batch_after_an_incident_passes(run):
    assert run(STEADY | {31: 0.9, 32: 0.1})["reasons"] == ["below_min", "dropped"]
    # It is 0.03 down, which on 1,000 items is noise.
    recovered = run({33: counts(0.872, 1000)}, max_drop=0.02)
    assert recovered["drift"]["level"] == pytest.approx(0.9, abs=0.001)
    assert recovered["reasons"] == []


def test_a_good_batch_after_poor_ones_passes(run):
    poor = run(dict.fromkeys(range(1, 15), counts(0.72, 200)), baseline=0.8, max_drop=0)
    good = run({15: counts(0.8, 200)}, baseline=0.8, max_drop=0)
    assert (poor["reasons"], good["reasons"]) == (["dropped"], [])
    assert good["drift"]["level"] < 0.74


def test_a_bad_first_week_does_not_hide_a_slow_decline(run):
    fallen = run(STEADY | dict.fromkeys(range(1, 8), 0.3) | decline(31, 60))
    assert fallen["drift"]["reference"] == pytest.approx(0.9)
    assert fallen["reasons"] == ["dropped"]


def test_a_number_is_the_reference_from_the_first_batch_on(run):
    noisy = counts(0.72, 200)
    assert run({1: noisy}, baseline=0.8, max_drop=0)["reasons"] == []
    fallen = run(dict.fromkeys(range(2, 15), noisy), baseline=0.8, max_drop=0)
    assert [fall["slow"] for fall in fallen["drift"]["falls"]] == [True]
    assert fallen["baseline"] == {"value": 0.8}


def test_a_new_level_fails_until_it_is_accepted_and_is_then_held(run):
    stuck = run(STEADY | dict.fromkeys(range(31, 36), 0.8))
    assert f"low since {day(31)} (if that level is right, accept it with" in stuck["summary"]
    assert run({36: 0.8}, baseline_since=day(31))["reasons"] == []
    assert run({37: 0.7}, baseline_since=day(31))["baseline"]["value"] == pytest.approx(0.8)
    assert run({20: 0.7}, baseline_since=day(31))["baseline"]["value"] == pytest.approx(0.9)


def test_the_batch_after_an_accepted_level_is_compared_with_the_batches_that_showed_it(run):
    run({1: 0.9, 2: 0.8, 3: 0.8})
    fallen = run({4: 0.6}, baseline_since=day(2))
    assert (fallen["reasons"], fallen["baseline"]["runs"]) == (["dropped"], 2)


def test_a_fall_never_reads_as_zero(run):
    fallen = run({1: counts(0.9, 10**12), 2: counts(0.8999, 10**12)}, max_drop=0)
    assert "fell by 0.0001 from" in fallen["summary"]


def desks(small, n_desks=2):
    others = [counts(0.7 + at % 3 / 10, desk=f"d{at}") for at in range(n_desks - 1)]
    return pd.concat([*others, counts(small, 40_000, desk="small")])


def test_a_segment_is_compared_with_its_own_past_however_many_there_are(run):
    fallen = run({1: desks(0.95, 150), 2: desks(0.8, 150), 3: desks(0.8, 150)}, segment_by="desk")
    assert fallen["reasons"] == ["dropped"]
    assert fallen["problems"][0]["message"] == (
        "1 segment fell by more than max_drop=0.05, allowing for sampling noise: "
        f"desk='small' from 0.950 to 0.800 since {day(2)}"
    )


def test_a_segment_that_declines_slowly_is_named(run):
    days = {at: desks(kappa) for at, kappa in (STEADY | decline(31, 64)).items()}
    [fall] = run(days, segment_by="desk")["drift"]["falls"]
    assert (fall["name"], fall["slow"]) == ("desk='small'", True)


def test_more_groups_take_a_clearer_fall(run):
    def reasons(n_desks):
        days = {1: desks(0.9, n_desks), 2: desks(0.84, n_desks)}
        return run(days, segment_by="desk", series=str(n_desks))["reasons"]

    assert (reasons(2), reasons(100)) == (["dropped"], [])


def test_a_new_segment_is_not_compared_and_is_counted(run):
    found = run({1: desks(0.9), 2: desks(0.9, 3)}, segment_by="desk")
    assert "1 group had no past to be compared with" in found["summary"]


def test_the_vendor_that_drifts_is_named_first(run):
    def panel(seed, guesses):
        frame = helpers.panel(seed, 5000, 5, skill=0.95)
        frame.loc[:guesses, "d"] = frame.d[::-1].to_numpy()[: guesses + 1]
        return frame

    fields = {"column_list": list("abcde"), "min_value": 0.5}
    fallen = run({1: panel(1, 0), 2: panel(2, 600)}, fields, for_each="rater")
    assert [fall["name"] for fall in fallen["drift"]["falls"]] == ["'d'"]
