"""The project in great_expectations/, and the fixtures that it runs on."""

import json
import runpy
import shutil
import subprocess
import sys

import great_expectations as gx
import pandas as pd
import pytest
from click.testing import CliRunner

import kappa_expectations as kx
from kappa_expectations.cli import main
from tests.support import ROOT, quiet_context, real_file

IGNORED = {"uncommitted", "plugins", "__pycache__"}


@pytest.fixture
def clone(tmp_path):
    for folder in ("great_expectations", "fixtures"):
        skipped = shutil.ignore_patterns(*IGNORED)
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=skipped)
    return tmp_path


def committed_files(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not IGNORED & set(path.parts)}


def run(root, checkpoint, day=None):
    date = ["-b", "year=2027", "-b", "month=01", "-b", f"day={day:02}"] if day else []
    arguments = ["run", checkpoint, "--project", str(root), "--format", "json", *date]
    outcome = CliRunner().invoke(main, arguments)
    assert outcome.exit_code in (0, 1), outcome.output
    [suite] = json.loads(outcome.stdout)
    return outcome.exit_code, suite["results"][0]["result"]["details"]["reasons"]


def test_the_three_jobs_run_on_a_fresh_clone_and_leave_it_unchanged(clone):
    before = committed_files(clone)
    assert run(clone, "vendor_merge", 4) == (0, [])
    assert run(clone, "vendor_merge", 5) == (1, ["below_min"])
    assert [run(clone, "daily_agreement", day) for day in (2, 3, 4)] == [(0, [])] * 3
    assert run(clone, "daily_agreement", 5) == (1, ["dropped", "group_failed"])
    assert run(clone, "dataset_release") == (0, [])
    assert committed_files(clone) == before


def test_the_generator_writes_the_committed_files(tmp_path):
    runpy.run_path(str(ROOT / "fixtures/generate.py"))["generate"](tmp_path)
    written = list(tmp_path.rglob("*.csv"))
    assert len(written) == 11
    for path in written:
        assert path.read_text() == (ROOT / "fixtures" / path.relative_to(tmp_path)).read_text()


@pytest.mark.parametrize(
    ("table", "published"), [("cohen_1968", 0.492), ("landis_koch_1977", 0.208)]
)
def test_published_tables(table, published):
    counts = pd.read_csv(ROOT / f"fixtures/published/{table}.csv")
    found = kx.agreement(counts, column_A="first", column_B="second", count_column="n")
    assert round(found.value, 3) == published


def test_a_stored_checkpoint_gates_a_real_file_in_a_new_process(tmp_path):
    file = real_file("xstest/mistralguard.csv")
    context = quiet_context(mode="file", project_root_dir=tmp_path)
    source = context.data_sources.add_pandas_filesystem("files", base_directory=file.parent)
    data = source.add_csv_asset("xstest").add_batch_definition_path("whole", path=file.name)
    gate = kx.ExpectColumnPairKappaToBeBetween(
        column_A="annotation_1", column_B="annotation_2", min_value={"$PARAMETER": "least"}
    )
    suite = context.suites.add(gx.ExpectationSuite("xstest", [gate]))
    validation = gx.ValidationDefinition(name="xstest", data=data, suite=suite)
    context.validation_definitions.add(validation)
    context.checkpoints.add(gx.Checkpoint(name="xstest", validation_definitions=[validation]))
    for least, status in ((0.8, 0), (0.9, 1)):
        command = [sys.executable, "-m", "kappa_expectations", "run", "xstest", "--format", "json"]
        ran = subprocess.run([*command, "-p", f"least={least}"], cwd=tmp_path, capture_output=True)
        assert ran.returncode == status, ran.stderr
        [result] = json.loads(ran.stdout)[0]["results"]
        assert result["result"]["observed_value"] == 0.8923371385603938
