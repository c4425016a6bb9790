"""The short cut for a large vocabulary must give what the label rules give."""

import pytest

from kappa_expectations.resolve import columns, words
from tests.helpers import PAIR, gate

VOCABULARY = [f"{'Tag' if at % 2 else 'tag'} {at}" for at in range(1200)]
ODD = [
    "NA",
    "n/a",
    "nan",
    "NaT",
    "null",
    "True",
    "Err:502",
    "TAG 3",
    "tag 2 ",
    "7",
    "",
    "é",
    "\ud800",
]


def data(odd):
    a = [*VOCABULARY, *VOCABULARY, odd, None]
    return {"a": a, "b": [*VOCABULARY, *VOCABULARY[::-1], odd, "other"]}


@pytest.mark.parametrize("odd", ["plain", "NAT", *ODD, "x;y", '["x"]', 1], ids=ascii)
def test_it_changes_no_result(odd, monkeypatch):
    taken = []

    def watched(*given):
        taken.append(words.plain_words(*given))
        return taken[-1]

    monkeypatch.setattr(columns, "plain_words", watched)
    quick = gate(data(odd), **PAIR, min_value=0.4).result
    assert bool(taken[0]) == (odd in ("plain", "NAT"))
    monkeypatch.setattr(columns, "plain_words", lambda *_: None)
    assert quick == gate(data(odd), **PAIR, min_value=0.4).result
