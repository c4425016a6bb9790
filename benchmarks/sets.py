"""Alpha on sets of labels beside NLTK. Our times include the interval."""

import json
from functools import partial

import numpy as np
import pandas as pd
from nltk.metrics import jaccard_distance, masi_distance
from nltk.metrics.agreement import AnnotationTask

import kappa_expectations as kx
from benchmarks.timing import beside


def generated(n_items, n_sets, n_labels=40):
    """Three raters give an item its own set, or three times in ten any other."""
    rng, sets = np.random.default_rng(0), {}
    popularity = 1 / np.arange(3, n_labels + 3)
    while len(sets) < n_sets:
        labels = rng.choice(n_labels, rng.integers(1, 6), False, popularity / popularity.sum())
        sets[frozenset(labels)] = json.dumps([f"label {label}" for label in labels])
    own, other = rng.integers(n_sets, size=(n_items, 1)), rng.integers(n_sets, size=(n_items, 3))
    cells = np.array(list(sets.values()))[np.where(rng.random(other.shape) < 0.3, other, own)]
    return pd.DataFrame(cells, columns=list("abc"))


def ours(data, level):
    fields = {"column_list": list(data), "coefficient": "krippendorff_alpha", "level": level}
    return kx.agreement(data, **fields).value


def nltk(data, distance):
    sets = {cell: frozenset(json.loads(cell)) for cell in set(data.to_numpy().ravel())}
    ratings = [(rater, item, sets[cell]) for rater in data for item, cell in data[rater].items()]
    return AnnotationTask(ratings, distance).alpha()


def rows():
    for n_items, n_sets in [(10_000, 2000), (100_000, 5000)]:
        data = generated(n_items, n_sets)
        for level, distance in {"jaccard": jaccard_distance, "masi": masi_distance}.items():
            work = f"{level}, {n_items:,} items x 3, {n_sets:,} sets"
            peers = {"NLTK": partial(nltk, data, distance)}
            yield beside(work, partial(ours, data, level), peers, "50x")
