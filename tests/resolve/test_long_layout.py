import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, close, gate, melted, panel, reasons, refusal, rows_of
from tests.stats import naive

WIDE = panel(5, 20, 3).map("xyz".__getitem__)
ROWS = melted(WIDE).assign(when=5)
FLEISS = naive.value(rows_of(WIDE), "fleiss_kappa")
LATEST = {"on_duplicates": "latest", "order_column": "when"}


def with_rows(*rows):
    return pd.concat([ROWS, pd.DataFrame(rows, columns=ROWS.columns)], ignore_index=True)


def test_identical_repeats_count_once_and_are_reported():
    found = kx.agreement(pd.concat([ROWS, ROWS[:7]]), **LONG)
    assert found.value == close(FLEISS)
    assert found.details["duplicates"] == {"repeated_rows": 7, "conflicts": 0}


def test_conflicting_repeats_fail_with_an_example():
    outcome = gate(with_rows([9, "b", "new", 6], [4, "c", "new", 6]), **LONG, min_value=0)
    assert (reasons(outcome), outcome.observed_value) == (["duplicate_ratings"], None)
    for part in ("2 items", "item=4", "'c'", "'new'", "on_duplicates"):
        assert part in outcome.details["summary"]


def test_a_conflict_between_unknown_labels_is_told_as_it_is():
    error = refusal(kx.agreement, with_rows([4, "c", "oops", 6]), **LONG, labels=list("xyz"))
    assert error.reasons == ["unknown_labels", "duplicate_ratings"]
    assert f"gave {WIDE['c'][4]!r} and 'oops'" in str(error)


def test_drop_leaves_out_the_whole_item():
    found = kx.agreement(with_rows([4, "c", "new", 6]), **LONG, on_duplicates="drop")
    assert found.value == close(naive.value(rows_of(WIDE.drop(4)), "fleiss_kappa"))
    assert (found.coverage, found.details["left_out"]) == (0.95, {"duplicates": 1})


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (9, 10),
        ("9", "10"),
        (2**62, 2**62 + 1),
        ("2027-01-31T09:30+02:00", "2027-01-31T08:30Z"),
        (pd.Timestamp("2027-01-31"), pd.Timestamp("2027-01-31") + pd.Timedelta(1)),
    ],
)
def test_latest_goes_by_number_or_time(earlier, later):
    rows = pd.concat([ROWS.assign(when=later), ROWS[:9].assign(label="old", when=earlier)])
    assert kx.agreement(rows, **LONG, **LATEST).value == close(FLEISS)


@pytest.mark.parametrize("when", [5, None])
def test_a_tied_or_empty_order_settles_nothing(when):
    error = refusal(
        kx.agreement, with_rows([4, "c", "new", 1]).replace({"when": {1: when}}), **LONG, **LATEST
    )
    assert error.reasons == ["duplicate_ratings"]


def test_an_order_that_could_be_read_two_ways_is_refused():
    rows = with_rows([4, "c", "new", 6]).replace({"when": {5: "01/02/2027", 6: "02/01/2027"}})
    assert refusal(kx.agreement, rows, **LONG, **LATEST).reasons == ["unsupported_values"]


@pytest.mark.parametrize("null", [None, " "])
def test_rows_with_no_item_id_are_never_pooled(null):
    found = kx.agreement(with_rows([null, "a", "x", 5], [null, "b", "y", 5]), **LONG)
    assert (found.value, found.coverage) == (close(FLEISS), 20 / 22)
    assert found.details["left_out"] == {"no_item_id": 2}


def test_rows_with_no_rater_id_are_counted_and_left_out():
    rows = with_rows([0, None, "x", 5], [30, "", "y", 5], [30, None, "y", 5])
    outcome = gate(rows, **LONG, min_value=0, min_coverage=1)
    assert outcome.observed_value == close(FLEISS)
    assert outcome.details["left_out"] == {"missing_label": 1, "no_rater_id": 3}
    assert "3 rows had no rater id" in outcome.details["summary"]


def test_a_composite_key_is_not_glued_together():
    rows = ROWS.assign(
        doc=["1", "11"] * 30, line=[f"{'1' * (1 - at % 2)}{at // 2}" for at in ROWS["item"]]
    )
    assert kx.agreement(rows, **LONG | {"item_columns": ["doc", "line"]}).value == close(FLEISS)


def test_a_rater_is_the_same_as_a_number_and_as_text():
    rows = {"item": [0, 0, 1, 1], "rater": [7, 8, "7", " 8"], "label": list("xxyy")}
    assert kx.agreement(rows, **LONG).details["raters"] == ["7", "8"]


def test_items_with_one_rating_lower_coverage():
    outcome = gate(with_rows(*([at, "a", "x", 5] for at in range(20, 25))), **LONG, min_value=0)
    assert (reasons(outcome), outcome.details["coverage"]) == (["low_coverage"], 0.8)


def test_a_coefficient_that_does_not_fit_the_design_names_one_that_does():
    assert "fleiss_kappa" in str(refusal(kx.agreement, ROWS, **LONG, coefficient="cohen_kappa"))
    crowd = melted(panel(5, 20, 3)).assign(rater=range(60))
    assert "use icc1" in str(refusal(kx.agreement, crowd, **LONG, coefficient="icc2"))
    expected = naive.value(rows_of(panel(5, 20, 3)), "icc1")
    assert kx.agreement(crowd, **LONG, coefficient="icc1").value == close(expected)
