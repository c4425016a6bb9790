"""Short ways to run a check and to generate ratings."""

import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import count, evaluate

PAIR = {"column_A": "a", "column_B": "b"}
LONG = {"item_columns": ["item"], "rater_column": "rater", "label_column": "label"}
JOIN = {"column": "a", "key_columns": ["id"], "other_column": "b"}


def gate(data, other=None, *, unfiltered=None, history=None, listing=None, **fields):
    """The outcome of a check, which must be strict JSON and give a reason for a failure."""
    check = Check.of(fields)
    source = MemorySource(data, () if other is None else (other,), unfiltered)
    outcome = evaluate(check, count(source, check.counted_layout), history=history)
    if listing:
        outcome = with_disputes(outcome, Listing(*listing), lambda: nullcontext(source))
    json.dumps(outcome.result, allow_nan=False, ensure_ascii=False).encode()
    assert outcome.success == (not reasons(outcome))
    return outcome


def reasons(outcome):
    return outcome.details["reasons"]


def refusal(function, *data, **fields):
    with pytest.raises(kx.DataError) as caught:
        function(*data, **fields)
    return caught.value


def findings(details):
    return {finding["code"]: finding for finding in details["findings"]}


def close(value, tolerance=1e-11):
    return None if value is None else pytest.approx(float(value), rel=tolerance, abs=tolerance)


def from_table(counts, labels=None):
    """A row for each item of a confusion table."""
    counts = np.array(counts)
    labels = np.array(labels or range(len(counts)))
    first, second = np.divmod(np.arange(counts.size).repeat(counts.ravel()), len(counts))
    return pd.DataFrame({"a": labels[first], "b": labels[second]})


def panel(seed, n_items=60, n_raters=3, n_labels=3, skill=0.8, gaps=0.0, shares=None):
    """Generated raters a, b, ... who give the true label, or else guess."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(n_labels, (n_items, 1), p=shares)
    guesses = rng.choice(n_labels, (n_items, n_raters), p=shares)
    labels = np.where(rng.random(guesses.shape) < skill, truth, guesses)
    if gaps:
        labels = np.where(rng.random(guesses.shape) < gaps, np.nan, labels)
    return pd.DataFrame(labels, columns=list("abcdefghij"[:n_raters]))


def rows_of(frame):
    return [[None if pd.isna(cell) else cell for cell in row] for row in frame.to_numpy().tolist()]


def melted(frame, keep=()):
    wide = frame.rename_axis("item").reset_index()
    return wide.melt(["item", *keep], var_name="rater", value_name="label")
