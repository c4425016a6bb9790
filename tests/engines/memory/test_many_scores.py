"""Large frames of scores are summed or counted, and must give what their long form gives."""

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx

FORMS = [{"coefficient": "krippendorff_alpha", "level": "interval"}, {"coefficient": "icc2"}]


def scores(offset=0.0):
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(150_000, 1)) + rng.normal(size=(150_000, 2)) / 2 + [0, 0.3] + offset
    grid[:40_000, 0] = np.nan
    grid[-500:, 1] = -999
    return pd.DataFrame(grid, columns=["a", "b"])


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize(
    "frame", [scores(), scores(1e9), scores().round()], ids=["plain", "offset", "scale"]
)
def test_wide_equals_long(frame, form):
    wide = kx.agreement(frame, column_list=["a", "b"], missing_values=[-999], **form)
    rows = frame.rename_axis("item").reset_index().melt("item")
    fields = {"item_columns": "item", "rater_column": "variable", "label_column": "value"}
    long = kx.agreement(rows, **fields, missing_values=[-999], **form)
    assert wide.n_items == long.n_items == 109_500
    assert wide.value == pytest.approx(long.value, abs=1e-10)
    assert wide.confidence_interval == pytest.approx(long.confidence_interval, abs=1e-10)


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize("frame", [scores(), scores().round()], ids=["plain", "scale"])
def test_one_infinity_among_them_is_refused(frame, form):
    frame = frame.copy()
    frame.loc[77_777, "b"] = np.inf
    with pytest.raises(kx.DataError, match="unsupported_values: column 'b' holds inf"):
        kx.agreement(frame, column_list=["a", "b"], **form)


def test_an_infinity_is_refused_on_an_item_that_is_left_out():
    frame = scores()
    frame.loc[7, "b"] = np.inf
    with pytest.raises(kx.DataError, match="unsupported_values: column 'b' holds inf"):
        kx.agreement(frame, column_list=["a", "b"], **FORMS[0])


def test_a_rater_whose_scores_all_stand_alone_fails_the_gate():
    truth = np.random.default_rng(0).normal(size=700_000)
    frame = pd.DataFrame({"a": truth, "b": truth, "c": np.nan})
    frame.loc[:9] = [np.nan, np.nan, 1.5]
    with pytest.raises(AssertionError, match="no rating in column 'c' can be compared"):
        kx.assert_agreement(frame, column_list=list(frame), min_value=0.5, **FORMS[0])
