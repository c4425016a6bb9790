import re

import pytest

from tests.report.support import GOOD, POOR, command, pair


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
