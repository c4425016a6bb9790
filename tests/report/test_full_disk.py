"""A report that cannot be written in full leaves the old one as it was."""

import pytest
from click.testing import CliRunner

from kappa_expectations.cli import main
from tests.support import files_limited_to


@pytest.mark.parametrize("flag", ["--html", "--disputes", "--consensus"])
def test_the_old_file_survives(tmp_path, flag):
    labels, report = tmp_path / "labels.csv", tmp_path / "report"
    labels.write_text("a,b\n" + "x,x\ny,y\nx,y\n" * 500)
    report.write_text("yesterday's")
    arguments = ["check", str(labels), "--column", "a", "--column", "b", "--min", "0"]
    with files_limited_to(1000):
        outcome = CliRunner().invoke(main, [*arguments, flag, str(report)])
    assert outcome.exit_code == 2
    assert "could not be written" in outcome.output
    assert report.read_text() == "yesterday's"
    assert sorted(tmp_path.iterdir()) == [labels, report]
