"""How often the rule for many groups fails a healthy batch, and catches a bad group.

python -m benchmarks.rates.groups
"""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.rates.panels import EVEN, FIVE, GRADES, RARE, Panel, lognormal_sizes, row
from kappa_expectations.gate.groups import Groups, failed_groups, judge_groups
from kappa_expectations.gate.options import Rule
from kappa_expectations.model.ratings import Ratings, paired
from kappa_expectations.stats import regrouping
from kappa_expectations.stats.each_rater import by_rater

BATCHES = 1000
RULE = Rule(min_value=0.6)


def failure_rate(batch, rule=RULE, n_batches=BATCHES):
    """`batch` makes the groups of one batch from a generator."""
    rng = np.random.default_rng(0)
    judged = (judge_groups(batch(rng), rule) for _ in range(n_batches))
    return np.mean([any(failed_groups(each, rule)) for each in judged])


def segments(panel, sizes, kappas, rng):
    """`sizes` lists them, or is their number if they are lognormal with a median of 15."""
    sizes = lognormal_sizes(15, sizes, rng) if isinstance(sizes, int) else sizes
    return _segments(panel.draw(sizes, kappas, rng), panel)


def _segments(sample, panel):
    return Groups("segment", [{}] * sample.n_groups, sample, panel.statistic)


def _items(shares, skill, rater, rng):
    """An item for each row of `rater`, each of whom has a `skill`."""
    truth, guess = (
        rng.choice(len(shares), size, p=shares) for size in ((len(rater), 1), rater.shape)
    )
    label = np.where(rng.random(rater.shape) < skill[rater], truth, guess)
    n, k = rater.shape
    columns = np.full(n, k), np.ones(n), np.zeros(n, int), rater.ravel(), label.ravel()
    return Ratings(*columns, 1, len(skill), len(shares))


def crowd(shares, kappa, guessers, rng):
    """300 raters with 30 items each, three to an item."""
    skill = np.where(np.arange(300) < guessers, 0, kappa**0.5)
    rater = np.sort(np.concatenate([rng.permutation(300) for _ in range(30)]).reshape(-1, 3))
    sample = by_rater(_items(shares, skill, rater, rng))
    statistic = Panel(shares, coefficient="fleiss_kappa").statistic
    return Groups("rater", range(300), sample, statistic, shared_items=len(rater))


def rater_pairs(n_items, rng):
    ratings = _items(EVEN, np.full(20, 0.7**0.5), np.tile(np.arange(20), (n_items, 1)), rng)
    sample, pairs = regrouping.by_rater_pair(ratings)
    return Groups("rater_pair", pairs, sample, Panel().statistic, shared_items=n_items)


def zipf_labels(n_items, rng):
    shares = 1 / np.arange(1, 101)
    rater = np.tile([0, 1], (n_items, 1))
    ratings = _items(shares / shares.sum(), np.full(2, 0.7**0.5), rater, rng)
    sample = regrouping.by_label(ratings, keep_raters=True)
    return Groups("label", range(100), sample, Panel().statistic)


def normal_scores(n_items, rng):
    """300 segments."""
    n = 300 * n_items
    both = rng.normal(0, 0.7**0.5, (n, 1)) + rng.normal(0, 0.3**0.5, (n, 2))
    sample = paired(*both.T, np.ones(n), np.arange(n) // n_items, 300, None)
    return _segments(sample, Panel(coefficient="icc2"))


def healthy():
    usual = [Panel(EVEN), Panel(RARE), Panel(FIVE)]

    def of(sizes, kappa=0.7, panels=usual):
        return [partial(segments, panel, size, kappa) for panel in panels for size in sizes]

    three = Panel(RARE, 3, 0.2, "krippendorff_alpha")
    return {
        "11 segments of 200 items, or 20 of 30 or 200": of([[200] * 11, [30] * 20, [200] * 20]),
        "11 of 30 items, even labels": of([[30] * 11], 0.7, [Panel(EVEN), Panel(FIVE)]),
        "11 of 30 items, a label at 10%, so that one may be unanimous": of(
            [[30] * 11], 0.7, [Panel(RARE)]
        ),
        "300 segments of 5, 30, 100 or lognormal items": of(
            [[5] * 300, [30] * 300, [100] * 300, 300]
        ),
        "2,000 segments of lognormal items, two labels": of(
            [2000], 0.7, [Panel(EVEN), Panel(RARE)]
        ),
        "300 of 600 items, a label at 2%": of([[600] * 300], 0.7, [Panel((0.98, 0.02))]),
        "300 lognormal, quadratic weights": of([300], 0.7, [Panel(GRADES, metric="quadratic")]),
        "300 lognormal, alpha for three raters with gaps": of([300], 0.7, [three]),
        "300 of 5 or 30 items, `icc2` on normal scores": [
            partial(normal_scores, n) for n in (5, 30)
        ],
        "20 or 300 of 5 to 100 items, `icc2` on five grades": of(
            [[30] * 20, [100] * 20, [5] * 300, 300], 0.7, [Panel(GRADES, coefficient="icc2")]
        ),
        "300 crowd raters of 30 items each": [partial(crowd, s, 0.7, 0) for s in (EVEN, RARE)],
        "190 pairs of raters, on 10 or 100 items": [partial(rater_pairs, n) for n in (10, 100)],
        "100 Zipf labels, on 200 or 3,000 items": [partial(zipf_labels, n) for n in (200, 3000)],
        "300 segments of 30 items, only at 0.65": of([[30] * 300], 0.65),
    }


def with_bad_part(shares, n_bad, size, kappa, n_groups=300):
    """Among segments of 30 items at 0.8."""
    is_bad = np.arange(n_groups) < n_bad
    return partial(
        segments, Panel(shares), np.where(is_bad, size, 30), np.where(is_bad, kappa, 0.8)
    )


FAULTS = {
    "30 items at 0": partial(with_bad_part, n_bad=1, size=30, kappa=0),
    "30 items at 0, among 30 segments": partial(
        with_bad_part, n_bad=1, size=30, kappa=0, n_groups=30
    ),
    "100 items at 0": partial(with_bad_part, n_bad=1, size=100, kappa=0),
    "500 items at 0.55": partial(with_bad_part, n_bad=1, size=500, kappa=0.55),
    "2,000 items at 0.55": partial(with_bad_part, n_bad=1, size=2000, kappa=0.55),
    "100 segments of 5 items at 0.3": partial(with_bad_part, n_bad=100, size=5, kappa=0.3),
    "a crowd rater who guesses on 30 items": lambda shares: partial(crowd, shares, 0.8, 1),
}


def main():
    print("Healthy batches failed, in the worst cell: group_rule='each' (100 batches), the default")
    each = replace(RULE, group_rule="each")
    for name, batches in healthy().items():
        before = max(failure_rate(batch, each, 100) for batch in batches)
        n_batches = max(BATCHES, 4 * BATCHES // len(batches))
        row(name, before, max(failure_rate(batch, RULE, n_batches) for batch in batches))
    at_minimum = partial(segments, Panel(), 300, 0.6)
    lenient = [replace(rule, gate_on="upper_bound") for rule in (each, RULE)]
    row("300 lognormal at 0.6, `upper_bound`", *(failure_rate(at_minimum, r) for r in lenient))
    low, highest = partial(segments, Panel(), 300, 0.7), Rule(max_value=0.8)
    mirrored = [replace(highest, group_rule="each"), highest]
    row("300 lognormal, `max_value=0.8`", *(failure_rate(low, rule) for rule in mirrored))
    for n in (10, 11):
        row(f"{n} of 30 items at 0.75", failure_rate(partial(segments, Panel(), [30] * n, 0.75)))
    print("\nFaults caught: two even labels, five even, one at 10%")
    for name, fault in FAULTS.items():
        row(name, *(failure_rate(fault(shares)) for shares in (EVEN, FIVE, RARE)))


if __name__ == "__main__":
    main()
