import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import kappa_expectations as kx
from benchmarks.rates import clusters as simulated
from benchmarks.rates.groups import RULE
from benchmarks.rates.panels import RARE, Panel
from kappa_expectations.cli import main
from kappa_expectations.gate.groups import Groups, failed_groups, judge_groups
from tests.helpers import LONG, PAIR, close, from_table, gate, melted, panel, rows_of
from tests.stats import naive
from tests.support import details, pandas_batch

PERFECT = [[10, 0], [0, 10]]
UNEVEN = [PERFECT, [[9, 1], [0, 10]], [[8, 0], [1, 11]], [[5, 4], [5, 6]], [[12, 1], [0, 7]]]
METHODS = [method for method in naive.METHODS if "icc" not in method["coefficient"]]


def documents(tables):
    return pd.concat([from_table(table).assign(doc=at) for at, table in enumerate(tables)])


def generated(method, seed=0):
    """Eight documents, in two of which the raters do worse."""
    k = naive.most_raters(method)
    skills = enumerate([0.9] * 6 + [0.3] * 2)
    frames = [panel(seed + at, 10 + 3 * at, k, 4, skill).assign(doc=at) for at, skill in skills]
    return pd.concat(frames, ignore_index=True)


def test_a_worked_example():
    found = kx.agreement(documents([*UNEVEN, [[4, 0], [0, 6]]]), **PAIR, cluster_by="doc")
    figures = (found.value, found.standard_error, *found.confidence_interval)
    assert figures == pytest.approx((0.781746, 0.152601, 0.060821, 0.994538), abs=1e-6)


def test_few_clusters_cap_the_lower_end_and_one_proves_nothing():
    ten = kx.agreement(documents([PERFECT] * 10), **PAIR, cluster_by="doc")
    assert ten.confidence_interval == (close(0.025**0.1), 1)
    assert kx.agreement(documents([PERFECT]), **PAIR, cluster_by="doc").confidence_interval == (
        -1,
        1,
    )


@pytest.mark.parametrize("method", METHODS, ids=naive.method_name)
def test_the_error_is_the_jackknifes_and_the_value_stays(method):
    frame = generated(method)
    fields = {"column_list": list(frame.columns[:-1]), "labels": [0, 1, 2, 3], **method}
    plain, found = kx.agreement(frame, **fields), kx.agreement(frame, **fields, cluster_by="doc")
    rests = (frame[frame["doc"] != doc].drop(columns="doc") for doc in range(8))
    without = [float(naive.value(rows_of(rest), labels=[0, 1, 2, 3], **method)) for rest in rests]
    error = np.sqrt(7 / 8 * ((np.array(without) - plain.value) ** 2).sum())
    # Ordinal ranks are held fixed, which the loop above does not do.
    assert found.standard_error == close(error, 2e-3 if method.get("level") == "ordinal" else 1e-9)
    assert found.value == close(plain.value)
    assert found.confidence_interval[0] < plain.confidence_interval[0]
    assert found.confidence_interval[1] > plain.confidence_interval[1]


@pytest.mark.parametrize("method", METHODS, ids=naive.method_name)
def test_a_segments_interval_is_that_of_its_own_clusters(method):
    frame = pd.concat([generated(method, seed).assign(part=seed) for seed in (0, 20)])
    fields = {"column_list": list(frame.columns[:-2]), "labels": [0, 1, 2, 3], "cluster_by": "doc"}
    for group in kx.agreement(frame, **fields, **method, segment_by="part").groups:
        alone = kx.agreement(frame[frame["part"] == group["key"]["part"]], **fields, **method)
        assert group["confidence_interval"] == pytest.approx(alone.confidence_interval)


def test_labels_raters_and_pairs_allow_for_clusters():
    frame = generated({"coefficient": "fleiss_kappa"})
    fields = {"column_list": list(frame.columns[:-1]), "cluster_by": "doc"}
    groups = kx.agreement(frame, **fields, for_each=["label", "rater_pair", "rater"]).groups
    intervals = {group["name"]: group["confidence_interval"] for group in groups}
    flags = frame.eq(2).astype(int).assign(doc=frame["doc"])
    assert intervals["2"] == pytest.approx(kx.agreement(flags, **fields).confidence_interval)
    pair = kx.agreement(frame, column_list=["a", "b"], cluster_by="doc")
    assert intervals["'a' and 'b'"] == pytest.approx(pair.confidence_interval)
    plain = kx.agreement(frame, column_list=fields["column_list"], for_each="rater").groups
    assert all(intervals[each["name"]][0] < each["confidence_interval"][0] for each in plain)


def test_a_row_per_rating_gives_the_same_interval():
    frame = generated({"coefficient": "fleiss_kappa"})
    wide = kx.agreement(frame, column_list=list(frame.columns[:-1]), cluster_by="doc")
    long = kx.agreement(melted(frame, ["doc"]), **LONG, cluster_by="doc")
    assert long.confidence_interval == pytest.approx(wide.confidence_interval)
    assert {rater["confidence_interval"] for rater in long.details["per_rater"]} == {None}


def test_repeating_items_proves_nothing_more():
    frame = panel(0, 60, 4, skill=0.9).rename_axis("doc").reset_index()
    copies = frame.loc[frame.index.repeat(50)]
    for fields in ({**PAIR, "min_value": 0.7}, {"column_list": list("abcd"), "candidate": "d"}):
        rule = {**fields, "gate_on": "lower_bound"}
        assert gate(copies, **rule).success
        assert not gate(copies, **rule, cluster_by="doc").success
        assert not gate(frame, **rule).success


def test_a_plainly_bad_segment_fails_though_it_is_one_cluster():
    frame = documents([[[100, 100], [100, 100]], *[[[190, 10], [10, 190]]] * 20])
    outcome = gate(frame, **PAIR, segment_by="doc", cluster_by="doc", min_value=0.6)
    assert outcome.details["group_counts"] == {"failed": 1, "passed": 20, "not_judged": 0}


def test_segments_of_clusters_that_differ_are_no_false_alarm():
    rng, failures = np.random.default_rng(0), np.zeros(2)
    for _ in range(100):
        sample = simulated.clustered(
            Panel(), "each cluster's kappa from Beta(3, 1)", 8, 100, rng, 30
        )
        for at, ratings in enumerate([replace(sample, cluster=None), sample]):
            groups = Groups("segment", [{}] * 30, ratings, Panel().statistic)
            failures[at] += any(failed_groups(judge_groups(groups, RULE), RULE))
    assert failures[1] <= 5 < failures[0]


def test_a_drop_in_a_few_clusters_is_not_proven():
    frame = documents([np.multiply(table, 10) for table in UNEVEN])
    rule = {**PAIR, "baseline": 0.9, "max_drop": 0}
    assert not gate(frame, **rule).success
    assert gate(frame, **rule, cluster_by="doc").success


@pytest.mark.parametrize("effect", simulated.EFFECTS)
def test_the_lower_end_seldom_misses(effect):
    ratings = simulated.clustered(Panel(RARE), effect, 30, 20, np.random.default_rng(0))
    assert simulated.cluster_misses(Panel(RARE), ratings)[1][0] <= 0.05


@pytest.mark.parametrize("option", ["cluster_by", "weight_column"])
def test_the_icc_refuses_clusters_and_weights(option):
    with pytest.raises(ValueError, match="do not apply to icc2"):
        kx.agreement(documents(UNEVEN), **PAIR, coefficient="icc2", **{option: "doc"})


def test_the_expectation_and_the_command_take_clusters_and_weights(tmp_path):
    frame = documents(UNEVEN).assign(w=lambda rows: 1 + 3 * rows["a"])
    frame.to_csv(tmp_path / "audit.csv", index=False)
    options = {"cluster_by": ["doc"], "weight_column": "w"}
    interval = kx.agreement(frame, **PAIR, **options).confidence_interval
    expectation = kx.ExpectColumnPairKappaToBeBetween(**PAIR, **options, min_value=0.5)
    flags = "--column a --column b --cluster-by doc --weight-column w --min 0.5 --format json"
    run = CliRunner().invoke(main, ["check", str(tmp_path / "audit.csv"), *flags.split()])
    for found in (
        details(pandas_batch(frame).validate(expectation)),
        json.loads(run.stdout)["results"][0]["result"]["details"],
    ):
        assert found["confidence_interval"] == pytest.approx(interval)
