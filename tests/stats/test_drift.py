from fractions import Fraction

import numpy as np
import pytest

from benchmarks import drift_alarms
from benchmarks.populations import Population
from kappa_expectations.model.result.drift import Figures
from kappa_expectations.stats import drift
from tests.helpers import close


def test_runs_are_pooled_by_their_items():
    baseline = drift.pooled([Figures(0.9, 0.6, 1, 100, 0), Figures(0.5, 0.3, 1, 200, 0)])
    assert baseline == (close(Fraction(19, 30)), close(Fraction(1, 6)), 2)


def test_a_drop_is_what_is_left_beyond_both_margins():
    assert drift.proven_drop(drift.Baseline(0.9, 0.03), 0.7, upper=0.74) == close(0.15)


def test_the_moving_average_of_a_worked_example():
    given = [
        (0.78, 250, 0.04),
        (0.74, 250, 0.042),
        (0.72, 200, 0.049),
        (0.69, 250, 0.046),
        (0.66, 300, 0.043),
    ]
    runs = [Figures(value, 0, 1, n_items, error) for value, n_items, error in given]
    for count, expected in (
        (4, (0.724842, 0.023326, -0.018146)),
        (5, (0.702181, 0.021356, 0.012395)),
    ):
        level = drift.moving_level(runs[:count])
        found = (*level, drift.proven_drift(drift.Level(0.8), level))
        assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("fixed", [0.8, None])
@pytest.mark.parametrize("n_rows", [25, 1000])
def test_a_steady_feed_seldom_seems_to_drop(n_rows, fixed):
    rng = np.random.default_rng(0)
    assert drift_alarms.sudden_alarms(Population(), n_rows, rng, 40, 0.2, fixed) <= 0.04


def test_a_steady_feed_with_a_rare_label_seldom_seems_to_drift():
    rng = np.random.default_rng(0)
    assert drift_alarms.slow_alarms(Population(prevalence=0.1), 100, rng, n_years=100) <= 0.01


def test_steady_groups_alarm_no_more_often_than_one_feed():
    rng = np.random.default_rng(0)
    assert drift_alarms.group_alarms(Population(), 100, 50, rng, n_days=200) <= 0.04


def test_a_slow_decline_is_caught_in_time():
    rng = np.random.default_rng(0)
    assert drift_alarms.day_caught(lambda day: 0.8 - 0.005 * day, rng, n_days=25) <= 18
