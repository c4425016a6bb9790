import pandas as pd
import pytest

from tests.io.support import (
    CLEAN,
    FRAME,
    HEADER,
    ITEMS,
    LABELS,
    PAIR,
    assert_clean,
    checked,
    invoke,
    refused,
    rows_as,
    saved_as,
    written,
)

pytestmark = pytest.mark.usefixtures("small_blocks")
every_format = pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet", "xlsx"])


def with_gap(frame):
    """Fifty blank rows in the middle."""
    return frame.astype("string").reindex([*range(25), *range(100, 150), *range(25, 50)])


@every_format
def test_a_blank_row_among_other_columns_is_no_item(tmp_path, suffix):
    path = saved_as(tmp_path, with_gap(FRAME), f"a.{suffix}")
    assert_clean(path)
    assert "Ignored 50 empty rows" in invoke("check", path, *PAIR).stderr


@every_format
def test_a_blank_row_among_raters_alone_is_an_unrated_item(tmp_path, suffix):
    path = saved_as(tmp_path, with_gap(FRAME.drop(columns="id")), f"a.{suffix}")
    assert checked(path, *PAIR)["coverage"] == 0.5


@every_format
@pytest.mark.parametrize("filled", ["id", "note"])
def test_a_row_with_any_cell_is_an_item(tmp_path, suffix, filled):
    frame = with_gap(FRAME.assign(note=None))
    frame[filled] = frame[filled].fillna("x").mask(frame.index == 0)
    assert checked(saved_as(tmp_path, frame, f"a.{suffix}"), *PAIR)["coverage"] == 0.5


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("again", [HEADER, ("ID", "Vendor A", "VENDOR_B")])
def test_a_header_that_comes_again_is_no_item(tmp_path, name, start, again):
    rows = [row[start:] for row in [HEADER, *ITEMS[:30], again, *ITEMS[30:], again]]
    assert_clean(path := rows_as(tmp_path, rows, name))
    assert "Ignored 2 repeated header rows" in invoke("check", path, *PAIR).stderr


def test_files_put_end_to_end_may_each_have_a_byte_order_mark(tmp_path):
    assert checked(written(tmp_path, f"\ufeff{CLEAN}" * 3), *PAIR)["n_items"] == 150


def test_a_header_that_comes_again_in_another_order_is_refused(tmp_path):
    rows = [HEADER, *ITEMS[:30], ("id", "vendor_b", "vendor_a"), *ITEMS[30:]]
    assert "in another order" in refused(rows_as(tmp_path, rows), *PAIR)


def test_labels_that_are_the_raters_names_stay_items(tmp_path):
    frame = pd.DataFrame(LABELS, columns=["A", "B"]).replace({"None": "A", "007": "B"})
    found = checked(
        saved_as(tmp_path, frame, "a.csv"), "--column", "A", "--column", "B", "--min", 0
    )
    assert found["confusion_matrix"] == [[20, 5], [10, 15]]


def test_such_labels_are_not_dropped_when_they_first_come_far_down(tmp_path):
    rows = [("id", "A", "B"), *enumerate(["tie"] * 300), (300, "A", "A"), (301, "A", "B")]
    rows, flags = (
        [(*row, "tie")[:3] for row in rows],
        ["--column", "A", "--column", "B", "--min", 0],
    )
    assert checked(rows_as(tmp_path, rows), *flags)["n_items"] == 302
    assert "rename the columns" in refused(rows_as(tmp_path, [row[1:] for row in rows]), *flags)
