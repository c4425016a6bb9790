"""The report for a CI system's test view: a test suite per validation, a case per expectation."""

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kappa_expectations.report.brief import brief_of
from kappa_expectations.report.results import ERROR, FAILED, PASSED, TOLERATED, Report, Validation
from kappa_expectations.report.terminal import explain
from kappa_expectations.report.text import printable

_TAGS = {ERROR: "error", FAILED: "failure", TOLERATED: "skipped"}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = Element("testsuites", name="kappa-expectations")
    root.extend([_suite(each) for each in report.validations or [Validation(())]])
    _tell_apart(root.iter("testcase"))
    for element in (root, *root):
        for count, tag in _COUNTS.items():
            element.set(count, str(len(list(element.iter(tag)))))
    # The common schema, junit-10.xsd, allows this count only on a suite.
    del root.attrib["skipped"]
    indent(root)
    # In ASCII the declaration is true whatever the encoding of standard output.
    return str(tostring(root, encoding="us-ascii", xml_declaration=True).decode()) + "\n"


def _suite(validation: Validation) -> Element:
    title = validation.title or "kappa-expectations"
    suite = Element("testsuite", name=title)
    if validation.time:
        suite.set("timestamp", f"{validation.time:%Y-%m-%dT%H:%M:%S}")
    if not validation.gates:
        case = SubElement(suite, "testcase", classname=title, name="The suite is evaluated")
        SubElement(case, "error", message=validation.why_empty)
    for gate in validation.gates:
        case = SubElement(suite, "testcase", classname=title, name=gate.name)
        brief = brief_of(gate)
        if gate.status == PASSED:
            SubElement(case, "system-out").text = explain(brief)
            continue
        outcome = SubElement(case, _TAGS[gate.status], message=gate.summary or gate.name)
        outcome.set("type", ", ".join(gate.reasons) or gate.status)
        outcome.text = explain(brief)
    for question, why in validation.not_measured.items():
        case = SubElement(suite, "testcase", classname=title, name=printable(question))
        SubElement(case, "skipped", type="not_measured", message=printable(why))
    if validation.notes:
        SubElement(suite, "system-out").text = "\n".join(validation.notes)
    return suite


def _tell_apart(cases: Iterable[Element]) -> None:
    """Test views merge cases of one class and name, which could hide a failure behind a pass."""
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        key = case.attrib["classname"], case.attrib["name"]
        seen[key] += 1
        if seen[key] > 1:
            case.set("name", f"{key[1]} ({seen[key]})")
