import pytest

from kappa_expectations.io import DataFile, ReadOptions
from tests.io.support import HEADER, ITEMS, PAIR, assert_clean, checked, refused, rows_as, written

pytestmark = pytest.mark.usefixtures("small_blocks")


def unquoted(folder, texts, separator, place):
    """Each item with a text, written as it is."""
    rows = [[*map(str, row[1:])] for row in [HEADER, *ITEMS]]
    for at, row in enumerate(rows):
        row.insert(place, texts.get(at, "plain"))
    return written(folder, "".join(separator.join(row) + "\n" for row in rows))


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize("lines", [(22, 23), (5, 35), (1, 50)])
def test_stray_quotes_do_not_swallow_items(tmp_path, separator, place, lines):
    path = unquoted(tmp_path, dict(zip(lines, ['"Up', '27"'], strict=True)), separator, place)
    assert "lines that look like items" in refused(path, *PAIR)
    assert_clean(path, "--quoting", "none")
    assert checked(path, *PAIR, "--quoting", "csv")["n_items"] == 50 - (lines[1] - lines[0])


def test_a_quote_that_never_closes_names_the_flag(tmp_path):
    path = unquoted(tmp_path, {9: '"Up we go'}, "\t", 0)
    assert "--quoting none" in refused(path, *PAIR)
    assert_clean(path, "--quoting", "none")


@pytest.mark.parametrize("text", ['Dear desk,\n"so"\nends', "one\nwell, well, well, then", "\n\n"])
def test_a_cell_may_have_several_lines(tmp_path, text):
    assert_clean(rows_as(tmp_path, [(*HEADER, "text"), *((*row, text) for row in ITEMS)]))


@pytest.mark.parametrize("pad", ["", "  "])
def test_only_the_spaces_outside_of_quotes_are_padding(tmp_path, pad):
    path = written(tmp_path, "a,b\n" + f'{pad}"She said, ""no""",{pad}"x,\n ""y"", "\n' * 30)
    tables = DataFile(path, ["a", "b"], ReadOptions()).tables(["a", "b"], ())
    rows = [row for table in tables for row in table.to_pylist()]
    assert rows == [{"a": 'She said, "no"', "b": 'x,\n "y", '}] * 30
