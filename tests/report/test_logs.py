"""Nothing that the command prints is an order to the CI system that reads its log."""

import json
import re
from xml.etree import ElementTree

import pytest

from kappa_expectations.report.logs import inert_in_logs
from tests.io.support import PAIR, invoke, written

ORDERS = ["::notice::hi", "##[error]hi", "##vso[task.complete]", "##teamcity[buildStatus]"]
OBEYED = re.compile(r"^\s*::|##\w*\[", re.MULTILINE)


@pytest.fixture
def labels(tmp_path):
    rows = [f"{a},{a},{b}" for a in ORDERS for b in ORDERS]
    return written(tmp_path, "\n".join(["id,vendor_a,vendor_b", *rows]))


@pytest.mark.parametrize("output_format", ["text", "markdown", "json", "junit"])
def test_labels_are_not_obeyed(labels, output_format):
    done = invoke("check", labels, *PAIR, "--id=id", "--format", output_format)
    assert done.exit_code == 1
    assert "task.complete" in done.output
    assert not OBEYED.search(done.output)


def test_programs_still_read_the_text_as_it_was(labels):
    flags = ["check", labels, *PAIR, "--description", ORDERS[2], "--format"]
    [result] = json.loads(invoke(*flags, "json").stdout)["results"]
    assert set(result["result"]["details"]["labels"]) == set(ORDERS)
    case = ElementTree.fromstring(invoke(*flags, "junit").stdout).find(".//testcase")
    assert case.get("name") == ORDERS[2]


@pytest.mark.parametrize("order", ORDERS)
def test_an_error_is_not_obeyed(tmp_path, order):
    done = invoke("check", tmp_path / f"a\n{order}.csv", *PAIR)
    assert done.exit_code == 2
    assert not OBEYED.search(done.output)


def test_ordinary_text_is_unchanged():
    text = "## Title\n  std::map and a[0], #1, C# [x]\n- note\n| --- |\n"
    assert inert_in_logs(text) == text
