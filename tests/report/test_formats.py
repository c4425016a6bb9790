import html
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import great_expectations as gx
import pytest
from great_expectations.expectations.row_conditions import Column
from markdown_it import MarkdownIt

import kappa_expectations as kx
from kappa_expectations.cli.output import emit
from kappa_expectations.report import chat, junit, markdown, page, terminal
from kappa_expectations.report.results import Report
from tests.report.support import GOOD, HOSTILE, POOR, from_table, generated, pair, stored

FORMATS = [terminal, markdown, junit, page]


@pytest.fixture(scope="module")
def mixed():
    return stored(
        POOR,
        pair(min_value=0.3),
        pair(),
        gx.expectations.ExpectColumnValuesToBeInSet(column="a", value_set=["no"], severity="info"),
        gx.expectations.ExpectColumnValuesToNotBeNull(column="absent"),
    )


@pytest.fixture(scope="module")
def many_labels():
    frame = generated([f"intent_{at}" for at in range(200)], {"a": 0, "b": 0.6}, items=5000)
    return stored(frame, pair(), level="COMPLETE")


def text_of(*results, **options):
    return terminal.render(Report.of(results), **options)


def test_the_table_has_the_first_rater_in_rows_and_both_totals():
    frame = from_table([[20, 5], [10, 15]], columns=("z", "a"))
    lines = [
        line.split()
        for line in text_of(stored(frame, pair(column_A="z", column_B="a"))).splitlines()
    ]
    start = lines.index(["no", "yes", "Total"])
    assert " ".join(lines[start - 1]).endswith("z in rows, a in columns")
    assert lines[start + 1 : start + 4] == [
        ["no", "20", "5", "25"],
        ["yes", "10", "15", "25"],
        ["Total", "30", "20", "50"],
    ]


@pytest.mark.parametrize("output", [terminal, markdown, page])
def test_the_worst_comes_first_and_nothing_is_said_twice(mixed, output):
    text = output.render(Report.of([mixed]))
    order = [text.index(word) for word in ("COULD NOT RUN", "ERROR", "FAILED", "PASSED")]
    assert order == sorted(order)
    assert text.count("0.400 is below the minimum of 0.6") == 1
    assert text.count("a in rows, b in columns") == 1
    assert "50 unexpected rows of 100" in text


@pytest.mark.parametrize("output", FORMATS)
def test_cut_lists_say_their_size(many_labels, output):
    text = output.render(Report.of([many_labels]))
    disputed = many_labels["results"][0]["result"]["details"]["n_disputed"]
    assert "among 200 labels" in text
    assert f" of {disputed:,})" in text


@pytest.mark.parametrize("width", [40, 80])
def test_a_narrow_terminal_is_never_overrun(many_labels, hostile, mixed, width):
    assert max(map(len, text_of(many_labels, hostile, mixed, width=width).splitlines())) <= width


def test_colour_adds_nothing_that_the_words_lack(mixed):
    coloured = text_of(mixed, colour=True)
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured).split() == text_of(mixed).split()


def test_rows_left_out_and_filters_are_stated():
    frame = GOOD.assign(b=GOOD.b.mask(GOOD.id < 4))
    text = text_of(
        stored(frame, pair(row_condition=(Column("id") < 150) & Column("a").is_not_null()))
    )
    assert "between a and b where (id < 150) and (a is not null) must be at least 0.6" in text
    assert "146 of 150 items were compared (97.3%). Left out: 4 without enough labels." in text


@pytest.mark.parametrize("output", FORMATS)
@pytest.mark.parametrize("level", ["BOOLEAN_ONLY", "SUMMARY"])
def test_every_kind_of_result_is_shown(output, level):
    frame = generated([1, 2, 3, 4], {"a": 0.3, "b": 0.5, "c": 0.4}).assign(same=1, alike=1)
    panel = {"column_list": ["a", "b", "c"], "min_value": 0.99}
    gates = [
        pair(column_A="same", column_B="alike"),
        pair(column_B="absent"),
        pair(min_value=None, baseline=0.99, max_drop=0.01),
        pair(min_value=None, max_value=0.1, weights="quadratic", reference="a"),
        kx.ExpectMulticolumnAgreementToBeBetween(**panel, coefficient="icc2"),
        kx.ExpectMulticolumnAgreementToBeBetween(**panel, for_each=["rater", "label"]),
    ]
    text = output.render(Report.of([stored(frame, *gates, level=level)]))
    assert text.count(" must ") == len(gates)
    assert "None" not in text


@pytest.mark.parametrize("output", FORMATS)
def test_terminal_escapes_are_spelled_out(hostile, output):
    text = output.render(Report.of([hostile]))
    assert "\x1b" not in text
    assert "2Jwiped" in text


def test_the_terminal_shows_markup_as_it_is(hostile):
    text = text_of(hostile, width=400)
    assert [label for label in HOSTILE if label not in text] == []


def test_markdown_turns_no_label_into_markup():
    results = [stored(from_table([[1, 2], [2, 1]], (label, "z")), pair()) for label in HOSTILE]
    parser = MarkdownIt("commonmark").enable("table")
    rendered = parser.render(markdown.render(Report.of(results))).replace("\u200b", "")
    cells = {html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*)</td>", rendered)}
    assert cells >= set(HOSTILE)
    assert not re.search("<(script|img|!)|<strong>bold", rendered)


def test_junit_counts_each_outcome(mixed):
    root = ElementTree.fromstring(junit.render(Report.of([mixed], "critical")))
    counts = [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "1", "1", "1"]
    assert root.find(".//failure").get("type") == "below_min"


def test_junit_stays_well_formed_and_reports_an_empty_run(hostile):
    root = ElementTree.fromstring(junit.render(Report.of([hostile])))
    assert HOSTILE[0] in "".join(root.itertext())
    assert ElementTree.fromstring(junit.render(Report.of([]))).get("errors") == "1"


def test_a_chat_message_mentions_nobody_and_says_when_it_is_cut(hostile):
    result = stored(from_table([[1, 2], [2, 1]], ("<!channel> @here", "z")), pair())
    text = chat.payload(Report.of([result]), "gate")["text"]
    assert "&lt;!channel&gt;" in text
    assert not re.search("[<>]|@here", text)
    assert chat.payload(Report.of([hostile] * 9), "gate")["text"].endswith("of 27 results shown.")


def test_json_is_the_stored_result_without_credentials(mixed, capsys):
    options = {"output_format": "json", "html": None, "fail_on": "info"}
    assert emit([mixed], as_list=False, **options) == 2
    assert json.loads(capsys.readouterr().out) == mixed
    raised = {"raised_exception": True, "exception_message": "mysql://ci:hunter2@db PWD=hunter2;"}
    leaky = {**mixed, "results": [{"success": False, "exception_info": {"metric": raised}}]}
    emit([leaky], as_list=True, **options)
    assert "hunter2" not in capsys.readouterr().out + text_of(leaky)


def test_json_stays_strict_when_a_stock_expectation_observes_infinity(capsys):
    highest = gx.expectations.ExpectColumnMaxToBeBetween(column="x", max_value=1)
    result = stored(POOR.assign(x=float("inf")), highest)
    assert emit([result], output_format="json", html=None, fail_on="info", as_list=False) == 1
    assert '"observed_value": "Infinity"' in capsys.readouterr().out


def test_importing_the_package_loads_neither_rich_nor_the_page():
    code = "import sys, kappa_expectations; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"rich", "kappa_expectations.report.page"}.intersection(loaded)
