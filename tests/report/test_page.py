import re

import pytest

import kappa_expectations as kx
from kappa_expectations.report import page
from kappa_expectations.report.results import Report
from tests.report.browser import look
from tests.report.support import HOSTILE, POOR, from_table, generated, pair, stored


def page_of(*results):
    return page.render(Report.of(results))


def test_the_page_fetches_nothing():
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page_of(stored(POOR, pair())))


def test_the_value_and_the_threshold_are_drawn_to_scale():
    text = page_of(stored(POOR, pair()))
    assert '<circle class="point" cx="40.0%"' in text
    assert '<line class="threshold" x1="60.0%"' in text


def test_the_rater_map_marks_weak_pairs_without_colour():
    frame = POOR.assign(c=POOR.a)
    panel = kx.ExpectMulticolumnAgreementToBeBetween(column_list=["a", "b", "c"], min_value=0.7)
    heat_map = page_of(stored(frame, panel)).partition("Rater by rater")[2].partition("</table>")[0]
    assert re.findall(r">([^<]*)</td>", heat_map) == [
        *("", "▾0.40", "1.00"),
        *("▾0.40", "", "▾0.40"),
        *("1.00", "▾0.40", ""),
    ]


@pytest.mark.browser
def test_markup_in_the_data_stays_text_in_a_browser(hostile, tmp_path):
    seen = look(tmp_path, page_of(hostile))
    assert (seen["title"], seen["injected"]) == ("FAILED: 0 of 3 expectations met", 0)
    assert [label for label in HOSTILE if label not in seen["text"]] == []


@pytest.mark.browser
def test_two_labels_and_two_hundred_fit_a_phone(hostile, tmp_path):
    many = generated([f"intent_{at}" for at in range(200)], {"a": 0, "b": 0.6}, items=5000)
    two = from_table([[20, 5], [10, 15]], labels=("n" * 300, "yes"))
    seen = look(tmp_path, page_of(stored(two, pair()), stored(many, pair()), hostile), width=360)
    assert seen["width"] <= 360
    assert seen["shaded"][:4] == ["20", "5", "10", "15"]
    assert "the 50 most used of 200 labels" in seen["text"]
