"""What clusters, sampling weights, a candidate and many groups add to the cost of a plain gate."""

from functools import partial

import numpy as np

import kappa_expectations as kx
from benchmarks import inputs
from benchmarks.timing import beside

PAIR = {"column_A": "a", "column_B": "b"}


def gate(frame, **fields):
    kx.assert_agreement(frame, min_value=0.2, **fields)


def cases(n):
    rows = np.arange(n)
    columns = {"cluster": rows // 10, "weight": 1.0 + rows % 7, "segment": rows // 100}
    pair, panel = inputs.words(n).assign(**columns), inputs.frame(inputs.codes(n, 4))
    names = {"column_list": list(panel)}
    clustered = {"cluster_by": "cluster"}
    yield f"{n // 10:,} clusters", pair, PAIR, clustered, "0.33x"
    yield f"{n // 10:,} clusters, four raters", panel.assign(**columns), names, clustered, "0.33x"
    yield "sampling weights", pair, PAIR, {"weight_column": "weight"}, ""
    yield f"{n // 100:,} segments, judged", pair, PAIR, {"segment_by": "segment"}, ""
    yield "a candidate beside three raters", panel, names, {"candidate": panel.columns[-1]}, ""


def rows():
    for n in (1_000_000, 10_000_000):
        for work, frame, plain, option, target in cases(n):
            ours = partial(gate, frame, **plain, **option)
            peers = {"the plain gate": partial(gate, frame, **plain)}
            yield beside(f"{work}, {n:,} rows", ours, peers, target, same_value=False)
