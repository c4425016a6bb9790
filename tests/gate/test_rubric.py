import pytest

from kappa_expectations.gate.rubric import question_gates
from kappa_expectations.io.exports import read_export
from tests.io.exports.support import read
from tests.support import ROOT

EXPORT = ROOT / "fixtures/label_studio.json"


def measures(questions=(), **options):
    gates = question_gates(read_export([EXPORT], None, questions), {"min_value": 0.5, **options})
    return [f"{gate.check.method.coefficient} {gate.check.method.metric}" for gate in gates]


@pytest.mark.parametrize(
    ("options", "urgency", "topics", "entities"),
    [
        ({}, "ordinal", "masi", "exact"),
        ({"level": "jaccard", "span_match": "overlap"}, "ordinal", "jaccard", "overlap"),
        ({"level": "interval"}, "interval", "masi", "exact"),
        ({"level": "nominal"}, "nominal", "nominal", "exact"),
    ],
)
def test_an_option_goes_to_the_questions_that_it_suits(options, urgency, topics, entities):
    alpha = "krippendorff_alpha"
    assert measures(**options) == [f"{alpha} {urgency}", f"{alpha} {topics}", f"span_f1 {entities}"]


def test_another_coefficient_leaves_spans_to_f1():
    found = measures(coefficient="fleiss_kappa", weights="linear")
    assert found == ["fleiss_kappa linear", "fleiss_kappa nominal", "span_f1 exact"]


def test_an_option_that_suits_no_question_is_refused():
    with pytest.raises(ValueError, match="span_match applies to span_f1"):
        measures(["urgency"], span_match="overlap")


@pytest.mark.parametrize("options", [{"coefficient": "conger_kappa"}, {"for_each": "rater"}])
def test_positions_in_a_list_are_not_told_apart(tmp_path, options):
    export = read(tmp_path / "votes.jsonl", [{"votes": ["a", "b"]}])
    assert question_gates(export, {"min_value": 0.5, "for_each": "label"})
    with pytest.raises(ValueError, match="does not say who gave each answer"):
        question_gates(export, {"min_value": 0.5, **options})
