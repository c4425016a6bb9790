from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import kappa_expectations as kx
from benchmarks.rates import clusters as simulated
from benchmarks.rates.panels import RARE, Panel
from tests.gate.test_candidate import FOUR, by_definition, figures
from tests.helpers import PAIR, close, from_table, gate, panel, rows_of
from tests.stats import naive

METHODS = [method for method in naive.METHODS if "icc" not in method["coefficient"]]
every_method = pytest.mark.parametrize("method", METHODS, ids=naive.method_name)


def weights(n_items):
    return np.random.default_rng(1).choice([0.5, 1.25, 7.0], n_items)


@pytest.mark.parametrize("kind", [None, "linear", "quadratic"])
def test_the_value_is_scikit_learns(kind):
    frame = panel(0, 200, 2, 4).assign(w=np.random.default_rng(0).lognormal(size=200))
    found = kx.agreement(frame, **PAIR, weights=kind, weight_column="w")
    expected = cohen_kappa_score(frame["a"], frame["b"], weights=kind, sample_weight=frame["w"])
    assert (found.value, found.n_items) == (close(expected), 200)
    assert np.sum(found.confusion_matrix) == 200
    for each in found.details["per_label"]:
        flags = (frame[name] == each["label"] for name in "ab")
        assert each["kappa"] == close(cohen_kappa_score(*flags, sample_weight=frame["w"]))


@every_method
def test_the_value_is_that_of_items_counted_by_their_share_of_the_weight(method):
    frame, weight = panel(0, 40, naive.most_raters(method), 4), weights(40)
    counts = [Fraction(each) * 40 / Fraction(weight.sum()) for each in weight]
    found = kx.agreement(
        frame.assign(w=weight), column_list=list(frame), weight_column="w", **method
    )
    assert found.value == close(naive.value(rows_of(frame), counts=counts, **method))


@every_method
def test_scaling_the_weights_changes_nothing_and_equal_ones_are_none(method):
    frame = panel(0, 40, naive.most_raters(method), 4, gaps=0.05)

    def measured(weight, weight_column="w"):
        fields = {"column_list": list(frame), "weight_column": weight_column, **method}
        found = kx.agreement(frame.assign(w=weight), **fields)
        return [found.value, found.standard_error, *found.confidence_interval]

    assert measured(3.5) == pytest.approx(measured(1, None))
    for scale in (1e-200, 1e6):
        assert measured(weights(40) * scale) == pytest.approx(measured(weights(40)))


def test_a_weighted_value_on_the_threshold_passes():
    frame = from_table([[17, 8], [6, 19]]).assign(w=0.1)
    assert gate(frame, **PAIR, weight_column="w", min_value=0.44, max_value=0.44).success


def test_segments_labels_and_a_candidate_are_weighted():
    frame = panel(0, 300, 4)
    weighted = frame.assign(w=weights(300), part=frame.index % 2)
    fields = {"weight_column": "w", "segment_by": "part", "for_each": "label"}
    for group in kx.agreement(weighted, **PAIR, **fields).groups:
        if group["kind"] == "label":
            some = weighted.assign(**{name: frame[name] == group["key"] for name in "ab"})
        else:
            some = weighted[weighted["part"] == group["key"]["part"]]
        assert group["value"] == close(
            cohen_kappa_score(some["a"], some["b"], sample_weight=some["w"])
        )
    found = kx.agreement(weighted, **FOUR, weight_column="w").details["candidate"]
    assert figures(found) == by_definition(frame, "d", weighted["w"])


@pytest.mark.parametrize("scheme", simulated.SCHEMES)
@pytest.mark.parametrize("n_items", [50, 1000])
def test_the_interval_seldom_misses(scheme, n_items):
    ratings = simulated.audited(Panel(RARE), scheme, n_items, np.random.default_rng(0))
    assert simulated.audit_misses(Panel(RARE), ratings).max() <= 0.05
