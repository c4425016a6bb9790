import pytest

from kappa_expectations.io import UnreadableFileError
from kappa_expectations.io.exports import read_export
from tests.io.exports.support import answers, read, write


@pytest.fixture(params=["project.json", "project.csv"])
def path(request, tmp_path):
    return tmp_path / request.param


def row(item, rater, **cells):
    work = {"annotator": rater, "annotation_id": rater and 10 * item + rater, "lead_time": rater}
    return {"text": f"Text {item}", "id": item, **cells, **work}


def test_answers_are_told_from_the_fields_of_the_task(path):
    stars = [{"rating": 3}]
    rows = [
        row(1, 1, source="web", tone="warm", tags="a", stars=stars),
        row(1, 2, source="web", tone="cold", tags={"choices": ["b", "a"]}, stars=stars),
        row(2, 1, source="web", tone="warm"),
        row(3, None, source="web"),
    ]
    export = read(path, rows)
    assert answers(export) == {
        "tone": ("single", {("1", "1"): "warm", ("1", "2"): "cold", ("2", "1"): "warm"}),
        "tags": ("set", {("1", "1"): ["a"], ("1", "2"): ["b", "a"], ("2", "1"): []}),
        "stars": ("ordinal", {("1", "1"): 3, ("1", "2"): 3}),
    }
    assert export.notes == ["Left out 1 unannotated task."]
    assert export.texts(["2"]) == {"2": "Text 2"}


def test_a_column_that_all_agree_on_is_a_question_only_if_none_is_disputed(path):
    rows = [row(item, rater, tone="ab"[item % 2]) for item in range(1, 6) for rater in (1, 2)]
    assert list(answers(read(path, rows))) == ["tone"]
    both = [{**each, "fit": "good"} for each in rows]
    assert list(answers(read(path, both, questions=["tone"]))) == ["tone"]

    rows = [{**each, "fit": f"level{each['annotator']}"} for each in rows]
    export = read(path, rows)
    assert list(answers(export)) == ["fit"]
    assert "No two annotators differ on 'tone'" in export.notes[0]
    with pytest.raises(UnreadableFileError, match=r"no answers to 'tone'.* --label NAME"):
        read(path, rows, questions=["tone"])
    with pytest.raises(UnreadableFileError, match="no answers to 'text'; its questions are 'fit'"):
        read(path, rows, questions=["text"])


@pytest.mark.parametrize("in_front", [True, False])
def test_a_field_of_the_task_does_not_stand_in_for_a_question_that_nobody_answered(path, in_front):
    rows = [row(item, rater, desk="ab"[item % 2]) for item in range(1, 6) for rater in (1, 2)]
    rows = [{"desk": None, **each} if in_front else {**each, "tone": ""} for each in rows]
    with pytest.raises(UnreadableFileError, match="nothing to measure"):
        read(path, rows)


def test_a_bare_comment_is_free_text(path):
    rows = [
        row(item, rater, tone=f"level{rater}", why=f"Reason {item} of {rater}")
        for item in range(1, 4)
        for rater in (1, 2)
    ]
    assert read(path, rows).unmeasured == {"why": "free text"}


def test_each_annotator_may_have_a_file(tmp_path):
    paths = [
        write(tmp_path / f"{rater}.csv", [row(1, rater, desk="x", tone=tone)])
        for rater, tone in [(1, "warm"), (2, "cold")]
    ]
    assert answers(read_export(paths)) == {
        "tone": ("single", {("1", "1"): "warm", ("1", "2"): "cold"})
    }


def test_a_stray_row_or_cell_does_not_hide_a_question(path):
    marked = [{"start": 0, "end": 4.0, "labels": ["A"]}]
    rows = [row(1, 1, tone="warm", names=marked), row(1, 2, tone="cold", names="typed over")]
    export = read(path, [*rows, row("Total", None, tone="2")])
    assert {name: kind for name, (kind, _) in answers(export).items()} == {
        "tone": "single",
        "names": "spans",
    }
