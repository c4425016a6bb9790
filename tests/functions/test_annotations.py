import pytest

import kappa_expectations as kx
from tests.helpers import LONG
from tests.io.exports.support import real_exports
from tests.support import ROOT

EXPORT = ROOT / "fixtures/label_studio.json"


def test_real_exports_give_their_known_counts_and_values():
    for entry, paths, expected in real_exports():
        ratings = kx.read_annotations(paths, question=entry["question"])
        counts = ratings["item"].nunique(), ratings["rater"].nunique(), len(ratings)
        assert counts == (entry["items"], entry["raters"], entry["ratings"]), entry["name"]
        assert list(ratings.attrs["questions"].values()) == [entry["kind"]], entry["name"]
        assert ratings.equals(kx.read_annotations(paths, entry["tool"], entry["question"]))
        for options, value in expected:
            found = kx.agreement(ratings, **LONG, **options).value
            assert found == pytest.approx(value, abs=1e-9), (entry["name"], options)


def test_the_frame_has_every_question_that_can_be_measured_with_each_items_text():
    ratings = kx.read_annotations(str(EXPORT))
    assert list(ratings) == ["item", "rater", "question", "label", "text"]
    assert ratings.attrs["questions"] == {
        "urgency": "ordinal",
        "topics": "set",
        "entities": "spans",
    }
    assert ratings.attrs["unmeasured"] == {"comment": "free text"}
    n_cancelled = EXPORT.read_text().count('"was_cancelled": true')
    assert ratings.attrs["left_out"] == {"cancelled annotation": n_cancelled}
    assert len(ratings) == 3 * (120 - n_cancelled)
    places = {
        row.text[start:end]
        for row in ratings[ratings["question"] == "entities"].itertuples()
        for start, end, label in row.label
        if label == "PLACE"
    }
    assert places == {"Leeds", "New York", "Oslo"}
