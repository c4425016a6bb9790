"""Generated sets and spans, as a row of each rater's answers for each item."""

import json

import numpy as np


def as_cells(rows):
    """A column of JSON text for each of the raters a, b, ..."""
    return {
        name: [None if each is None else json.dumps(sorted(each)) for each in column]
        for name, column in zip("abcdefgh", zip(*rows, strict=True), strict=False)
    }


def random_sets(seed, n_items, gaps=0.0):
    rng = np.random.default_rng(seed)
    held = (rng.random((n_items, 1, 6)) < 0.3) ^ (rng.random((n_items, 3, 6)) < 0.1)
    labels = np.array(list("pqrstu"))
    return [
        [None if rng.random() < gaps else set(labels[own].tolist()) for own in item]
        for item in held
    ]


def random_spans(seed, n_items, gaps=0.0):
    """Crowded into a short text, so that many overlap."""
    rng = np.random.default_rng(seed)

    def some(most):
        starts = rng.integers(0, 20, rng.integers(most + 1)).tolist()
        return {(at, at + int(rng.integers(1, 8)), "PQ"[rng.integers(2)]) for at in starts}

    def answer(truth):
        return {span for span in sorted(truth) if rng.random() < 0.8} | some(2)

    truths = [some(4) for _ in range(n_items)]
    return [[None if rng.random() < gaps else answer(truth) for _ in "abc"] for truth in truths]
