"""What clusters, sampling weights, a candidate and many groups add to the cost of a plain gate."""

from functools import partial

import numpy as np

import kappa_expectations as kx
from benchmarks import inputs
from benchmarks.timing import beside
from tests.support import pandas_batch

PAIR = {"column_A": "a", "column_B": "b"}


def gate(batch, **fields):
    is_panel = "column_list" in fields
    kind = (
        kx.ExpectMulticolumnAgreementToBeBetween
        if is_panel
        else kx.ExpectColumnPairKappaToBeBetween
    )
    result = batch.validate(kind(min_value=0.2, **fields))
    assert result.success, result


def cases(n):
    at = np.arange(n)
    columns = {"cluster": at * 100_000 // n, "weight": 1.0 + at % 7, "segment": at % 10_000}
    pair, panel = inputs.words(n).assign(**columns), inputs.frame(inputs.codes(n, 4))
    names = {"column_list": list(panel)}
    clustered = {"cluster_by": "cluster"}
    yield "100,000 clusters", pair, PAIR, clustered, "0.33x"
    yield "100,000 clusters, four raters", panel.assign(**columns), names, clustered, "0.33x"
    yield "sampling weights", pair, PAIR, {"weight_column": "weight"}, ""
    yield "10,000 segments, judged", pair, PAIR, {"segment_by": "segment"}, ""
    yield "a candidate beside three raters", panel, names, {"candidate": panel.columns[-1]}, ""


def rows():
    for n in (1_000_000, 10_000_000):
        for work, frame, plain, option, target in cases(n):
            batch = pandas_batch(frame)
            ours = partial(gate, batch, **plain, **option)
            peers = {"the plain gate": partial(gate, batch, **plain)}
            yield beside(f"{work}, {n:,} rows", ours, peers, target, same_value=False)
