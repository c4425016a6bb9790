import pytest

from tests.io.exports.support import answers, read


@pytest.fixture
def path(tmp_path):
    return tmp_path / "dataset.jsonl"


def test_unnamed_raters_are_positions(path):
    records = [{"id": "x", "text": "Hi", "label": ["a", None, "b"]}, {"id": "x", "label": ["a"]}]
    export = read(path, records)
    given = {("x", "position 1"): "a", ("x", "position 3"): "b", ("x (2)", "position 1"): "a"}
    assert answers(export) == {"label": ("single", given)}
    assert not export.questions[0].names_raters


def test_a_parallel_list_names_the_raters(path):
    export = read(path, [{"quality": {"scores": [1, 4], "annotator_ids": [9, 3]}}])
    assert answers(export) == {"quality.scores": ("ordinal", {("1", "9"): 1, ("1", "3"): 4})}
    assert export.questions[0].names_raters


def test_a_list_of_objects_has_a_question_for_each_key(path):
    votes = [{"worker_id": 7, "tone": "warm", "aim": ["x"]}, {"worker_id": 8, "tone": "cold"}]
    assert answers(read(path, [{"annotators": votes}])) == {
        "annotators.tone": ("single", {("1", "7"): "warm", ("1", "8"): "cold"}),
        "annotators.aim": ("set", {("1", "7"): ["x"]}),
    }


def test_phrases_are_labels_if_they_recur_or_the_question_is_named(path):
    records = [
        {"label": ["not at all", "very much"], "why": [f"Seen {at}", f"Not seen {at}"]}
        for at in range(5)
    ]
    export = read(path, records)
    assert (list(answers(export)), export.unmeasured) == (["label"], {"why": "free text"})
    assert answers(read(path, records, questions=["why"]))["why"][0] == "single"


def test_an_items_own_spans_are_not_its_raters(path):
    records = [{"text": "Hi"}, {"votes": ["a", "b"], "found": [[0, 2, "X"], [3, 4, "X"]]}]
    assert list(answers(read(path, records))) == ["votes"]
