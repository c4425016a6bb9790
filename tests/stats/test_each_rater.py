import pytest

import kappa_expectations as kx
from kappa_expectations.stats import each_rater
from tests.helpers import close, panel


@pytest.mark.parametrize(
    "method",
    [{}, {"coefficient": "icc2"}, {"coefficient": "krippendorff_alpha", "level": "interval"}],
    ids=str,
)
def test_blocks_and_routes_do_not_change_a_raters_figures(method, monkeypatch):
    frame = panel(0, 300, 5, 4, gaps=0.1)

    def figures(entries, name):
        return {each[name]: [each["value"], *each["confidence_interval"]] for each in entries}

    groups = kx.agreement(frame, column_list=list(frame), for_each="rater", **method).groups
    expected = {
        rater: [close(x, 1e-8) for x in own] for rater, own in figures(groups, "key").items()
    }
    monkeypatch.setattr(each_rater, "_RATINGS_AT_A_TIME", 1)
    monkeypatch.setattr(each_rater, "_MOST_LABELS_TO_TABULATE", 0)
    details = kx.agreement(frame, column_list=list(frame), **method).details
    assert figures(details["per_rater"], "rater") == expected
