import pytest

from kappa_expectations.io.exports import read_export
from tests.io.exports.support import answers, read, write

SPAN = {"start": 0, "end": 4, "label": "ORG"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "dataset.jsonl"


def task(rater, view, answer="accept", **more):
    keys = {"_input_hash": -5, "_annotator_id": rater, "_view_id": view}
    return {"text": "Acme grew", **keys, "answer": answer, **more}


def test_a_binary_task_is_answered_by_accepting_or_rejecting(path):
    tasks = [
        task("a", "classification", "reject", label="NEWS", _timestamp=20, _session_id="one"),
        task("a", "classification", "accept", label="NEWS", _timestamp=10, _session_id="two"),
        task(None, "classification", "accept", label="NEWS", _session_id="b"),
        task("c", "classification", "ignore", label="NEWS"),
    ]
    export = read(path, tasks)
    assert answers(export) == {"answer": ("single", {("-5", "a"): "reject", ("-5", "b"): "accept"})}
    assert export.left_out == {"ignored task": 1, "replaced answer": 1}


def test_binary_tasks_on_one_text_stay_apart_by_label_and_span(path):
    tasks = [
        task("a", "classification", label="NEWS"),
        task("a", "ner", spans=[SPAN]),
        task("a", "ner", "reject", spans=[{**SPAN, "end": 9}]),
    ]
    assert answers(read(path, tasks)) == {
        "answer.NEWS": ("single", {("-5", "a"): "accept"}),
        "answer.ORG": ("single", {("-5:0-4", "a"): "accept", ("-5:0-9", "a"): "reject"}),
    }


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("single", ("single", {("-5", "a"): "x"})),
        ("multiple", ("set", {("-5", "a"): ["x"], ("-5", "b"): []})),
    ],
)
def test_an_empty_choice_is_a_gap_or_an_answer_by_its_style(path, style, expected):
    form = {"config": {"choice_style": style}, "spans": [{"start": 0, "end": 4}]}
    tasks = [
        task("a", "blocks", accept=["x"], user_input="Not sure", **form),
        task("b", "blocks", accept=[], **form),
        task("c", "blocks", "reject", accept=["y"], **form),
    ]
    export = read(path, tasks)
    assert answers(export) == {"accept": expected}
    assert (export.unmeasured, export.left_out) == (
        {"user_input": "free text"},
        {"rejected task": 1},
    )


@pytest.mark.parametrize("view", ["ner_manual", "spans_manual", "blocks"])
def test_a_task_with_no_spans_is_an_answer(path, view):
    tasks = [task("a", view, tokens=[]), task("b", view, tokens=[], spans=[SPAN])]
    assert answers(read(path, tasks)) == {
        "spans": ("spans", {("-5", "a"): [], ("-5", "b"): [[0, 4, "ORG"]]})
    }


def test_with_no_session_the_file_is_the_rater(tmp_path):
    paths = [write(tmp_path / f"{name}.jsonl", [task(None, "text")]) for name in "ab"]
    assert read_export(paths).questions[0].raters == ["a", "b"]
