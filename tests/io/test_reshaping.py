"""The sheets that people keep by hand."""

import pandas as pd
import pytest

from tests.io.support import (
    FRAME,
    KAPPA,
    LABELS,
    PAIR,
    checked,
    invoke,
    refused,
    rows_as,
    saved_as,
    written,
)

both_kinds = pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
A, B = zip(*LABELS, strict=True)
QUESTIONS = [f"Story {at}" for at in range(50)]
TIMES = ["1/5/2027 9:30:12", "2027-01-05 10:02:00"]
LABEL = ["--column", "label", "--min", "0.3"]


def assert_whole(*arguments):
    found = checked(*arguments, "--min", "0.3")
    assert (found["value"], found["n_items"], found["coverage"]) == (pytest.approx(KAPPA), 50, 1)
    return found


@both_kinds
@pytest.mark.parametrize(
    "table",
    [
        [("", "yes", "no"), ("yes", 20, 5), ("no", 10, 15)],
        [("A by B", "no", "yes"), ("yes", 5, 20), ("no", 15, 10)],
        [("", 1, 2), (1, 20, 5), (2, 10, 15)],
        [(20, 5), (10, 15)],
        [("yes", "no"), (20, 5), (10, 15)],
        [("", "x", "y", "z"), ("x", 20, 5, ""), ("y", 10, 15, "")],
        [("", "yes", "no", "Total"), ("yes", 20, 5, 25), ("no", 10, 15, 25), ("Total", 30, 20, 50)],
        [("Table 1",), ("", "", "B", ""), ("", "", "x", "y"), ("A", "x", 20, 5), ("", "y", 10, 15)],
    ],
    ids=["plain", "reordered", "numbered", "bare", "columns", "blank", "totals", "textbook"],
)
def test_a_confusion_table_is_read(tmp_path, name, table):
    assert_whole(rows_as(tmp_path, table, name), "--table")


def test_a_table_from_r_has_no_corner(tmp_path):
    assert_whole(written(tmp_path, '"x","y"\n"x",20,5\n"y",10,15\n'), "--table")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_crosstab_from_pandas_is_read(tmp_path, suffix):
    table = pd.crosstab(FRAME.vendor_a, FRAME.vendor_b, margins=True)
    getattr(table, f"to_{suffix}")(tmp_path / f"a.{suffix}")
    assert_whole(tmp_path / f"a.{suffix}", "--table")


def test_numbers_in_the_margins_may_be_labels_or_counts(tmp_path):
    path = written(tmp_path, "0,1,2\n1,20,5\n2,10,15\n")
    assert "leave its corner blank" in refused(path, "--table", "--min", 0)


def test_a_confusion_table_is_not_taken_for_items(tmp_path):
    path = written(tmp_path, "A,yes,no\nyes,20,5\nno,10,15\n")
    assert "give --table" in refused(path, "--column", "yes", "--column", "no", "--min", 0)
    assert "give --table" in checked(path, *PAIR)["summary"]


@pytest.mark.parametrize("content", ["x\n", ",x,y\nx,1\ny,1,2,3\n", ",x,y\nx,-1,2\ny,1,many\n"])
def test_what_is_no_table_of_counts_does_not_pass(tmp_path, content):
    done = invoke("check", written(tmp_path, content), "--table", "--min", "-1")
    assert done.exit_code != 0
    assert any(words in done.output for words in ("two rows", "cells", "count"))


@both_kinds
@pytest.mark.parametrize(
    "front",
    [
        [("coder",), ("Ann",), ("Bo",)],
        [("",), (1,), (2,)],
        [("Timestamp", "Name"), (TIMES[0], "Ann"), (TIMES[1], "Bo")],
        [("Timestamp",), TIMES[:1], TIMES[1:]],
        [
            ("ID", "Start", "End", "Email", "Name"),
            (1, *TIMES, "a@x", "Ann"),
            (2, *TIMES, "b@x", "Bo"),
        ],
    ],
    ids=["names", "numbers", "form", "anonymous form", "long form"],
)
def test_raters_may_be_rows(tmp_path, name, front):
    rows = [(*start, *rest) for start, rest in zip(front, [QUESTIONS, A, B], strict=True)]
    found = assert_whole(rows_as(tmp_path, rows, name), "--raters-as-rows")
    assert found["partial_unexpected_index_list"][0]["item"] in QUESTIONS[20:35]


def test_rows_of_raters_are_chosen_by_name(tmp_path):
    rows = [("team", "coder", *QUESTIONS), ("x", "Vendor A", *A), ("x", "c", *A)]
    path = rows_as(tmp_path, [*rows, ("x", "vendor_b", *B)])
    assert "--raters-as-rows" in checked(path, *PAIR)["summary"]
    assert_whole(path, "--raters-as-rows", "--rater", "coder", *PAIR[:4])
    assert "no column 'who'" in refused(path, "--raters-as-rows", "--rater", "who", "--min", 0)


def test_a_first_rater_is_not_taken_for_the_header(tmp_path):
    path = rows_as(tmp_path, [("Ann", *A), ("Bo", *B)])
    assert "--header none" in refused(path, "--raters-as-rows", "--min", 0)
    assert_whole(path, "--raters-as-rows", "--header", "none")


def test_rows_of_raters_need_no_names(tmp_path):
    assert_whole(rows_as(tmp_path, [QUESTIONS, A, B]), "--raters-as-rows")
    flags = [rows_as(tmp_path, [(1, *A), (2, *B)]), "--raters-as-rows", "--header", "none"]
    assert "give --rater 1" in refused(*flags, "--min", 0)
    assert_whole(*flags, "--rater", "1")


def test_comments_at_the_end_of_a_form_are_no_item(tmp_path):
    rows = [("Timestamp", *QUESTIONS, "Else?"), (TIMES[0], *A, "It took long"), (TIMES[1], *B, "")]
    assert_whole(path := rows_as(tmp_path, rows), "--raters-as-rows")
    assert "'Timestamp' and 'Else?'" in invoke("check", path, "--raters-as-rows", "--min", 0).stderr


def test_each_coder_may_have_a_sheet(tmp_path):
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        for name, labels in {"vendor_a": A, "vendor_b": B, "copy": B}.items():
            FRAME[["id"]].assign(label=labels).to_excel(book, sheet_name=name, index=False)
    assert "--sheet for each" in checked(path, *PAIR)["summary"]
    sheets = ["--sheet", "vendor_a", "--sheet", "vendor_b", *LABEL[:2]]
    assert_whole(path, *sheets, "--key", "id")
    assert_whole(path, *sheets, "--pair-by-row")
    assert checked(path, *sheets, "--sheet", "copy", "--key", "id", "--min", 0)["n_raters"] == 3
    assert "same_source" in refused(path, *sheets[:2] * 2, "--key", "id", *LABEL)


@pytest.mark.usefixtures("small_blocks")
def test_files_with_no_key_are_paired_by_row_on_request_and_at_equal_length(tmp_path):
    first = saved_as(tmp_path, pd.DataFrame({"label": A}), "a.csv")
    second = saved_as(tmp_path, pd.DataFrame({"label": B}), "b.parquet")
    assert "--pair-by-row" in checked(first, second, "--key", "id", *LABEL)["summary"]
    assert_whole(first, second, "--pair-by-row", *LABEL[:2])
    saved_as(tmp_path, pd.DataFrame({"label": B[1:]}), "b.parquet")
    assert "a has 50 rows and b has 49 rows" in refused(first, second, "--pair-by-row", *LABEL)


@pytest.mark.parametrize("note", ["", ","])
def test_a_gap_does_not_shift_the_pairs(tmp_path, note):
    lines = ["label", *A], ["label", *B]
    lines[0][1:1], lines[0][-1:-1] = [""], ["007"]
    lines[1][1:1], lines[1][-1:-1] = ["007"], [""]
    paths = [
        written(tmp_path, "".join(f"{cell}{note}\n" for cell in each), f"{at}.csv")
        for at, each in enumerate(lines)
    ]
    found = checked(*paths, "--pair-by-row", *LABEL)
    assert (found["value"], found["coverage"]) == (pytest.approx(KAPPA), 50 / 52)


def test_pairing_by_row_is_not_suggested_where_a_key_has_another_name(tmp_path):
    first = saved_as(tmp_path, FRAME.assign(label=A), "a.csv")
    second = saved_as(tmp_path, FRAME.assign(label=B).rename(columns={"id": "doc"}), "b.csv")
    summary = checked(first, second, "--key", "id", *LABEL)["summary"]
    assert "--key-for b NAME" in summary
    assert "--pair-by-row" not in summary
    assert_whole(first, second, "--key", "id", "--key-for", "b", "doc", *LABEL[:2])
