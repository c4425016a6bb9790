import pytest

from kappa_expectations.io import UnreadableFileError
from kappa_expectations.io.exports import read_export
from tests.io.exports.support import answers, read

BATCH = """\
HITId,WorkerId,AssignmentStatus,Input.text,Answer.tags,Answer.fit,Answer.note,Approve,Reject
H,a,Approved,Hello,x|y,4,{}
H,b,Submitted,Hello,,5,Fun to do
H,c,Rejected,Hello,z,1,{}
"""


def test_each_answer_column_is_a_question(tmp_path):
    (path := tmp_path / "batch.csv").write_text(BATCH)
    export = read_export([path])
    assert answers(export) == {
        "Answer.tags": ("set", {("H", "a"): ["x", "y"], ("H", "b"): []}),
        "Answer.fit": ("ordinal", {("H", "a"): 4, ("H", "b"): 5}),
    }
    assert export.unmeasured == {"Answer.note": "free text"}
    assert export.left_out == {"rejected assignment": 1}
    assert export.texts(["H"]) == {"H": "Hello"}


@pytest.mark.parametrize("ending", ["H,d,Approved,Hello,x", 'H,d,Approved,Hello,x,4,"Cut sh'])
def test_a_row_that_lacks_more_than_the_last_two_cells_is_refused(tmp_path, ending):
    (path := tmp_path / "batch.csv").write_text(BATCH + ending)
    with pytest.raises(UnreadableFileError, match="line 5 is damaged"):
        read_export([path])


def test_answers_in_one_cell_of_json_are_taken_apart(tmp_path):
    form = {
        "tone": {"label": "warm"},
        "pick": {"x": False, "y": True},
        "ner": {"entities": [{"startOffset": 0, "endOffset": 2, "label": "A"}]},
    }
    row = {"HITId": "H", "WorkerId": "a", "Answer.taskAnswers": [form]}
    assert answers(read(tmp_path / "batch.csv", [row])) == {
        "Answer.tone.label": ("single", {("H", "a"): "warm"}),
        "Answer.pick": ("single", {("H", "a"): "y"}),
        "Answer.ner.entities": ("spans", {("H", "a"): [[0, 2, "A"]]}),
    }
