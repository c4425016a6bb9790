"""What a release saved opens whole in every later one, and means the same."""

import json
import shutil

import great_expectations as gx
import pytest
from click.testing import CliRunner

import kappa_expectations as kx
from kappa_expectations.cli import main
from tests.support import ROOT

RELEASES = sorted((ROOT / "fixtures/stored").iterdir())
DEFAULTS = {
    **dict.fromkeys(["min_value", "max_value", "baseline", "max_drop", "weights", "labels"]),
    **dict.fromkeys(["label_map", "missing_values", "segment_by", "for_each", "reference"]),
    **dict.fromkeys(["count_column", "order_column", "as_of", "raters", "min_rater_coverage"]),
    **dict.fromkeys(["history", "series", "baseline_since", "label_separator", "cluster_by"]),
    **dict.fromkeys(["weight_column", "candidate"]),
    "strict_min": False,
    "strict_max": False,
    "min_coverage": 0.9,
    "min_items": 2,
    "on_unanimous": "fail",
    "on_duplicates": "fail",
    "gate_on": "estimate",
    "level": "nominal",
    "confidence_level": 0.95,
    "group_rule": "adjusted",
    "raters_sampled": False,
    "span_match": "exact",
    "max_gap": 0.1,
}
OTHER = ("data_source", "batch_definition", "batch_parameters", "column", "key_columns")


@pytest.mark.parametrize(
    ("expectation", "own"),
    [
        (kx.ExpectColumnPairKappaToBeBetween, {"coefficient": "cohen_kappa"}),
        (kx.ExpectMulticolumnAgreementToBeBetween, {"coefficient": "fleiss_kappa"}),
        (kx.ExpectAnnotationAgreementToBeBetween, {"coefficient": "fleiss_kappa"}),
        (kx.ExpectMultifeedAgreementToBeBetween, {"coefficient": "fleiss_kappa"}),
        (
            kx.ExpectFeedKappaToBeBetween,
            {"coefficient": "cohen_kappa", **{f"other_{part}": None for part in OTHER}},
        ),
    ],
)
def test_defaults_are_pinned_because_gx_does_not_store_them(expectation, own):
    fields = [expectation.__fields__[name] for name in expectation.success_keys]
    assert {field.name: field.default for field in fields if not field.required} == DEFAULTS | own


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def project(request, tmp_path, monkeypatch):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "gx"


def test_suites_open_whole(project):
    stored = json.loads((project / "expectations/everything.json").read_text())["expectations"]
    opened = gx.get_context(context_root_dir=project).suites.get("everything").expectations
    configurations = [each.configuration.to_json_dict() for each in opened]
    assert [(each["type"], each["kwargs"]) for each in configurations] == [
        (each["type"], each["kwargs"]) for each in stored
    ]


def test_the_latest_suite_uses_every_expectation_and_every_option():
    suite = json.loads((RELEASES[-1] / "gx/expectations/everything.json").read_text())
    used = {name for each in suite["expectations"] for name in each["kwargs"]}
    for kind in (getattr(kx, name) for name in kx.__all__ if name.startswith("Expect")):
        assert kind.expectation_type in {each["type"] for each in suite["expectations"]}
        assert used >= set(kind.success_keys)


@pytest.mark.parametrize(
    "folder", [*ROOT.glob("fixtures/stored/*/history")], ids=lambda p: p.parent.name
)
def test_a_history_folder_opens_whole(folder):
    records = [json.loads(file.read_text()) for file in sorted(folder.rglob("*.json"))]
    values = [record["result"]["result"]["observed_value"] for record in records]
    assert kx.history(folder)["value"].tolist() == values != []


def test_results_open_whole_and_a_new_run_gives_the_same_verdicts(project):
    [file] = (project / "results").rglob("*.json")
    stored = {
        each["expectation_config"]["id"]: each for each in json.loads(file.read_text())["results"]
    }
    context = gx.get_context(context_root_dir=project)
    [key] = context.validation_results_store.list_keys()
    opened = context.validation_results_store.get(key).results
    assert {each.expectation_config.id: each.result for each in opened} == {
        id_: each["result"] for id_, each in stored.items()
    }
    assert {each["success"] for each in stored.values()} == {True, False}
    shown = CliRunner().invoke(main, ["history", "everything", "--html", "history.html"])
    assert shown.exit_code == 0, shown.output

    [run] = context.checkpoints.get("everything").run().run_results.values()
    assert len(run.results) == len(stored)
    for result in run.results:
        before = stored[result.expectation_config.id]
        assert result.success == before["success"]
        assert result.result["observed_value"] == pytest.approx(before["result"]["observed_value"])
        assert result.result["details"]["reasons"] == before["result"]["details"]["reasons"]
