import gzip
import os

import pandas as pd
import pytest

from tests.io.support import (
    CLEAN,
    FRAME,
    ICC,
    KAPPA,
    MESSY,
    PAIR,
    SCORES,
    assert_clean,
    checked,
    refused,
    saved_as,
    written,
)

pytestmark = pytest.mark.usefixtures("small_blocks")
FORMATS = ["csv", "tsv", "csv.gz", "parquet", "json", "jsonl", "jsonl.gz", "xlsx"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_keeps_text_as_text(tmp_path, suffix):
    found = checked(saved_as(tmp_path, FRAME, f"labels.{suffix}"), *PAIR)
    assert found["value"] == pytest.approx(KAPPA)
    assert found["labels"] == ["007", "None"]
    assert found["confusion_matrix"] == [[15, 10], [5, 20]]


@pytest.mark.parametrize("mess", MESSY)
def test_a_messy_file_gives_the_clean_result(tmp_path, mess):
    assert_clean(written(tmp_path, MESSY[mess]))


@pytest.mark.parametrize("gap", ["", "\n"])
def test_labels_that_look_like_the_wanted_names_are_not_a_header(tmp_path, gap):
    path = written(tmp_path, f"x,y\na,a\n{gap}a,b\na,a\nb,b\n")
    found = checked(path, "--column", "a", "--column", "b", "--min", "0")
    assert found["reasons"] == ["missing_column"]


def test_a_mistyped_column_fails_the_gate_and_lists_near_names(tmp_path):
    found = checked(written(tmp_path, MESSY["title"]), *PAIR, "--column", "vendr_a")
    assert found["reasons"] == ["missing_column"]
    assert "nearest names are 'vendor_a'" in found["summary"]


def test_two_columns_that_could_be_the_wanted_one_are_refused(tmp_path):
    path = written(tmp_path, "Vendor_A,VENDOR_A,vendor_b\nx,y,x\n")
    assert "2 columns named 'vendor_a'" in checked(path, *PAIR)["summary"]


def test_a_header_alone_does_not_pass(tmp_path):
    assert checked(written(tmp_path, "vendor_a,vendor_b\n"), *PAIR)["reasons"] == ["no_items"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", CLEAN.replace("\n40,007", "\n40"), "line 42 has 2 cells where the header has 3"),
        ("a.csv", CLEAN.replace("\n40,", "\n40,x,"), "line 42 has 4 cells"),
        ("a.csv", CLEAN.replace("\n40,007,", '\n40,007,"'), "line 42 opens a quote"),
        ("a.csv", CLEAN + '50,a,"x\n51,a,b\n52,a,"y"\n', "line 52 opens a quote"),
        ("a.csv", "", "it is empty"),
        ("a.csv", (CLEAN + "50,é,é\n").encode("cp1252"), "--encoding"),
        ("a.csv", CLEAN.encode("utf-16"), "--encoding"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-20], "Truncated"),
        ("a.parquet", FRAME.to_parquet()[:-20], "cannot be read"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a sound workbook"),
        ("a.json", FRAME.to_json(orient="records")[:-1], "record 50 is not JSON, or is cut short"),
        ("a.json", FRAME.to_json(orient="records") * 2, "follows the array"),
        ("a.json", "[1, 2]", "record 1 is 1"),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True)[:-9], "line 50 is not JSON"),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True) + "[1]\n", "line 51 is [1]"),
        ("a.pdf", CLEAN, "its name must end in"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_damaged_file_gives_no_verdict(tmp_path, name, content, words):
    assert words in refused(written(tmp_path, content, name), *PAIR)


def test_a_file_that_is_not_there_gives_no_verdict(tmp_path):
    assert "No such file" in refused(tmp_path / "absent.csv", *PAIR)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_can_be_named(tmp_path, encoding):
    text = "\ufeff" * encoding.endswith("le") + CLEAN.replace("None", "né")
    assert_clean(path := written(tmp_path, text.encode(encoding)), "--encoding", encoding)
    assert checked(path, *PAIR, "--encoding", encoding)["labels"] == ["007", "né"]


@pytest.mark.parametrize("row", [0, 7])
def test_a_cell_may_be_very_long(tmp_path, row):
    assert_clean(written(tmp_path, CLEAN.replace(f"\n{row},", f'\n"{"word " * 60_000}",')))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    assert "it is a pipe" in refused(tmp_path / "a.csv", *PAIR)


def test_decimal_commas_are_read_in_scores_and_left_in_labels(tmp_path):
    path = written(tmp_path, SCORES)
    assert checked(path, *ICC)["value"] == pytest.approx(0.6)
    assert "1,5" in checked(path, "--column", "a", "--column", "b", "--min", "0")["labels"]


def test_a_comma_that_may_mark_thousands_needs_the_flag(tmp_path):
    path = written(tmp_path, SCORES.replace(",5", ",500"))
    assert "'1,500' may have" in refused(path, *ICC)
    assert checked(path, *ICC, "--decimal-comma")["value"] == pytest.approx(0.6)
    assert "'1.500' may have" in refused(written(tmp_path, SCORES + "v;1.500;2,5\n"), *ICC)


def test_json_may_mix_types_and_bring_in_a_rater_late(tmp_path):
    lines = ['{"vendor_a": 1}'] * 40 + ['{"vendor_a": 1.0, "vendor_b": "1"}'] * 5
    lines += ['{"vendor_a": "tie", "vendor_b": "tie"}'] * 5
    found = checked(written(tmp_path, "\n".join(lines), "a.jsonl"), *PAIR)
    assert (found["value"], found["coverage"], found["labels"]) == (1, 0.2, ["1", "tie"])


def test_an_object_for_a_label_fails_the_gate(tmp_path):
    path = written(tmp_path, '{"vendor_a": {"x": 1}, "vendor_b": "x"}', "a.jsonl")
    assert checked(path, *PAIR)["reasons"] == ["unsupported_values"]


def test_the_sheet_is_found_by_its_columns_unless_two_have_them(tmp_path):
    path = tmp_path / "labels.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"note": ["generated"]}).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="March", startrow=2, startcol=1, index=False)
    assert checked(path, *PAIR)["value"] == pytest.approx(KAPPA)
    with pd.ExcelWriter(path, mode="a") as book:
        FRAME.assign(vendor_b=FRAME.vendor_a).to_excel(book, sheet_name="April")
    assert "'March' and 'April'" in refused(path, *PAIR)
    assert checked(path, *PAIR, "--sheet", "April")["value"] == 1


def test_folder_names_are_columns_of_text(tmp_path):
    FRAME.to_parquet(tmp_path / "parts", partition_cols=["vendor_a"])
    written(tmp_path, "", "parts/_SUCCESS")
    found = checked(tmp_path / "parts", *PAIR)
    assert (found["value"], found["labels"]) == (pytest.approx(KAPPA), ["007", "None"])


def test_a_folder_with_one_bad_part_does_not_pass(tmp_path):
    saved_as(tmp_path, FRAME, "0.parquet")
    saved_as(tmp_path, FRAME.drop(columns="vendor_b"), "1.parquet")
    assert "'1.parquet' has no column 'vendor_b'" in checked(tmp_path, *PAIR)["summary"]
    written(tmp_path, "cut short", "1.parquet")
    assert "1.parquet" in refused(tmp_path, *PAIR)
