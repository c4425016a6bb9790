import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import close, from_table, panel, refusal

# Cohen (1968), table 1, whose kappa is 0.492 and is (140 - 82) / (200 - 82) exactly.
COUNTS, KAPPA = [[88, 14, 18], [10, 40, 10], [2, 6, 12]], 58 / 118
KEYED = {"column": "label", "key_columns": ["id"]}


def test_a_confusion_table_gives_what_its_items_give():
    items = from_table(COUNTS, ["x", "y", "z"])
    by_item = kx.cohen_kappa(items["a"], items["b"])
    with_totals = pd.crosstab(items["a"], items["b"], margins=True)
    for table in (
        with_totals,
        with_totals.iloc[:-1, [2, 0, 1]],
        with_totals[:-1].rename(columns={"All": "n"}),
    ):
        assert kx.cohen_kappa(table=table).details == by_item.details
    assert kx.cohen_kappa(table=COUNTS).value == close(KAPPA)
    ordered = {"weights": "linear", "labels": ["x", "y", "z"]}
    assert (
        kx.cohen_kappa(table=COUNTS, **ordered).value
        == kx.cohen_kappa(items["a"], items["b"], **ordered).value
    )


@pytest.mark.parametrize(
    "table",
    [
        [[1, 2], [3]],
        [[1, 2, 3], [4, 5, 6]],
        [[0.4, 0.1], [0.1, 0.4]],
        [[5, 1, 6], [2, 7, 9], [7, 8, 15]],
    ],
    ids=["ragged", "not square", "shares", "untitled totals"],
)
def test_a_table_that_is_not_plain_counts_is_refused(table):
    assert refusal(kx.cohen_kappa, table=table).reason == "unsupported_values"


def feeds_of(frame):
    return {name: pd.DataFrame({"id": frame.index, "label": frame[name]})[::-1] for name in frame}


def test_feeds_give_what_their_columns_give_under_any_names():
    frame = panel(0)
    feeds, expected = feeds_of(frame), kx.agreement(frame, column_list=list(frame))
    assert kx.agreement(feeds=feeds, **KEYED).details == expected.details
    feeds["b"] = feeds["b"].rename(columns={"id": "key", "label": "tone"})
    columns, keys = {"a": "label", "b": "tone", "c": "label"}, {"a": "id", "b": "key", "c": "id"}
    assert kx.agreement(feeds=feeds, column=columns, key_columns=keys).details == expected.details
    with pytest.raises(ValueError, match="an entry for each"):
        kx.agreement(feeds=feeds, column={"b": "tone"}, key_columns=keys)


def test_a_cut_feed_fails_by_name():
    feeds = feeds_of(panel(0, 200, skill=0.95))
    kx.assert_agreement(feeds=feeds, **KEYED, min_value=0.6)
    with pytest.raises(AssertionError, match="'c' rated 170"):
        kx.assert_agreement(feeds=feeds | {"c": feeds["c"][:170]}, **KEYED, min_value=0.6)


def test_one_frame_cannot_be_two_feeds():
    feeds = feeds_of(panel(0))
    assert refusal(kx.agreement, feeds["a"], feeds["a"], **KEYED).reason == "same_source"
    assert refusal(kx.agreement, feeds=feeds | {"c": feeds["a"]}, **KEYED).reason == "same_source"
    assert kx.agreement(feeds["a"], feeds["a"].copy(), **KEYED).value == 1
