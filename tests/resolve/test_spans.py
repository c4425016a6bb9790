import pytest

import kappa_expectations as kx
from tests.helpers import PAIR, close, refusal

F1 = {**PAIR, "coefficient": "span_f1"}
BOTH = '[[0, 5, "P"], [9, 12, "L"]]'


@pytest.mark.parametrize(
    "cell",
    [
        [[9, 12, "L"], [0, 5, "P"], [0, 5, "P"]],
        [(0, 5, "P"), (9, 12, "L")],
        "[(0, 5, 'P'), (9, 12, 'L')]",
        '[["0", "5", "p"], [9.0, 12.0, "l"]]',
        [{"start": 0, "end": 5, "label": "P"}, {"label": "L", "start": 9, "end": 12, "text": "x"}],
    ],
    ids=["repeated", "tuples", "printed", "respelled", "structs"],
)
def test_spans_are_the_same_however_they_are_written(cell):
    assert kx.agreement({"a": [BOTH, "[]"], "b": [cell, "[]"]}, **F1).value == 1


def test_no_spans_is_an_answer_and_a_blank_is_not():
    found = kx.agreement({"a": [BOTH] * 5, "b": [BOTH, "[]", None, "", "null"]}, **F1)
    assert (found.value, found.n_items) == (close(2 / 3), 2)


def test_the_label_rules_apply_to_each_span():
    data = {"a": [BOTH], "b": ['[[0, 5, "PERSON"], [9, 12, "L"], [20, 21, "O"]]']}
    assert kx.agreement(data, **F1, label_map={"PERSON": "P"}, missing_values=["O"]).value == 1


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "P",
            3,
            '["P"]',
            '[0, 5, "P"]',
            "[[0, 5]]",
            '[[5, 0, "P"]]',
            '[[-1, 5, "P"]]',
            "[[0, 5, null]]",
        ),
        *('[[0.5, 2, "P"]]', '[[true, 2, "P"]]', '[[0, 5, ["P"]]]', '[[0, 5, "P"], [9', "[" * 5000),
    ],
    ids=lambda cell: str(cell)[:20],
)
def test_what_is_not_a_list_of_spans_is_refused(cell):
    error = refusal(kx.agreement, {"a": [BOTH] * 2, "b": [BOTH, cell]}, **F1)
    assert error.reasons == ["unsupported_values"]
    assert "column 'b' holds" in str(error)
