import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, PAIR, close, gate, melted, reasons, refusal

MASI = {"coefficient": "krippendorff_alpha", "level": "masi"}
FIRST, SECOND = ["ab", "a", "ab", "", "c"], ["bab", "ba", "cb", "", "cc"]
WORKED = 185 / 311

FORMS = {
    "lists": list,
    "tuples": tuple,
    "sets": set,
    "arrays": lambda labels: np.array(list(labels), object),
    "JSON": lambda labels: str(list(labels)).replace("'", '"'),
    "printed lists": lambda labels: str(list(labels)),
    "printed arrays": lambda labels: str(np.array(list(labels))),
    "bare when alone": lambda labels: labels if len(labels) == 1 else list(labels),
    "numbers, bare when alone": lambda labels: (
        str(ord(labels)) if len(labels) == 1 else str(list(map(ord, labels)))
    ),
    "paths": lambda labels: str([{"taxonomy": [["x", each] for each in labels]}]).replace("'", '"'),
}


def frame(form):
    return pd.DataFrame({"a": map(form, FIRST), "b": map(form, SECOND)})


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_order_and_repeats_never_matter_and_an_empty_set_is_an_answer(form):
    assert kx.agreement(frame(form), **PAIR, **MASI).value == close(WORKED)
    assert kx.agreement(melted(frame(form)), **LONG, **MASI).value == close(WORKED)
    whole = kx.cohen_kappa(["ab", "a", "ab", "-", "c"], ["ab", "ab", "bc", "-", "c"])
    assert kx.agreement(frame(form), **PAIR).value == close(whole.value)


def test_a_separator_splits_text_and_a_blank_cell_is_a_gap():
    data = {"a": ["a; b", "a", "a;b;", "[]", "c", " "], "b": ["b;a", "b;a", "c;b", "[]", "c", "a"]}
    found = kx.agreement(data, **PAIR, **MASI, label_separator=";")
    assert (found.value, found.n_items) == (close(WORKED), 5)


def test_the_label_rules_apply_inside_a_set():
    data = {
        "a": ['["A", "B"]', '["A", "skip"]', '["A", "B"]', "[]", '["C"]', '["skip"]'],
        "b": ['["a", "bee"]', '["a", "bee"]', '["bee", "c"]', "[]", '["c"]', '["c"]'],
    }
    fields = {**PAIR, **MASI, "label_map": {"b": {"bee": "b"}}, "missing_values": ["skip"]}
    assert kx.agreement(data, **fields).value == close(WORKED)
    assert kx.agreement(data, **fields, labels=list("abcd")).value == close(WORKED)
    assert "'C'" in str(refusal(kx.agreement, data, **fields, labels=list("ab")))


def test_a_rater_who_repeats_a_set_in_another_order_does_not_conflict():
    rows = [(1, "a", '["x","y"]'), (1, "a", '["y","x"]'), (1, "b", '["y","x"]')]
    rows += [(2, "a", '["x"]'), (2, "b", '["x"]')]
    assert gate(pd.DataFrame(rows, columns=["item", "rater", "label"]), **LONG, min_value=1).success


@pytest.mark.parametrize("separator", [";", ", ", "|"])
def test_text_in_two_orders_is_refused_until_it_is_split_or_listed(separator):
    xy, yx = f"x{separator}y", f"y{separator}x"
    data = {"a": [xy, "z"] * 3, "b": [yx, "z"] * 3}
    error = refusal(kx.agreement, data, **PAIR)
    assert error.reasons == ["ambiguous_labels"]
    assert f"label_separator to '{separator.strip()}'" in str(error)
    assert kx.agreement(data, **PAIR, label_separator=separator).value == 1
    assert kx.agreement(data, **PAIR, labels=[xy, yx, "z"]).value == close(1 / 3)


def test_a_level_for_sets_refuses_text_that_it_would_leave_unsplit():
    data = {"a": ["x;y", "x"], "b": ["x;y", "y"]}
    assert "label_separator" in str(refusal(kx.agreement, data, **PAIR, **MASI))


@pytest.mark.parametrize("options", [{}, MASI])
def test_punctuation_does_not_make_a_set(options):
    labels = ["Yes, always", "No; never", "[unsure]", "(none)", "A > B", "B > A"]
    assert kx.agreement({"a": labels, "b": labels}, **PAIR, **options).n_items == 6


def test_ranges_that_labels_lists_stay_labels():
    labels = ["[0, 5]", "[5, 0]"]
    found = kx.agreement({"a": labels, "b": labels[::-1]}, **PAIR, labels=labels)
    assert (found.value, found.labels) == (-1, labels)


def test_an_array_that_is_cut_short_or_weighted_is_refused():
    data = {"a": ['["x"]', '["x", "y'], "b": ['["x"]'] * 2}
    assert "cut short" in str(refusal(kx.agreement, data, **PAIR, **MASI))
    matrix = {"labels": list("abc"), "weights": (1 - np.eye(3)).tolist()}
    outcome = gate(frame(FORMS["JSON"]), **PAIR, **matrix, min_value=0)
    assert reasons(outcome) == ["unsupported_values"]
