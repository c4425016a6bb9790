import pytest

import kappa_expectations as kx
from tests.report.support import POOR

PAIR = {"column_A": "a", "column_B": "b"}


def test_it_passes_on_the_bound_and_explains_a_failure():
    kx.assert_agreement(POOR, **PAIR, min_value=0.4)
    with pytest.raises(AssertionError) as raised:
        kx.assert_agreement(POOR, **PAIR, min_value=0.6, id_columns=["id"])
    first, *rest = str(raised.value).splitlines()
    assert first.endswith("0.400 is below the minimum of 0.6. [below_min]")
    assert ["no", "35", "15", "50"] in [line.split() for line in rest]
    assert "Disputed items, worst first (5 of 30)" in rest


def test_two_frames_are_joined_on_their_key():
    first, second = POOR.rename(columns={"a": "label"}), POOR.rename(columns={"b": "label"})
    with pytest.raises(AssertionError, match=r"0\.400 is below"):
        kx.assert_agreement(first, second[::-1], column="label", key_columns="id", min_value=0.6)


@pytest.mark.parametrize(
    ("frame", "reason"), [(POOR[:0], "no_items"), (POOR[["a"]], "missing_column")]
)
def test_data_that_cannot_be_measured_fails(frame, reason):
    with pytest.raises(AssertionError, match=reason):
        kx.assert_agreement(frame, **PAIR, min_value=-1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs min_value"),
        ({"min_value": 0.1, "row_condition": "id > 5"}, "not an option"),
        ({"min_value": 0.1, "baseline": "history", "max_drop": 0.1}, "stored runs"),
    ],
)
def test_options_that_would_check_nothing_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        kx.assert_agreement(POOR, **PAIR, **options)
