"""A handful of far-out items cannot carry a verdict, and real tails and rare labels still pass."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import JOIN, LONG, PAIR, gate, melted, reasons

UNRELATED = np.random.default_rng(1).integers(1, 10, (100, 2)).tolist()
BY_DISTANCE = [
    {"coefficient": "icc2"},
    {"coefficient": "icc3k"},
    {"coefficient": "krippendorff_alpha", "level": "interval"},
    {"coefficient": "fleiss_kappa", "weights": "quadratic"},
]


def in_every_layout(rows, **fields):
    frame = pd.DataFrame(rows, columns=["a", "b"])
    keyed = frame.assign(id=frame.index)
    wide = gate(frame, **PAIR, **fields)
    assert reasons(gate(melted(frame), **LONG, **fields)) == reasons(wide)
    assert reasons(gate(keyed[["id", "a"]], keyed[["id", "b"]], **JOIN, **fields)) == reasons(wide)
    return wide


@pytest.mark.parametrize("options", BY_DISTANCE, ids=str)
@pytest.mark.parametrize(
    "far",
    [[(1000, 1001)], [(-500, -500), (800, 790), (800, 805)], [(-1000, -1000)] * 150],
    ids=["one", "both sides", "one number, often"],
)
def test_unrelated_scores_do_not_pass_on_far_out_items(options, far):
    outcome = in_every_layout(UNRELATED + far, min_value=0.8, **options)
    assert outcome.observed_value > 0.8
    assert reasons(outcome) == ["too_few_items"]
    assert "the other 100 give" in outcome.details["summary"]


@pytest.mark.parametrize("options", BY_DISTANCE, ids=str)
def test_a_row_of_totals_is_refused_also_where_the_raters_agree(options):
    rows = [(score, score + score % 2) for score in range(1, 21)]
    totals = tuple(map(sum, zip(*rows, strict=True)))
    assert in_every_layout(rows, min_value=0.8, **options).success
    assert reasons(in_every_layout([*rows, totals], min_value=0.8, **options)) == [
        "unsupported_values"
    ]


@pytest.mark.parametrize("moved", [[(4, 4)], [(2, 2), (4.5, 4.5), (4, 4)]])
def test_feeds_that_are_stuck_but_for_a_few_items_fail(moved):
    rows, icc = [(3, 3)] * 200 + moved, {"coefficient": "icc2", "min_value": 0.8}
    assert "stuck" in in_every_layout(rows, **icc).details["summary"]
    assert in_every_layout(rows, **icc, on_unanimous="pass").success


@pytest.mark.parametrize("options", BY_DISTANCE[:3], ids=str)
def test_heavy_tails_that_agree_throughout_pass(options, seeds):
    for seed in seeds(30):
        rng = np.random.default_rng(seed)
        truth = rng.pareto(0.8, (int(rng.choice([15, 60, 400])), 1))
        rows = truth * rng.lognormal(0, 0.05, (len(truth), 2))
        assert gate(
            pd.DataFrame(rows, columns=["a", "b"]), **PAIR, min_value=0.8, **options
        ).success


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([(0, 0)] * 197 + [(5, 5)] * 3, {"coefficient": "cohen_kappa", "weights": "linear"}),
        ([("ok", "ok")] * 197 + [("fraud", "fraud")] * 3, {"coefficient": "cohen_kappa"}),
        ([(0, 0)] * 160 + [(1, 1)] * 40, {"coefficient": "icc2"}),
        ([(1, 1), (1, 2), (2, 1), (2, 2), (9, 9), (9, 10), (10, 9)] * 20, {"coefficient": "icc2"}),
        ([(1, 1), (2, 2), (3, 3), (6, 6)], {"coefficient": "icc2"}),
    ],
    ids=["rare grade", "rare label", "yes or no", "two camps", "a sum by chance"],
)
def test_ordinary_lopsided_data_passes(rows, options):
    assert in_every_layout(rows, min_value=0.8, **options).success


RELATED = [(score, score + score % 2) for score in range(1, 10)] * 100


@pytest.mark.parametrize("options", BY_DISTANCE, ids=str)
@pytest.mark.parametrize("grand_total", [False, True])
def test_subtotals_are_refused(options, grand_total):
    blocks = np.random.default_rng(2).integers(1, 10, (12, 25, 2))
    sums = [*blocks.sum(axis=1), *[blocks.sum(axis=(0, 1))] * grand_total]
    outcome = in_every_layout([*blocks.reshape(-1, 2), *sums], min_value=0.8, **options)
    assert reasons(outcome) == ["unsupported_values"]
    assert f"the {len(sums)} items" in outcome.details["summary"]


def test_two_grades_whose_sums_happen_to_be_equal_pass():
    rows = [(1, 1)] * 100 + [(10, 10)] * 10
    assert in_every_layout(rows, coefficient="icc2", min_value=0.8).success


def test_feeds_that_are_each_stuck_on_a_score_of_their_own_fail():
    outcome = in_every_layout([(3, 4)] * 200 + [(8, 9)] * 2, coefficient="icc3", min_value=0.8)
    assert "stuck" in outcome.details["summary"]


@pytest.mark.parametrize("options", BY_DISTANCE, ids=str)
@pytest.mark.parametrize("rest", [UNRELATED, RELATED[:100]], ids=["unrelated", "related"])
def test_a_far_out_item_does_not_carry_a_segment(options, rest):
    frame = pd.DataFrame([*RELATED, *rest, (700, 700)], columns=["a", "b"])
    frame["desk"] = np.where(frame.index < len(RELATED), "fx", "oil")
    outcome = gate(frame, **PAIR, segment_by=["desk"], min_value=0.7, **options)
    assert outcome.success == (rest is not UNRELATED)
    assert ("desk='oil'" in outcome.details["summary"]) != outcome.success


@pytest.mark.parametrize("guesses", [True, False])
def test_far_out_items_do_not_carry_a_candidate(guesses):
    frame = pd.DataFrame(RELATED + [(500, 500)] * 100, columns=["a", "b"])
    noise = np.random.default_rng(3).integers(1, 10, len(frame))
    frame["c"] = frame["a"].mask((frame["a"] < 500) & guesses, noise)
    outcome = gate(frame, column_list=list(frame), candidate="c", weights="quadratic")
    assert reasons(outcome) == ["too_few_items"] * guesses
