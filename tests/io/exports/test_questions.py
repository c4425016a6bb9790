"""Work that was handed in empty is a gap, and never agreement."""

import pytest
from click.testing import CliRunner

from kappa_expectations.cli import main
from kappa_expectations.io import UnreadableFileError
from kappa_expectations.io.exports import read_export
from tests.io.exports.support import annotation, answers, read, task, write


def check(path):
    return CliRunner().invoke(main, ["check", str(path), "--min", "0.6"])


def project(folder, answers_of):
    tasks = [
        task(item, *(annotation(rater, answers_of(item, rater)) for rater in (1, 2, 3)))
        for item in range(60)
    ]
    return write(folder / "project.json", tasks)


def choice(item):
    return {"choices": ["abc"[item % 3]]}


@pytest.mark.parametrize(
    "is_blank",
    [lambda item, rater: item > 5, lambda item, rater: rater == 3],
    ids=["item", "rater"],
)
def test_empty_submissions_fail_on_coverage(tmp_path, is_blank):
    done = check(project(tmp_path, lambda *key: {} if is_blank(*key) else {"tone": choice(key[0])}))
    assert done.exit_code == 1
    assert "[low_coverage]" in done.output


def test_a_question_that_is_asked_of_only_some_items_passes(tmp_path):
    def answers_of(item, _):
        return {"tone": choice(item)} | ({"why": choice(item)} if item < 12 else {})

    assert check(project(tmp_path, answers_of)).exit_code == 0


def test_lists_of_nulls_lower_coverage_and_padding_does_not(tmp_path):
    rated = [{"labels": ["ab"[item % 2]] * 2 + [None]} for item in range(20)]
    assert check(write(tmp_path / "a.jsonl", rated)).exit_code == 0
    done = check(write(tmp_path / "a.jsonl", rated + [{"labels": [None] * 3}] * 20))
    assert "coverage is 50%" in " ".join(done.output.split())


@pytest.mark.parametrize(("n_empty", "n_kept"), [(4, 14), (90, 10)])
def test_doccano_items_without_labels_are_unopened_if_they_are_most(tmp_path, n_empty, n_kept):
    labels = [["a", "b"]] * 10 + [[]] * n_empty
    records = [{"id": at, "text": f"Text {at}", "label": each} for at, each in enumerate(labels)]
    export = read_export([write(tmp_path / f"{name}.jsonl", records) for name in "ab"])
    assert len(set(export.questions[0].items)) == n_kept
    assert export.left_out.get("unopened item", 0) == len(labels) - n_kept


def test_a_raters_empty_file_is_refused(tmp_path):
    records = [{"id": 1, "text": "Text", "label": ["a"]}]
    files = {"a.jsonl": records, "b.jsonl": records, "c.jsonl": []}
    with pytest.raises(UnreadableFileError, match=r"c\.jsonl"):
        read_export([write(tmp_path / name, each) for name, each in files.items()])


def test_one_prodigy_input_with_other_options_is_another_item(tmp_path):
    shared = {"_input_hash": 7, "answer": "accept", "_annotator_id": "ann"}
    tasks = [
        {**shared, "options": [{"id": "A", "text": text}], "accept": [chosen]}
        for text, chosen in [("first", "B"), ("first", "A"), ("second", "B")]
    ]
    assert answers(read(tmp_path / "out.jsonl", tasks)) == {
        "accept": ("single", {("7", "ann"): "A", ("7 (2)", "ann"): "B"})
    }
