import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import JOIN, close, gate, panel, reasons, refusal, rows_of
from tests.stats import naive

BOTH = panel(7, 20, 2).rename_axis("id").reset_index()
OURS, THEIRS = BOTH[["id", "a"]], BOTH[["id", "b"]][::-1]
LATEST = {"on_duplicates": "latest", "order_column": "when"}


def kappa(frame):
    return close(naive.value(rows_of(frame[["a", "b"]])))


def test_composite_keys_may_be_named_differently():
    ours = OURS.assign(day=OURS["id"] // 5, id=OURS["id"] % 5)
    theirs = pd.DataFrame({"d": THEIRS["id"] // 5, "n": THEIRS["id"] % 5, "a": THEIRS["b"]})
    found = kx.agreement(
        ours, theirs, column="a", key_columns=["day", "id"], other_key_columns=["d", "n"]
    )
    assert (found.value, found.details["raters"]) == (kappa(BOTH), ["a", "other.a"])


@pytest.mark.parametrize("write", [str, float, " {} ".format])
def test_a_whole_number_matches_its_plain_text(write):
    found = kx.agreement(OURS, THEIRS.assign(id=THEIRS["id"].map(write)), **JOIN)
    assert (found.value, found.coverage) == (kappa(BOTH), 1)


def test_huge_keys_stay_apart():
    ours = OURS.assign(id=OURS["id"].astype("uint64") + np.uint64(2**63))
    theirs = THEIRS.assign(id=[str(2**63 + key) for key in THEIRS["id"].tolist()])
    assert kx.agreement(ours, theirs, **JOIN).value == kappa(BOTH)


@pytest.mark.parametrize(("ours", "theirs"), [(int, "{:03}".format), ("k{}".format, "K{}".format)])
def test_keys_that_match_only_loosely_fail_with_a_hint(ours, theirs):
    feeds = OURS.assign(id=OURS["id"].map(ours)), THEIRS.assign(id=THEIRS["id"].map(theirs))
    outcome = gate(*feeds, **JOIN, min_value=0)
    assert reasons(outcome) == ["no_items", "low_coverage"]
    assert "20 would if letter case and leading zeros were ignored" in outcome.details["summary"]


def test_an_empty_overlap_is_said_once():
    outcome = gate(OURS, THEIRS.assign(id=THEIRS["id"].map("x{}".format)), **JOIN, min_value=0)
    assert outcome.details["summary"] == (
        "Cohen's kappa could not be measured: no item could be compared: "
        "20 only in the batch and 20 only in the other feed."
    )


def test_every_key_that_does_not_pair_up_is_counted_under_its_cause():
    ours = OURS.assign(id=OURS["id"].mask(OURS["id"] < 2), a=OURS["a"].mask(OURS["id"] == 5))
    theirs = THEIRS.assign(id=THEIRS["id"].mask(THEIRS["id"] == 0))[3:]
    outcome = gate(ours, theirs, **JOIN, min_value=0)
    left_out = {"missing_label": 1, "only_in_batch": 3, "only_in_other": 1, "null_key": 3}
    assert (reasons(outcome), outcome.details["left_out"]) == (["low_coverage"], left_out)
    assert outcome.details["coverage"] == 14 / 22
    assert outcome.observed_value == kappa(BOTH[2:17].drop(5))


def test_a_key_with_a_null_part_matches_nothing():
    day = [None, *[1] * 19]
    feeds = OURS.assign(day=day), THEIRS.assign(day=day[::-1])
    found = kx.agreement(*feeds, **JOIN | {"key_columns": ["id", "day"]})
    assert found.details["left_out"] == {"null_key": 2}


@pytest.mark.parametrize("cut", [0, 1])
def test_a_cut_or_empty_feed_fails(cut):
    for size in (0, 4):
        feeds = [OURS, THEIRS]
        feeds[cut] = feeds[cut][:size]
        assert "low_coverage" in reasons(gate(*feeds, **JOIN, min_value=-1))


def test_a_doubled_feed_fails_even_if_its_copies_agree():
    error = refusal(kx.agreement, OURS, pd.concat([THEIRS, THEIRS]), **JOIN)
    assert error.reason == "duplicate_keys"
    assert "the other feed repeats 20 keys, such as id=0" in str(error)


def test_drop_leaves_out_repeated_keys():
    found = kx.agreement(pd.concat([OURS, OURS[:2]]), THEIRS, **JOIN, on_duplicates="drop")
    assert (found.value, found.details["left_out"]) == (kappa(BOTH[2:]), {"duplicates": 2})


def test_latest_settles_repeats_on_both_sides():
    ours = pd.concat([OURS.assign(when=2), OURS[:5].assign(a=9, when=1)])
    theirs = pd.concat([THEIRS[:5].assign(b=9, when=1), THEIRS.assign(when=2)])
    assert kx.agreement(ours, theirs, **JOIN, **LATEST).value == kappa(BOTH)
    tied = refusal(kx.agreement, ours.assign(when=1), theirs, **JOIN, **LATEST)
    unordered = refusal(kx.agreement, ours, theirs.drop(columns="when"), **JOIN, **LATEST)
    assert tied.reasons == unordered.reasons == ["duplicate_keys"]


def test_a_tie_between_equal_labels_is_no_conflict():
    # Text that was built at run time is equal without being the same object.
    first, second = (np.array([f"label {code}" for code in range(3)], object) for _ in range(2))
    labels = np.append(first[OURS["a"]], second[OURS["a"]])
    ours = {"id": [*OURS["id"]] * 2, "a": labels, "when": [1] * 40}
    theirs = THEIRS.assign(b=first[THEIRS["b"]])
    assert kx.agreement(ours, theirs, **JOIN, **LATEST).value == kappa(BOTH)


@pytest.mark.parametrize("options", [{}, {"segment_by": "part"}, {"coefficient": "icc2"}])
def test_keys_that_a_row_condition_removed_are_not_missed(options):
    ours, theirs = OURS.assign(part="x"), pd.concat([THEIRS, pd.DataFrame({"id": [99], "b": [1]})])
    outcome = gate(ours[:12], theirs, unfiltered=ours, **JOIN, min_value=-1, **options)
    assert (outcome.success, outcome.details["left_out"]) == (True, {"only_in_other": 1})
    coefficient = options.get("coefficient", "cohen_kappa")
    expected = naive.value(rows_of(BOTH[:12][["a", "b"]]), coefficient)
    assert outcome.observed_value == close(expected)


def test_a_segment_that_only_the_other_feed_has_fails():
    theirs = THEIRS.assign(part=np.where(THEIRS["id"] == 19, "lost", "x"))
    outcome = gate(OURS[:19].assign(part="x"), theirs, **JOIN, min_value=0, segment_by="part")
    assert reasons(outcome) == ["group_failed"]
    assert "part='lost' with 0% coverage" in outcome.details["summary"]


def test_a_segment_is_the_same_as_a_number_and_as_text():
    feeds = OURS[:19].assign(day=7), THEIRS.assign(day="7")
    outcome = gate(*feeds, **JOIN, min_value=0, segment_by="day")
    assert [(g["key"], g["coverage"]) for g in outcome.details["groups"]] == [({"day": 7}, 0.95)]


def test_a_missing_column_says_which_feed_lacks_it():
    assert "the other feed has no column 'b'" in str(refusal(kx.agreement, OURS, OURS, **JOIN))
