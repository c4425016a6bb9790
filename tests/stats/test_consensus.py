import numpy as np
import pytest

from kappa_expectations.model.ratings import Ratings
from kappa_expectations.stats.consensus import NO_LABEL, dawid_skene, majority, posteriors


def ratings_of(items, weight=None):
    """Each item is a string with a digit, or a dash for a gap, for each rater."""
    given = [[(r, int(label)) for r, label in enumerate(item) if label != "-"] for item in items]
    rater, label = np.array([each for item in given for each in item]).T
    size = np.array([len(item) for item in given])
    weight = np.ones(len(items)) if weight is None else np.array(weight, float)
    return Ratings(size, weight, size * 0, rater, label, 1, len(items[0]), label.max() + 1)


def by_the_formulas(items, n_labels, rounds):
    """The published steps, with dense tables and loops."""
    labels, raters = range(n_labels), range(len(items[0]))
    said = np.array([[[cell == str(k) for k in labels] for cell in item] for item in items], float)
    chances = said.sum(axis=1) / said.sum(axis=(1, 2))[:, None]
    for _ in range(rounds):
        counts = np.einsum("ik,irl->rkl", chances, said)
        pool = counts.sum(axis=0) + 1 / n_labels
        pool /= pool.sum(axis=1, keepdims=True)
        errs = (counts + 5 * pool) / (counts.sum(axis=2, keepdims=True) + 5)
        prior = (chances.sum(axis=0) + 1 / n_labels) / (len(items) + 1)
        chances = np.array(
            [
                prior
                * np.prod([errs[r, :, int(item[r])] for r in raters if item[r] != "-"], axis=0)
                for item in items
            ]
        )
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


EXAMPLE = ["000", "001", "111", "110", "000", "0-1"]


def test_the_worked_example():
    first, _ = posteriors(ratings_of(EXAMPLE), 1)
    last, fit = posteriors(ratings_of(EXAMPLE))
    assert first[0] == pytest.approx(
        [0.968409, 0.811434, 0.026252, 0.161111, 0.968409, 0.571517], abs=1e-6
    )
    assert last[0] == pytest.approx(
        [0.981199, 0.911945, 0.020963, 0.097387, 0.981199, 0.711859], abs=1e-6
    )
    assert fit == (18, True)
    assert majority(ratings_of(EXAMPLE)).label.tolist() == [0, 0, 1, 1, 0, NO_LABEL]


def test_raters_who_never_use_some_labels_follow_the_formulas():
    rng = np.random.default_rng(1)
    items = [
        "".join([rng.choice(list("0123")), *rng.choice(list("013----"), 6)]) for _ in range(12)
    ]
    found, fit = posteriors(ratings_of(items), 4)
    assert fit == (4, False)
    assert pytest.approx(by_the_formulas(items, 4, 4), abs=1e-12) == found.T


def test_a_weight_counts_as_so_many_items():
    weighted, _ = posteriors(ratings_of(["000", "001", "111", "110", "0-1"], [2, 1, 1, 1, 1]))
    assert weighted == pytest.approx(posteriors(ratings_of(EXAMPLE))[0][:, [0, 1, 2, 3, 5]])


@pytest.mark.parametrize("choose", [majority, lambda ratings: dawid_skene(ratings)[0]])
def test_a_tie_stays_a_tie_and_an_unrated_item_has_no_confidence(choose):
    choice = choose(ratings_of(["00", "--", "11", "01", "10"]))
    assert choice.label.tolist() == [0, NO_LABEL, 1, NO_LABEL, NO_LABEL]
    assert choice.confidence[[1, 3, 4]] == pytest.approx([np.nan, 0.5, 0.5], nan_ok=True)


def test_dawid_skene_beats_the_vote_where_some_raters_guess():
    rng = np.random.default_rng(2)
    truth = rng.integers(3, size=1500)
    knows = rng.random((1500, 5)) < [0.9, 0.85, 0.1, 0, 0]
    labels = np.where(knows, truth[:, None], rng.integers(3, size=(1500, 5)))
    ratings = ratings_of(["".join(map(str, row)) for row in labels])
    assert (dawid_skene(ratings)[0].label == truth).mean() > 0.88
    assert (majority(ratings).label == truth).mean() < 0.8
