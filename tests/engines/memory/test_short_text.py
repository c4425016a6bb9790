import pyarrow as pa
import pytest

from kappa_expectations.engines.memory.short_text import code_short_text

USUAL = ["positive", "neg", "", "é"] * 40_000
RARE = ["positive!", "positiv", "neg\0", "\0", "a label of many bytes", "é "]


def decoded(cells, kind=None, start=0):
    coded = code_short_text(pa.chunked_array([pa.array(cells, kind)[start:]]))
    return coded and [coded[1][code] for code in coded[0]]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("start", [0, 3])
def test_every_cell_keeps_its_own_text(kind, start):
    for cells in ([*USUAL, *RARE, *USUAL], [*USUAL, *RARE], [""] * len(USUAL)):
        assert decoded(cells, kind, start) == cells[start:]


@pytest.mark.parametrize(
    "cells",
    [
        [*USUAL, None],
        ["negatives", *USUAL],
        [*USUAL, *map(str, range(200))],
        USUAL + ["x"] * 40_000,
    ],
    ids=["null", "long", "many", "sorted"],
)
def test_other_columns_are_left_to_arrow(cells):
    assert decoded(cells) is None
