"""A small seeded part of the simulations in benchmarks/."""

import numpy as np
import pytest

import kappa_expectations as kx
from benchmarks.interval_coverage import FAMILIES, TARGET, miss_rates
from benchmarks.populations import Population
from tests.helpers import PAIR, close, from_table


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("n_items", "prevalence"), [(30, 0.02), (100, 0.02), (100, 0.5)])
def test_the_interval_seldom_misses_on_either_side(family, n_items, prevalence):
    coefficient, metric = FAMILIES[family]
    design = {} if coefficient == "cohen_kappa" else {"n_raters": 3, "gaps": True}
    population = Population(coefficient, metric, 0.6, prevalence, 10, True, True, **design)
    rates = miss_rates(population.sampler(), n_items, 2000, np.random.default_rng(0))
    assert rates.max() <= TARGET


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
@pytest.mark.parametrize(("copies", "tolerance"), [(10**3, 0.02), (10**6, 1e-3), (10**12, 1e-3)])
def test_the_interval_approaches_the_usual_one(weights, copies, tolerance):
    frame = from_table([[30, 5, 1], [4, 25, 6], [2, 3, 24]]).assign(n=copies)
    found = kx.agreement(frame, **PAIR, count_column="n", weights=weights)
    margins = np.abs(np.subtract(found.confidence_interval, found.value)) / found.standard_error
    assert list(margins) == [close(1.96, tolerance)] * 2


def test_perfect_agreement_gets_the_exact_binomial_bound():
    found = kx.agreement(from_table([[15, 0], [0, 15]]), **PAIR)
    assert found.confidence_interval == (close(1 - (1 - 0.025 ** (1 / 30)) / 0.5), 1)
