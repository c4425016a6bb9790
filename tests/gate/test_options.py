import numpy as np
import pytest

import kappa_expectations as kx
from kappa_expectations.gate.check import Check
from tests.helpers import JOIN, LONG, PAIR

ALPHA = {"coefficient": "krippendorff_alpha"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        *(({"min_value": bad}, "min_value must be") for bad in (80, np.nan, "0.8", True, 10**400)),
        ({"min_value": None}, "would pass on anything"),
        ({"max_value": 0.4}, "no value lies between"),
        ({"max_value": 0.5, "strict_max": True}, "no value lies between"),
        ({"strict_max": True}, "strict_max needs max_value"),
        ({"strict_min": "yes"}, "True or False"),
        ({"min_coverage": 90}, "a share from 0 to 1"),
        ({"min_items": 0}, "a whole number"),
        ({"min_items": 2.5}, "a whole number"),
        ({"confidence_level": 95}, "such as 0.95"),
        ({"coefficient": "kappa"}, "one of cohen_kappa"),
        ({"gate_on": "lower"}, "lower_bound"),
        ({"on_unanimous": True}, "one of fail, pass"),
        ({"weights": "cubic"}, "'linear', 'quadratic'"),
        ({"weights": [[1, 0], [0, 1]], "labels": [0, 1]}, "0 on the diagonal"),
        ({"weights": [[0, 0], [0, 0]], "labels": [0, 1]}, "some above 0"),
        ({"weights": [[0, -1], [1, 0]], "labels": [0, 1]}, "none negative"),
        ({"weights": [[0, 1], [1]], "labels": [0, 1]}, "square"),
        ({"weights": [[0, 1], [1, 0]]}, "needs labels"),
        ({"weights": "linear", **ALPHA}, "use level"),
        ({"level": "ordinal"}, "use weights"),
        ({"level": "ratio", "labels": [-1, 1], **ALPHA}, "from 0 up"),
        ({"coefficient": "icc2", "labels": [1, "x"]}, "cannot mix"),
        ({"coefficient": "icc2", "labels": [1, 10**400]}, "must lie within"),
        ({"coefficient": "icc2", "for_each": "label"}, "reads scores"),
        *(({"labels": bad}, "labels must be") for bad in ("xy", {1, 2}, [], ["x", "x "], [None])),
        ({"labels": ["x", "y"], "missing_values": ["y"]}, "both labels and missing_values"),
        ({"missing_values": "skip"}, "a list of values"),
        ({"label_map": {"c": {"x": "y"}}}, "label_map names 'c'"),
        ({"label_map": {"x": ["y"]}}, "label_map must be"),
        ({"reference": "c"}, "reference names 'c'"),
        ({"column_B": "a"}, "given twice"),
        ({"segment_by": "a"}, "given twice"),
        ({"for_each": "rater"}, "can only be 'label'"),
        ({"on_duplicates": "drop"}, "needs keys"),
        ({"order_column": "when"}, "go together"),
        ({"baseline": 0.8}, "go together"),
        ({"min_value": None, "baseline": "history", "max_drop": 0}, "to judge the first run"),
        ({"min_value": None, "baseline": 0.8, "max_drop": 0, "segment_by": "c"}, "need min_value"),
        ({"weight": "linear"}, "'weight' is not an option"),
    ],
    ids=lambda part: str(part)[:50],
)
def test_an_option_that_cannot_apply_is_refused(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        Check.of({**PAIR, "min_value": 0.5, **options})


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "say where the ratings are"),
        ({"column_list": ["a"]}, "two or more"),
        ({"column_list": list("abc"), "coefficient": "cohen_kappa"}, "use conger_kappa"),
        ({"column_list": list("abc"), "coefficient": "scott_pi"}, "use fleiss_kappa"),
        ({**LONG, "count_column": "n"}, "only to a column per rater"),
        ({**LONG, "rater_column": "item"}, "given twice"),
        ({**JOIN, "other_key_columns": ["x", "y"]}, "as many columns"),
        ({**JOIN, "other_key_columns": ["b"]}, "given twice"),
        (JOIN, "a second frame"),
        ({**PAIR, "min_value": 0.5}, "does not judge"),
    ],
)
def test_inputs_that_do_not_fit_are_refused(fields, complaint):
    with pytest.raises(ValueError, match=complaint):
        kx.agreement({}, **fields)


def test_an_expectation_refuses_its_options_when_it_is_made():
    with pytest.raises(ValueError, match="use weights"):
        kx.ExpectColumnPairKappaToBeBetween(**PAIR, min_value=0.5, level="ordinal")


def test_numpy_options_become_plain_ones():
    options = {"min_value": np.float32(0.44), "labels": np.arange(2), "weights": 1 - np.eye(2)}
    check = Check.of(PAIR | options)
    parsed = [check.rule.min_value, check.method.labels, check.method.weights]
    assert repr(parsed) == "[0.44, [0, 1], [[0.0, 1.0], [1.0, 0.0]]]"


@pytest.mark.parametrize("url", ["s3://id:hunter2/x@bucket/runs", "s3://b/runs?secret_key=hunter2"])
def test_a_history_url_with_credentials_is_refused_without_showing_them(url):
    drift = {**PAIR, "min_value": 0.5, "baseline": "history", "max_drop": 0.1}
    with pytest.raises(ValueError, match="credentials") as caught:
        Check.of({**drift, "history": url})
    assert "hunter2" not in str(caught.value)
    Check.of({**drift, "history": "s3://bucket/runs?endpoint_override=localhost:9000"})
