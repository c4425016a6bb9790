import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG


def test_each_of_a_crowd_is_scored_on_the_items_that_the_reference_rated():
    rng = np.random.default_rng(4)
    gold = rng.integers(3, size=200)
    rows = [(item, "gold", gold[item]) for item in range(150)]
    for rater in range(40):
        for item in rng.choice(200, 60, replace=False):
            label = gold[item] if rng.random() > rater / 50 else rng.integers(3)
            rows.append((item, f"r{rater}", label))
    frame = pd.DataFrame(rows, columns=["item", "rater", "label"])
    details = kx.agreement(frame, **LONG, coefficient="conger_kappa", reference="gold").details
    found = details["reference"]
    assert (found["name"], found["n_raters"]) == ("gold", 40)
    for entry in found["raters"]:
        own = frame[(frame["rater"] == entry["rater"]) & (frame["item"] < 150)]
        right, given = gold[own["item"]], own["label"].to_numpy()
        seen = (right == given).mean()
        chance = sum((right == label).mean() * (given == label).mean() for label in range(3))
        assert (entry["n_items"], entry["accuracy"]) == (len(own), pytest.approx(seen))
        assert entry["value"] == pytest.approx((seen - chance) / (1 - chance))
    values = [entry["value"] for entry in found["raters"]]
    assert values == sorted(values)
