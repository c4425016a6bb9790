"""The manual's examples run, and its tables hold what the code does."""

import re

import pytest

import kappa_expectations as kx
from kappa_expectations.diagnosis import _FINDERS
from kappa_expectations.model import limits
from kappa_expectations.model.reasons import Reason
from kappa_expectations.stats.coefficients import COEFFICIENTS
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES_OF_LIMITS = ("engines", "files", "exports", "merge-gate")
EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for example in EXAMPLE.findall(page.read_text()):
        exec(compile(example, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_every_option_code_and_coefficient():
    expectations = [getattr(kx, name) for name in kx.__all__ if name.startswith("Expect")]
    names = {key for expectation in expectations for key in expectation.success_keys}
    names |= {reason.value for reason in Reason} | {finder.__name__ for finder in _FINDERS}
    names |= set(COEFFICIENTS) | {name for name in kx.__all__ if name.startswith("Expect")}
    assert names <= set(re.findall(r"`(\w+)`", (ROOT / "docs/reference.md").read_text()))


def test_the_manual_states_every_limit():
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in PAGES_OF_LIMITS)
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit) and limit is not limits.ITEMS:
            assert f" {limit.most:,} " in manual, limit
