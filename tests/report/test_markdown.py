import re

from markdown_it import MarkdownIt

from kappa_expectations.report import markdown
from kappa_expectations.report.results import Report
from tests.report.support import GOOD, POOR, pair, stored

GITHUB_COMMENT = 65_536


def rendered(*results):
    return markdown.render(Report.of(results))


def test_a_long_report_loses_passes_and_then_tables_before_any_failure():
    text = rendered(*[stored(GOOD, pair())] * 200, *[stored(POOR, pair())] * 150)
    assert len(text) <= GITHUB_COMMENT
    assert text.startswith("## ❌ FAILED: 200 of 350 expectations met")
    assert (text.count("**FAILED**"), text.count("**PASSED**")) == (150, 0)
    assert 0 < text.count("a in rows") < 150
    assert "Parts are left out" in text


def test_more_failures_than_fit_still_give_the_verdict():
    text = rendered(*[stored(POOR, pair())] * 900)
    assert len(text) <= GITHUB_COMMENT
    assert "FAILED: 0 of 900" in text


def test_a_short_report_is_whole():
    text = rendered(stored(GOOD, pair()), stored(POOR, pair()))
    assert text.count("a in rows") == 2
    assert "left out" not in text


def test_github_finds_no_mention_issue_or_emoji_in_what_markdown_leaves():
    labels = "@team #12 GH-3 :tada: at 10:30"
    shown = MarkdownIt("commonmark").renderInline(markdown.escaped(labels))
    assert not re.search(r"@\w|#\d|GH-\d|:\w+:", shown)
    assert shown.replace("\u200b", "") == labels
