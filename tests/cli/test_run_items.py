"""run --disputes and --consensus"""

from pathlib import Path

import pandas as pd
import pytest

import kappa_expectations as kx
from tests.report.support import GOOD, POOR, command, pair

WITH_IDS = {"result_format": "SUMMARY", "unexpected_index_column_names": ["id"]}


def three_feeds(project, **options):
    labels = {"a": "xxyy", "b": "xxyx", "c": "xxy"}
    for name, given in labels.items():
        pd.DataFrame({"label": list(given)}).to_csv(f"data/{name}.csv", index_label="id")
        asset = project.asset.datasource.add_csv_asset(name)
        asset.add_batch_definition_path("whole", path=f"{name}.csv")
    fields = {"column": "label", "key_columns": "id", "min_value": 0, "min_coverage": 0.5}
    feeds = [{"asset": "a"}, {"asset": "b"}]
    gate = kx.ExpectMultifeedAgreementToBeBetween(**fields | {"feeds": feeds} | options)
    project.checkpoint(asset.batch_definitions, [gate])


def test_three_feeds_are_merged_from_any_working_directory(project, tmp_path, monkeypatch):
    three_feeds(project)
    monkeypatch.chdir(tmp_path)
    files = ["--consensus", "merged.parquet", "--disputes", "disputes.csv"]
    done = command("run", "gate", "--project", project.root, *files)
    assert done.exit_code == 0, done.output
    merged = pd.read_parquet("merged.parquet").sort_values("id")
    assert merged["label"].fillna("-").tolist() == ["x", "x", "y", "-"]
    assert merged["status"].tolist() == ["agreed", "agreed", "agreed", "tie"]
    assert pd.read_csv("disputes.csv")[["id", "a", "b"]].to_numpy().tolist() == [[3, "y", "x"]]


def test_gates_that_differ_only_in_their_thresholds_are_written_once(project):
    gates = [pair(), pair(min_value=0.1, severity="warning")]
    project.checkpoint([project.file("feed", POOR)], gates, result_format=WITH_IDS)
    assert command("run", "gate", "--disputes", "out.csv").exit_code == 1
    assert sorted(pd.read_csv("out.csv")["id"]) == POOR.id[POOR.a != POOR.b].tolist()


def test_each_batch_is_named_in_a_shared_file(project):
    project.checkpoint([project.file("poor", POOR), project.file("good", GOOD)], [pair()])
    command("run", "gate", "--disputes", "out.csv")
    assert pd.read_csv("out.csv")["question"].value_counts().to_dict() == {
        "labels (poor.csv): between a and b": 30,
        "labels (good.csv): between a and b": 10,
    }


@pytest.mark.parametrize(("damage", "status"), [("id\n", 1), (None, 2)])
def test_a_run_that_measured_only_part_leaves_no_file(project, damage, status):
    project.checkpoint([project.file("one", GOOD), project.file("two", GOOD)], [pair()])
    assert command("run", "gate", "--consensus", "out.csv").exit_code == 0
    two = Path("data/two.csv")
    two.write_text(damage) if damage else two.unlink()
    done = command("run", "gate", "--consensus", "out.csv")
    assert (done.exit_code, Path("out.csv").exists()) == (status, False)
    assert "not every gate could be measured" in done.stderr


def test_an_output_may_lie_beside_the_data_but_not_replace_it(project):
    project.checkpoint([project.file("feed", GOOD)], [pair()])
    before = Path("data/feed.csv").read_text()
    assert command("run", "gate", "--disputes", "data/feed.csv").exit_code == 2
    assert Path("data/feed.csv").read_text() == before
    for _ in range(2):
        assert command("run", "gate", "--disputes", "data/out.csv").exit_code == 0
