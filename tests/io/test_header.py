import csv
import json

import pandas as pd
import pytest

from tests.io.support import (
    CLEAN,
    HEADER,
    ITEMS,
    KAPPA,
    LABELS,
    PAIR,
    assert_clean,
    checked,
    refused,
    rows_as,
    written,
)

pytestmark = pytest.mark.usefixtures("small_blocks")
both_kinds = pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
NUMBERED = [(at, {"None": 2, "007": 3}[a], {"None": 2, "007": 3}[b]) for at, a, b in ITEMS]
BY_NUMBER = ["--column", "2", "--column", "3", "--min", "0.3"]
QUESTIONS = ("Response ID", "Is it spam?", "Is it spam?")


@both_kinds
@pytest.mark.parametrize(
    "above",
    [
        [("Weekly labels",), ("Exported", "2027-01-05"), ("Week", 12, 2027), ()],
        [("", "Vendor A", "Vendor B")],
    ],
)
def test_a_title_is_skipped(tmp_path, name, above):
    assert_clean(rows_as(tmp_path, [*above, HEADER, *ITEMS], name))


@both_kinds
@pytest.mark.parametrize("first", [[HEADER], [("id", "one", "two")], []])
def test_items_above_a_later_header_are_not_dropped_unasked(tmp_path, name, first):
    later = [(*row, "ok") for row in [HEADER, *ITEMS]]
    path = rows_as(tmp_path, [*first, *ITEMS[20:30], (), *later], name)
    row = len(first) + 12
    assert f"--header {row} to leave the first out" in refused(path, *PAIR)
    assert_clean(path, "--header", row)


@both_kinds
def test_the_three_header_rows_of_qualtrics_are_known(tmp_path, name):
    imports = [json.dumps({"ImportId": each}) for each in ("_recordId", "QID1", "QID2")]
    top = [HEADER, QUESTIONS, imports]
    assert_clean(rows_as(tmp_path, [*top, *ITEMS[:30], *top, *ITEMS[30:]], name))


@both_kinds
def test_what_may_be_a_second_header_row_needs_the_flag(tmp_path, name):
    path = rows_as(tmp_path, [HEADER, QUESTIONS, *ITEMS], name)
    assert "row 2, 'Response ID, Is it spam?" in refused(path, *PAIR)
    assert_clean(path, "--header", "1-2")
    assert checked(path, *PAIR, "--header", "1")["n_items"] == 51


@pytest.mark.parametrize("start", [0, 1])
def test_a_rare_word_in_the_first_row_is_a_label(tmp_path, start):
    rows = [row[start:] for row in [HEADER, (50, "Tie", "Tie"), *NUMBERED]]
    assert checked(rows_as(tmp_path, rows), *PAIR)["n_items"] == 51


@both_kinds
def test_a_file_with_no_header_is_read_by_column_number(tmp_path, name):
    path = rows_as(tmp_path, [NUMBERED[20], *NUMBERED[:20], *NUMBERED[21:]], name)
    assert "--header 1 or --header none" in refused(path, *BY_NUMBER)
    assert "--header none" in checked(path, *PAIR)["summary"]
    found = checked(path, *BY_NUMBER, "--header", "none")
    assert (found["value"], found["n_items"]) == (pytest.approx(KAPPA), 50)


@pytest.mark.parametrize("header", [("item", 2, 3), ("", 2, 3)])
def test_raters_may_be_named_like_labels(tmp_path, header):
    found = checked(rows_as(tmp_path, [header, *NUMBERED, *[header] * bool(header[0])]), *BY_NUMBER)
    assert (found["value"], found["n_items"]) == (pytest.approx(KAPPA), 50)


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("start", [0, 1])
def test_row_names_from_r_are_not_a_column(tmp_path, separator, start):
    rows = [HEADER[start:], *((str(row[0] + 1), *row[start:]) for row in ITEMS)]
    assert_clean(rows_as(tmp_path, rows, "a.txt", delimiter=separator, quoting=csv.QUOTE_ALL))


def test_a_separator_after_each_item_moves_no_column(tmp_path):
    assert_clean(rows_as(tmp_path, [HEADER, *((*row, "") for row in ITEMS)]))


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
def test_a_last_column_with_no_name_is_not_taken_for_row_names(tmp_path, quoting):
    path = rows_as(tmp_path, [HEADER, *((*row, row[2]) for row in ITEMS)], quoting=quoting)
    assert "line 2 has 4 cells" in refused(path, *PAIR)


def test_a_header_of_numbers_from_pandas_is_a_header(tmp_path):
    pd.DataFrame(LABELS).replace({"None": "0", "007": "1"}).to_csv(tmp_path / "a.csv", index=False)
    assert (
        checked(tmp_path / "a.csv", "--column", "0", "--column", "1", "--min", 0)["n_items"] == 50
    )


@pytest.mark.parametrize("rows", ["0", "3-2", "first", "100"])
def test_the_flag_takes_only_rows(tmp_path, rows):
    assert "is not a row" in refused(written(tmp_path, CLEAN), *PAIR, "--header", rows)


@both_kinds
def test_a_second_row_of_names_with_no_id_is_not_an_agreeing_item(tmp_path, name):
    path = rows_as(tmp_path, [HEADER, ("", "label", "label"), *ITEMS], name)
    assert "--header 1-2" in refused(path, *PAIR)
    assert_clean(path, "--header", "1-2")
