import numpy as np
import pytest

import kappa_expectations as kx
from tests.engines.compare import same_as_pandas
from tests.support import details


@pytest.mark.engines("sqlite", "duckdb")
def test_hundreds_of_subtotals_are_refused_where_scores_would_be_summed(host, on_pandas):
    blocks = np.random.default_rng(0).uniform(1, 9, (300, 12, 2))
    rows = np.concatenate([blocks, blocks.sum(axis=1, keepdims=True)], axis=1).reshape(-1, 2)
    gate = kx.ExpectColumnPairKappaToBeBetween(
        column_A="a", column_B="b", coefficient="icc3", min_value=0.8
    )
    [result] = same_as_pandas(host, on_pandas, {"a": rows[:, 0], "b": rows[:, 1]}, [gate])
    assert details(result)["reasons"] == ["unsupported_values"]
