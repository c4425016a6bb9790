from xml.etree import ElementTree

import pytest

from kappa_expectations.report import junit
from kappa_expectations.report.results import Report
from tests.report.support import GOOD, POOR, pair, stored

# The attributes that Jenkins' junit-10.xsd requires, and those that it allows besides.
OUTCOME = (set(), {"type", "message"})
SCHEMA = {
    "testsuites": (set(), {"name", "time", "tests", "failures", "errors"}),
    "testsuite": ({"name", "tests", "failures", "errors"}, {"time", "skipped", "timestamp"}),
    "testcase": ({"name"}, {"time", "classname"}),
    "system-out": (set(), set()),
    **dict.fromkeys(("failure", "error", "skipped"), OUTCOME),
}


@pytest.fixture(scope="module")
def root():
    results = [stored(GOOD, pair()), stored(POOR, pair(), pair(min_value=0.7, severity="info")), {}]
    return ElementTree.fromstring(junit.render(Report.of(results, "critical")))


def test_every_element_follows_the_common_schema(root):
    assert {element.tag for element in root.iter()} == set(SCHEMA)
    for element in root.iter():
        required, allowed = SCHEMA[element.tag]
        assert required <= set(element.attrib) <= required | allowed


def test_one_suite_on_two_batches_of_one_name_gives_distinct_cases(root):
    cases = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(cases)) == len(cases) == 4


def test_an_exports_notes_and_unmeasured_questions_are_kept():
    result = stored(GOOD, pair())
    result["meta"] |= {"export_notes": ["2 were skipped."], "not_measured": {"why\x1b": "text"}}
    root = ElementTree.fromstring(junit.render(Report.of([result])))
    assert root.find("testsuite/testcase[@name='why\\x1b']/skipped").get("message") == "text"
    assert root.find("testsuite/system-out").text == "2 were skipped."
