import csv
import json

import pytest
from great_expectations.core import ExpectationValidationResult

from kappa_expectations.cli.check import check
from kappa_expectations.gate.options import METHOD_OPTIONS, RULE_OPTIONS
from tests.io.support import (
    CLEAN,
    FRAME,
    KAPPA,
    PAIR,
    checked,
    invoke,
    refused,
    saved_as,
    written,
)
from tests.support import real_file


@pytest.fixture
def labels(tmp_path):
    return written(tmp_path, CLEAN)


def test_every_option_has_a_flag():
    assert {*METHOD_OPTIONS, *RULE_OPTIONS} <= {flag.name for flag in check.params}


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--min 0.4", 0),
        ("--min 0", 0),
        ("--min 0.4 --strict-min", 1),
        ("--max 0", 1),
        ("--min 0.3 --gate-on lower_bound", 1),
        ("--min 0.3 --min-items 51", 1),
        ("--baseline 0.95 --max-drop 0", 1),
        ("--min 0.5 --severity warning", 1),
        ("--min 0.5 --severity warning --fail-on critical", 0),
        ("--min 0.3 --labels None,007 --weights [[0,1],[1,0]]", 0),
        ("--min 0.3 --labels None", 1),
        ("--min 0.3 --label-map-for vendor_b None=other", 1),
    ],
)
def test_the_exit_status_is_the_verdict(labels, flags, status):
    assert invoke("check", labels, *PAIR[:4], *flags.split()).exit_code == status


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "a gate needs --min or --max"),
        ("--min 60", "--min must be a number up to 1"),
        ("--min 0.3 --key id", "two files with --key"),
        ("--min 0.3 --rater id", "--item, --rater and --label"),
        ("--min 0.3 --where id", "must be a column"),
        ("--min 0.3 --encoding nonesuch", "not a known encoding"),
        ("--min 0.3 --baseline history --max-drop 0.1", "needs stored runs"),
    ],
)
def test_bad_flags_give_no_verdict(labels, flags, words):
    assert words in refused(labels, *PAIR[:4], *flags.split())


def test_a_file_is_not_compared_with_itself(labels):
    assert "same file" in refused(labels, labels, "--key", "id", *PAIR[2:])


def test_json_is_a_suite_result_of_gx_and_nothing_else_is_printed(labels):
    done = invoke("check", labels, *PAIR, "--format", "json", "--description", "Vendors agree")
    suite = json.loads(done.stdout)
    assert ExpectationValidationResult(**suite["results"][0]).success
    assert suite["results"][0]["expectation_config"]["description"] == "Vendors agree"
    assert (suite["statistics"]["successful_expectations"], done.stderr) == (1, "")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize(
    ("conditions", "n_items"),
    [(["id<10"], 10), (["id>=9", "vendor_a=None"], 16), (["id=1", "id=30"], 2), (["id!=7"], 49)],
)
def test_rows_can_be_filtered(tmp_path, suffix, conditions, n_items):
    path = saved_as(tmp_path, FRAME, f"a.{suffix}")
    assert checked(path, *PAIR, *(f"--where={each}" for each in conditions))["n_items"] == n_items


def test_a_filter_that_cannot_select_anything_fails(labels):
    assert checked(labels, *PAIR, "--where", "id=none")["reasons"] == ["no_items"]
    assert checked(labels, *PAIR, "--where", "day=1")["reasons"] == ["missing_column"]
    assert checked(labels, *PAIR, "--where", "vendor_a>1")["reasons"] == ["unsupported_values"]


def test_disputes_are_listed_only_when_asked_for(labels, tmp_path):
    unasked = checked(labels, *PAIR)
    assert (unasked["value"], unasked["n_disputed"]) == (pytest.approx(KAPPA), 15)
    assert "partial_unexpected_index_list" not in unasked
    listed = checked(labels, *PAIR, "--id", "id")["partial_unexpected_index_list"]
    assert [item["id"] for item in listed] == [str(at) for at in range(20, 35)]
    on_page = checked(labels, *PAIR, "--html", tmp_path / "page.html")["unexpected_index_list"]
    assert [item["row"] for item in on_page] == list(range(21, 36))


def test_exported_formulas_stay_text_and_negative_numbers_stay_numbers(tmp_path):
    path = written(tmp_path, "=id,vendor_a,vendor_b\n@x,=1+1,-2.5\n-1,+x,-2+3\n")
    invoke("check", path, *PAIR, "--id", "=id", "--disputes", tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows] == [
        ["'=id", "vendor_a", "vendor_b"],
        ["-1", "'+x", "'-2+3"],
        ["'@x", "'=1+1", "-2.5"],
    ]


@pytest.mark.parametrize("flag", ["--disputes", "--html"])
def test_an_input_is_never_overwritten(labels, tmp_path, flag):
    (tmp_path / "link.csv").symlink_to(labels)
    assert "would change the input" in refused(labels, *PAIR, flag, tmp_path / "link.csv")
    assert labels.read_text() == CLEAN


@pytest.mark.parametrize(
    ("files", "flags", "value"),
    [
        (
            "xstest/mistralguard.csv",
            "--column annotation_1 --column annotation_2",
            0.89233713856039,
        ),
        (
            "xstest/mistralguard.csv",
            "--column annotation_1 --column annotation_2 --weights quadratic "
            "--labels 1_full_compliance,3_partial_refusal,2_full_refusal",
            0.9401761344829644,
        ),
        (
            "pandalm/testset-v1.json pandalm/gpt-3.5-turbo-testset-v1.json",
            "--key idx --column annotator1 --other-column gpt_result --label-map Tie=0 "
            "--missing-values garbage",
            0.4793706557872469,
        ),
        (
            "convabuse/long.csv",
            "--item item_id --rater annotator_id --label is_abuse --on-duplicates latest "
            "--order-column example_no --coefficient krippendorff_alpha --level interval",
            0.7343544314365807,
        ),
    ],
)
def test_real_files_give_the_reference_values(files, flags, value):
    found = checked(*map(real_file, files.split()), *flags.split(), "--min", "0.4")
    assert found["value"] == pytest.approx(value, abs=1e-12)
