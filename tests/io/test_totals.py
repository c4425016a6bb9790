import pytest

from tests.io.support import HEADER, ITEMS, PAIR, checked, refused, rows_as

pytestmark = pytest.mark.usefixtures("small_blocks")
# The columns add up to 465 and 495, and their means are 15.5 and 16.5.
SCORES = [(f"d{at}", at, at + at % 3) for at in range(1, 31)]
ICC = [*PAIR, "--coefficient", "icc3"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "ending",
    [
        [("Total", 465, 495)],
        [("Total (n=30)", 465, 495), ("", "", "")],
        [("", 465, 495)],
        [("Column totals", 465, 495)],
        [("Mean:", 15.5, 16.5), ("Note", "", "")],
    ],
    ids=lambda ending: ending[0][0],
)
def test_a_row_that_sums_up_scores_is_refused(tmp_path, name, ending):
    assert "holds totals" in refused(rows_as(tmp_path, [HEADER, *SCORES, *ending], name), *ICC)


@pytest.mark.parametrize(
    "last",
    [
        ("Total", 50, 50),
        ("Count", 25, 30),
        ("", 50, 50),
        ("Gesamt", 50, 50),
        ("% agree", "70%", "70%"),
    ],
)
def test_a_row_that_counts_labels_is_refused(tmp_path, last):
    items = [(at, a.replace("007", "x"), b.replace("007", "x")) for at, a, b in ITEMS]
    assert "holds totals" in refused(rows_as(tmp_path, [HEADER, *items, last]), *PAIR)


@pytest.mark.parametrize(
    "last",
    [("Total Recall", 40, 41), ("total", 3, 3), ("mean", 15, 16), ("mean", 39, 39), ("", 33, 34)],
)
def test_an_item_that_sums_up_nothing_is_kept(tmp_path, last):
    assert checked(rows_as(tmp_path, [HEADER, *SCORES, last]), *ICC)["n_items"] == 31
