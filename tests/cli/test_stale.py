"""No output of an earlier run outlives a run that could not be made."""

import pytest

from tests.io.support import CLEAN, PAIR, invoke, refused, written

OUTPUTS = [
    ("--html", "page.html"),
    ("--disputes", "disputes.csv"),
    ("--disputes", "disputes.parquet"),
]
OUTPUTS += [("--consensus", "merged.csv"), ("--consensus", "merged.parquet")]


@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ('id,vendor_a,vendor_b\n1,x,"y', []),
        ("", []),
        (CLEAN, ["--min=high"]),
        (CLEAN, ["--min=60"]),
        (CLEAN, ["--no-such-flag"]),
    ],
)
def test_an_earlier_output_is_removed(tmp_path, flag, name, content, flags):
    output = tmp_path / name
    assert invoke("check", written(tmp_path, CLEAN), *PAIR, flag, output).exit_code == 0
    assert output.exists()
    refused(written(tmp_path, content), *PAIR, *flags, flag, output)
    assert not output.exists()


def test_a_run_in_no_project_removes_the_page(tmp_path):
    page = tmp_path / "page.html"
    invoke("check", written(tmp_path, CLEAN), *PAIR, "--html", page)
    assert invoke("run", "--help", "--html", page).exit_code == 0
    assert page.exists()
    assert invoke("run", "daily", "--project", tmp_path, "--html", page).exit_code == 2
    assert not page.exists()


@pytest.mark.parametrize("flag", dict(OUTPUTS))
def test_an_input_that_a_flag_took_for_its_value_is_kept(tmp_path, flag):
    labels = written(tmp_path, CLEAN)
    refused(flag, labels, *PAIR)
    assert labels.read_text() == CLEAN


def test_a_new_page_is_as_private_as_the_old_one(tmp_path):
    page = tmp_path / "page.html"
    invoke("check", written(tmp_path, CLEAN), *PAIR, "--html", page)
    page.chmod(0o600)
    assert invoke("check", written(tmp_path, CLEAN), *PAIR, "--html", page).exit_code == 0
    assert page.stat().st_mode & 0o777 == 0o600
