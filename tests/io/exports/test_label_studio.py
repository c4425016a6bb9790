import pytest

from tests.io.exports.support import annotation, answers, read, task

YES, NO = {"choices": ["yes"]}, {"choices": ["no"]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project.json"


def test_each_control_gives_its_kind_of_question(path):
    values = {
        "one": YES,
        "many": {"choices": ["a", "b"]},
        "tree": {"taxonomy": [["Animal", "Cat"], ["Plant"]]},
        "stars": {"rating": 4},
        "size": {"number": 2.5},
        "better": {"selected": "left"},
        "names": [{"start": 0, "end": 4, "text": "Some", "labels": ["A", "B"]}],
        "html": {"start": "/p[1]", "globalOffsets": {"start": 5, "end": 9}, "labels": ["A"]},
        "note": {"text": ["Hard to say"]},
        "box": {"x": 1, "y": 2, "width": 3, "height": 4, "rectanglelabels": ["Car"]},
        "sound": {"start": 0, "end": 2, "channel": 0, "labels": ["Speech"]},
    }
    export = read(path, [task(7, annotation(1, values))])
    assert {name: (kind, given["7", "1"]) for name, (kind, given) in answers(export).items()} == {
        "one": ("single", "yes"),
        "many": ("set", ["a", "b"]),
        "tree": ("set", ["Animal / Cat", "Plant"]),
        "stars": ("ordinal", 4),
        "size": ("number", 2.5),
        "better": ("single", "left"),
        "names": ("spans", [[0, 4, "A"], [0, 4, "B"]]),
        "html": ("spans", [[5, 9, "A"]]),
    }
    assert list(export.unmeasured) == ["note", "box", "sound"]
    assert export.unmeasured["note"] == "free text"


def test_an_absent_answer_is_an_empty_set_or_a_gap_by_its_kind(path):
    full = {"one": YES, "many": {"choices": ["a", "b"]}}
    work = annotation(1, full), annotation(2, {"many": {"choices": ["a"]}}), annotation(3, {})
    found = answers(read(path, [task(1, *work)]))
    assert found["one"][1] == {("1", "1"): "yes"}
    assert found["many"][1] == {("1", "1"): ["a", "b"], ("1", "2"): ["a"], ("1", "3"): []}


def test_what_is_not_a_rating_is_counted_under_its_cause(path):
    work = [
        annotation(1, {"q": YES}),
        annotation(2, {"q": NO}, was_cancelled=True),
        annotation(3, {"q": NO}, last_action="rejected"),
        annotation(None, {"q": NO}),
    ]
    other = [annotation(4, {"q": NO})]
    export = read(path, [task(1, *work, drafts=other, predictions=other * 2), task(2)])
    assert answers(export) == {"q": ("single", {("1", "1"): "yes"})}
    assert export.notes == [
        "Left out 2 predictions, 1 draft, 1 unannotated task, 1 cancelled annotation, "
        "1 rejected annotation and 1 unidentified answer."
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_annotation_replaces_the_whole_of_an_earlier_one(path, step):
    early = annotation(1, {"q": YES, "tags": {"choices": ["a", "b"]}})
    late = annotation({"id": 1, "email": ""}, {"q": NO})
    early["updated_at"], late["updated_at"] = "2027-01-01T11:00:00+01:00", "2027-01-01T10:00:00.5Z"
    export = read(path, [task(1, *[early, late][::step])])
    assert answers(export) == {
        "q": ("single", {("1", "1"): "no"}),
        "tags": ("set", {("1", "1"): []}),
    }
    assert export.left_out == {"replaced answer": 1}


def test_a_relation_is_listed_and_not_measured(path):
    work = annotation({"id": 1, "email": "a@example.org"}, {"q": YES})
    work["result"].append({"type": "relation", "from_id": "x", "to_id": "y"})
    export = read(path, [task(1, work)])
    assert answers(export) == {"q": ("single", {("1", "a@example.org"): "yes"})}
    assert list(export.unmeasured) == ["relations"]
