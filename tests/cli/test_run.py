import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from typing import Literal

import great_expectations as gx
import pytest
from great_expectations.checkpoint import ValidationAction

from tests.report.support import GOOD, POOR, command, pair


class ScriptedAction(ValidationAction):
    type: Literal["scripted_for_run_tests"] = "scripted_for_run_tests"

    def run(self, checkpoint_result, action_context=None):
        if self.name == "interrupt":
            raise KeyboardInterrupt
        if self.name == "crash":
            raise RuntimeError("cannot reach postgresql://ci:hunter2@db/labels")
        print("chatter")
        return {}


def values(result):
    return [each["results"][0]["result"]["observed_value"] for each in json.loads(result.stdout)]


def sqlite_checkpoint(project, frame):
    with closing(sqlite3.connect(project.root / "labels.db")) as connection:
        frame.to_sql("labels", connection, index=False)
    source = project.context.data_sources.add_sqlite("db", connection_string="sqlite:///labels.db")
    asset = source.add_table_asset("labels", table_name="labels")
    rows = gx.expectations.ExpectTableRowCountToEqual(value=100)
    project.checkpoint([asset.add_batch_definition_monthly("monthly", column="day")], [rows])


@pytest.mark.parametrize(("frame", "status", "verdict"), [(GOOD, 0, "PASSED"), (POOR, 1, "FAILED")])
def test_the_verdict_comes_first_and_sets_the_status(project, frame, status, verdict):
    project.checkpoint([project.file("feed", frame)], [pair()])
    result = command("run", "gate")
    assert (result.exit_code, result.stderr) == (status, "")
    assert result.stdout.startswith(verdict)
    assert "a in rows, b in columns" in result.stdout


def test_a_later_pass_on_the_same_asset_does_not_replace_a_failure(project):
    project.checkpoint([project.file("poor", POOR), project.file("good", GOOD)], [pair()])
    result = command("run", "gate", "--format", "json")
    assert (result.exit_code, values(result)) == (1, [0.4, 0.9])
    assert len(project.context.validation_results_store.list_keys()) == 2


def test_a_missing_file_is_a_2_and_keeps_the_other_results(project):
    project.checkpoint([project.file("gone", GOOD), project.file("poor", POOR)], [pair()])
    (project.root / "data/gone.csv").unlink()
    result = command("run", "gate")
    assert result.exit_code == 2
    assert result.stdout.startswith("COULD NOT RUN")
    assert "0.400 is below the minimum of 0.6" in result.stdout
    assert "'gate_gone' did not run" in result.stderr


@pytest.mark.parametrize(
    ("expectations", "status"),
    [
        ([], 2),
        ([pair(), gx.expectations.ExpectColumnValuesToNotBeNull(column="absent")], 2),
        ([pair(column_B="absent")], 1),
        ([pair(), gx.expectations.ExpectTableRowCountToEqual(value=1)], 1),
        ([pair(min_value=0.95, severity="info")], 1),
        ([pair(min_value={"$PARAMETER": "least"})], 2),
    ],
)
def test_exit_statuses(project, expectations, status):
    project.checkpoint([project.file("feed", GOOD)], expectations)
    assert command("run", "gate").exit_code == status


def test_fail_on_tolerates_only_lesser_severities(project):
    project.checkpoint([project.file("feed", POOR)], [pair(severity="warning")])
    assert command("run", "gate", "--fail-on", "warning").exit_code == 1
    result = command("run", "gate", "--fail-on", "critical")
    assert result.exit_code == 0
    assert "TOLERATED (warning)" in result.stdout


def test_an_expectation_that_gx_would_drop_stops_the_run(project):
    rows = gx.expectations.ExpectTableRowCountToEqual(value=1)
    project.checkpoint([project.file("feed", GOOD)], [pair(), rows])
    path = project.root / "gx/expectations/gate_suite.json"
    path.write_text(path.read_text().replace(rows.expectation_type, "expect_from_another_plugin"))
    result = command("run", "gate")
    assert result.exit_code == 2
    assert "'expect_from_another_plugin' could not be loaded" in result.stdout


def test_batch_and_suite_parameters(project):
    gate = pair(min_value={"$PARAMETER": "least"})
    project.checkpoint([project.monthly(m01=POOR, m02=GOOD)], [gate])
    january = ["run", "gate", "--format", "json", "-b", "year=2024", "-b", "month=01"]
    result = command(*january, "-p", "least=0.4")
    assert (result.exit_code, values(result), result.stderr) == (0, [0.4], "")
    assert command(*january, "-p", "least=.5").exit_code == 1
    for wrong in (["-p", "least=null"], ["-p", "least"], ["-p", "least=0.1", "-b", "mnth=02"]):
        assert command(*january, *wrong).exit_code == 2
    assert "has the parameter 'lest'; they have 'least'" in command(*january, "-p", "lest=1").stderr


def test_the_project_is_found_upward_or_by_either_folder(project, monkeypatch):
    project.checkpoint([project.file("feed", POOR)], [pair()])
    monkeypatch.chdir(project.root / "data")
    assert command("run", "gate", "--html", "out/page.html").exit_code == 1
    assert (project.root / "data/out/page.html").exists()
    monkeypatch.chdir(project.root.parent)
    for folder in ("project", "project/gx"):
        assert command("run", "gate", "--project", folder).exit_code == 1


@pytest.mark.parametrize("holder", ["project/gx", "caller"])
def test_paths_may_be_relative_to_the_caller_or_the_context(project, monkeypatch, holder):
    project.checkpoint([project.file("feed", POOR)], [pair()])
    (caller := project.root.parent / "caller").mkdir()
    shutil.move(project.root / "data", project.root.parent / holder)
    monkeypatch.chdir(caller)
    assert command("run", "gate", "--project", project.root).exit_code == 1


def test_the_project_root_wins_over_a_folder_of_the_same_name_here(project, monkeypatch):
    project.checkpoint([project.file("feed", POOR)], [pair()])
    (project.root.parent / "data").mkdir()
    GOOD.to_csv(project.root.parent / "data/feed.csv")
    monkeypatch.chdir(project.root.parent)
    assert command("run", "gate", "--project", "project").exit_code == 1


def test_a_relative_sqlite_file_is_found_and_never_created(project, monkeypatch):
    sqlite_checkpoint(project, GOOD.assign(day=["2024-01-05", "2024-02-05"] * 100))
    monkeypatch.chdir(project.root / "data")
    result = command("run", "gate", "-b", "year=2024", "-b", "month=01")
    assert result.exit_code == 0
    assert "on labels (day=2024-01)" in result.stdout
    (project.root / "labels.db").unlink()
    result = command("run", "gate")
    assert result.exit_code == 2
    assert "labels.db does not exist" in result.stderr
    assert not list(project.root.rglob("*.db"))


@pytest.mark.parametrize("option", [[], ["--project", "."], ["--project", "absent"]])
def test_no_project_is_ever_created(tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    result = command("run", "gate", *option)
    assert result.exit_code == 2
    assert "no Great Expectations project" in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_unknown_checkpoint_lists_the_known_ones(project):
    project.checkpoint([project.file("feed", GOOD)], [pair()])
    result = command("run", "gat")
    assert result.exit_code == 2
    assert "which has 'gate'" in result.stderr


def test_an_unwritable_page_or_a_broken_project_is_a_2(project):
    project.checkpoint([project.file("feed", GOOD)], [pair()])
    result = command("run", "gate", "--html", "data/feed.csv/page.html")
    assert result.exit_code == 2
    assert "could not be written" in result.stderr
    (project.root / "gx/great_expectations.yml").write_text("stores: [")
    result = command("run", "gate")
    assert result.exit_code == 2
    assert "Traceback" not in result.output


def test_a_crashed_action_is_a_2_that_keeps_the_verdict_and_hides_passwords(project):
    project.checkpoint(
        [project.file("feed", POOR)], [pair()], actions=[ScriptedAction(name="crash")]
    )
    result = command("run", "gate")
    assert result.exit_code == 2
    assert result.stdout.startswith("FAILED")
    assert "postgresql://ci:***@db/labels" in result.stderr


def test_an_interruption_is_neither_a_pass_nor_a_failure(project):
    actions = [ScriptedAction(name="interrupt")]
    project.checkpoint([project.file("feed", GOOD)], [pair()], actions=actions)
    assert command("run", "gate").exit_code == 130


def test_what_an_action_prints_stays_out_of_the_json(project):
    project.checkpoint(
        [project.file("feed", GOOD)], [pair()], actions=[ScriptedAction(name="talk")]
    )
    result = command("run", "gate", "--format", "json")
    assert (values(result), result.stderr) == ([0.9], "chatter\n")


def test_a_new_process_in_a_fresh_clone_is_quiet_and_leaves_git_clean(project):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.run(
            ["git", *identity, *arguments], check=True, capture_output=True
        ).stdout

    docs = gx.checkpoint.UpdateDataDocsAction(name="docs")
    project.checkpoint([project.file("feed", POOR)], [pair()], actions=[docs])
    for step in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "Add a gate"],
        ["clone", ".", "../clone"],
    ):
        git(*step)
    result = subprocess.run(
        [sys.executable, "-m", "kappa_expectations", "run", "gate", "--format", "json"],
        cwd="../clone/data",
        capture_output=True,
        text=True,
    )
    assert (result.returncode, values(result), result.stderr) == (1, [0.4], "")
    assert git("-C", "../clone", "status", "--porcelain") == b""
    assert list(project.root.parent.glob("clone/gx/uncommitted/data_docs/*/index.html"))
