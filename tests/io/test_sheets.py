import openpyxl
import pytest

from kappa_expectations.io import sheets
from tests.io.support import HEADER, ITEMS, KAPPA, PAIR, checked, rows_as


def edited(path, merged=(), **cells):
    book = openpyxl.load_workbook(path)
    for area in merged:
        book.active.merge_cells(area)
    for name, value in cells.items():
        book.active[name] = value
    book.save(path)
    return path


def test_rows_of_errors_are_items_with_no_labels(tmp_path):
    rows = [HEADER, *ITEMS[:30], *[["#REF!"] * 3] * 25, *ITEMS[30:], *[["#N/A"] * 3] * 25]
    found = checked(rows_as(tmp_path, rows, "a.xlsx"), *PAIR)
    assert (found["value"], found["coverage"]) == (pytest.approx(KAPPA), 0.5)


@pytest.mark.parametrize("more", [{}, {"E1": "#REF!"}])
def test_a_merged_cell_covers_its_rows(tmp_path, more):
    path = rows_as(tmp_path, [("desk", *HEADER[1:]), *ITEMS], "a.xlsx")
    edited(path, ["A2:A23", "A24:A51"], A2="fx", A24="oil", **more)
    groups = checked(path, *PAIR, "--segment-by", "desk")["groups"]
    assert sorted(group["n_items"] for group in groups) == [22, 28]


def test_a_cell_merged_across_raters_is_one_rating(tmp_path):
    path = edited(rows_as(tmp_path, [HEADER, *ITEMS], "a.xlsx"), ["B22:C22"])
    assert checked(path, *PAIR)["n_items"] == 49


def test_a_stray_cell_far_away_is_read_without_the_rectangle_around_it(tmp_path, monkeypatch):
    monkeypatch.delattr(sheets, "CalamineWorkbook")
    path = edited(rows_as(tmp_path, [HEADER, *ITEMS], "a.xlsx"), ZZ100000="note")
    found = checked(path, *PAIR)
    assert (found["value"], found["coverage"]) == (pytest.approx(KAPPA), 50 / 51)
