import io
import re

import pandas as pd
import pytest

import kappa_expectations as kx
from tests.report.browser import look
from tests.report.support import GOOD, HOSTILE, POOR, command, pair
from tests.series.support import checked, counts, day


@pytest.fixture
def three_months(project):
    batch = project.monthly(m01=GOOD, m02=GOOD.assign(b=None), m03=POOR)
    project.checkpoint([batch], [pair(min_value={"$PARAMETER": "least"})])
    for month, least in (("01", 0.6), ("02", 0.6), ("03", 0.7)):
        command("run", "gate", "-b", "year=2024", "-b", f"month={month}", "-p", f"least={least}")


def rows(result):
    return [line for line in result.stdout.splitlines() if re.match(r"\d{4}-", line)]


@pytest.mark.usefixtures("three_months")
def test_runs_are_in_order_with_their_own_thresholds(project):
    result = command("history", "gate", "--html", "history.html")
    first, second, third = rows(result)
    assert result.exit_code == 0
    assert re.search(r"2024-01.csv +passed +0.900 +0.8\d\d to 0.9\d\d +min 0.6 +200 .*\|.*o", first)
    assert re.search(r"2024-02.csv +FAILED: no_items.* undefined", second)
    assert re.search(r"2024-03.csv +FAILED: below_min +0.400 .* min 0.7 .*o.*\|", third)
    assert (project.root / "history.html").read_text().count("<circle") == 2


@pytest.mark.usefixtures("three_months")
def test_a_cut_history_says_its_size():
    result = command("history", "gate", "--last", 1)
    assert "The last 1 of 3 runs" in result.stdout
    assert ["2024-03.csv" in row for row in rows(result)] == [True]


def test_each_file_and_each_gate_has_its_own_series(project):
    batches = [project.file("poor", POOR), project.file("good", GOOD)]
    project.checkpoint(batches, [pair(), pair(min_value=0.95, severity="warning")])
    command("run", "gate")
    command("run", "gate")
    assert command("history", "gate").stdout.count("2 runs of gate_suite") == 4


def test_another_checkpoints_runs_are_left_out(project):
    first = project.checkpoint([project.file("feed", GOOD)], [pair()])
    twin = type(first)(name="twin", validation_definitions=first.validation_definitions)
    project.context.checkpoints.add(twin).run()
    assert "No run of an agreement expectation is stored" in command("history", "gate").stdout
    assert len(rows(command("history", "twin"))) == 1


@pytest.fixture
def kept(project):
    """Two series in a folder. The days of one were gated out of order, and one of them twice."""
    for series, number, kappa in (
        ("eu", 3, 0.9),
        ("eu", 1, 0.2),
        ("eu", 1, 0.9),
        ("eu", 9, 0.7),
        ("=1+1", 2, 0.8),
    ):
        counts(kappa, 2000).to_csv("feed.csv", index=False)
        flags = ["--history", "kept", "--series", series, "--date", day(number)]
        checked("feed.csv", "--baseline", "history", "--max-drop", 0.05, *flags)
    return project.root / "kept"


@pytest.mark.parametrize("source", [["--history", "kept"], ["kept"]])
def test_csv_has_the_rows_of_the_frame(kept, source):
    written = pd.read_csv(io.StringIO(command("history", *source, "--format", "csv").stdout))
    frame = kx.history(kept)
    assert list(written) == list(frame)
    assert list(written.series) == ["'=1+1", "eu", "eu", "eu"]
    assert list(written.date) == [str(day(number)) for number in (2, 1, 3, 9)]
    assert list(frame.value) == pytest.approx([0.8, 0.9, 0.9, 0.7])
    assert list(frame.reasons) == [[], [], [], ["dropped"]]
    assert list(written.reasons.fillna("")) == ["", "", "", "dropped"]
    for name in ("value", "lower", "upper", "n_items", "success"):
        assert list(written[name]) == pytest.approx(list(frame[name]))


def test_the_page_plots_by_date_with_the_baseline_and_the_alarms(kept):
    result = command("history", "--history", kept, "--series", "eu", "--html", "history.html")
    assert re.search(r"^2025-03-09 .*FAILED: dropped +0.700 .* 0.900 .*o.*:", rows(result)[2])
    page = (kept.parent / "history.html").read_text()
    first, third, ninth = map(float, re.findall(r'cx="([\d.]+)%', page))
    assert (ninth - first) / (third - first) == pytest.approx(4, abs=0.01)
    assert (page.count('<rect class="alarm"'), page.count('<line class="baseline"')) == (1, 1)


@pytest.mark.browser
def test_the_page_fits_a_phone_and_a_series_name_stays_text(kept):
    checked("feed.csv", "--history", kept, "--series", HOSTILE[1])
    command("history", kept, "--html", "history.html")
    seen = look(kept.parent, (kept.parent / "history.html").read_text(), width=380)
    assert (seen["injected"], seen["width"] <= 380, HOSTILE[1] in seen["text"]) == (0, True, True)


def test_a_folder_or_series_that_is_not_there_is_an_error(kept):
    absent = command("history", "--history", kept, "--series", "us")
    assert (absent.exit_code, "the history has '=1+1' and 'eu'" in absent.stderr) == (2, True)
    assert command("history", "--history", "mistyped").exit_code == 2
    with pytest.raises(ValueError, match="mistyped could not be read"):
        kx.history("mistyped")


@pytest.mark.usefixtures("three_months")
def test_a_whole_project_is_read_with_no_checkpoint_named(project):
    dates = [
        line.split(",")[1]
        for line in command("history", "--format", "csv").stdout.split("\n")[1:-1]
    ]
    assert dates == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert list(kx.history(project.context).success) == [True, False, False]
