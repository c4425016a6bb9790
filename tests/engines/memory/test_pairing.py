import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import PAIR, refusal

A, B = list("xxyy"), list("xyyy")


def kappa(a, b):
    return kx.agreement({"a": a, "b": b}, **PAIR).value


def test_mappings_are_paired_by_key():
    a, b = dict(zip("pqrs", A, strict=True)), dict(zip("srqpt", [*B[::-1], "x"], strict=True))
    found = kx.agreement({"a": a, "b": b}, **PAIR)
    assert (found.value, found.details["left_out"]) == (0.5, {"missing_label": 1})


@pytest.mark.parametrize(
    "other", [dict(enumerate(B)), {"w", "x", "y", "z"}, "xyyy"], ids=["dict", "set", "str"]
)
def test_what_has_no_order_of_items_is_not_paired_with_a_list(other):
    assert "give it as a list" in str(refusal(kappa, A, other))


@pytest.mark.parametrize(
    "ids", [(range(4), [3, 1, 2, 0]), ("pqrs", "qrst"), ([7, 8, 9, 9], [9, 9, 8, 7])]
)
def test_series_whose_shared_ids_are_in_other_places_are_refused(ids):
    a, b = pd.Series(A, list(ids[0])), pd.Series(B, list(ids[1]))
    assert "reindex" in str(refusal(kappa, a, b))


@pytest.mark.parametrize(
    "ids", [("pqrs", "pqrs"), ([9, 2, 7, 0], range(4)), ([0, 2, 4, 6], [1, 3, 5, 7])]
)
def test_series_with_the_same_ids_or_unrelated_ones_go_by_position(ids):
    assert kappa(pd.Series(A, list(ids[0])), pd.Series(B, list(ids[1]))) == 0.5
