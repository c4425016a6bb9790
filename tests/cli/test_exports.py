import json

import pytest
from click.testing import CliRunner

from kappa_expectations.cli import main
from tests.io.exports.support import annotation, real_exports, task, write
from tests.support import ROOT

EXPORT = ROOT / "fixtures/label_studio.json"


def check(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False)


def results(*arguments):
    return json.loads(check(*arguments, "--min", "0.667", "--format", "json").stdout)["results"]


def test_real_exports_give_their_known_values():
    for entry, paths, expected in real_exports():
        named = ["--question", entry["question"]] if entry["question"] else []
        [usual] = results(*paths, *named)
        assert usual["result"]["details"]["total_items"] == entry["items"], entry["name"]
        for options, value in expected:
            flags = [part for name, given in options.items() for part in (f"--{name}", given)]
            [result] = results(*paths, *named, "--tool", entry["tool"], *flags)
            assert result["result"]["observed_value"] == pytest.approx(value, abs=1e-9), entry
        values = [pytest.approx(value, abs=1e-9) for _, value in expected]
        assert usual["result"]["observed_value"] in values, entry["name"]


def test_every_question_is_gated_and_one_that_fails_fails_the_run():
    found = results(EXPORT)
    questions = [each["expectation_config"]["meta"]["question"] for each in found]
    assert sorted(questions) == ["entities", "topics", "urgency"]
    lowest, *others = sorted(each["result"]["observed_value"] for each in found)
    assert check(EXPORT, "--min", lowest - 1e-6).exit_code == 0
    assert check(EXPORT, "--min", min(others)).exit_code == 1


def test_what_was_left_out_or_not_measured_is_shown():
    output = check(EXPORT, "--min", "0.667").output
    n_cancelled = EXPORT.read_text().count('"was_cancelled": true')
    assert f"Left out {n_cancelled} cancelled annotation" in output
    assert "comment" in output
    assert "free text" in output


def test_one_annotator_does_not_pass(tmp_path):
    tasks = [task(at, annotation(1, {"q": {"choices": ["ab"[at % 2]]}})) for at in range(20)]
    [result] = results(write(tmp_path / "export.json", tasks))
    assert "no_items" in result["result"]["details"]["reasons"]


def test_a_table_that_is_no_export_is_told_which_flags_it_needs():
    run = check(ROOT / "fixtures/annotations.csv", "--min", "0.667")
    assert run.exit_code == 2
    assert "--item, --rater and --label" in run.stderr
