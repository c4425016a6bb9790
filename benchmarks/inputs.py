"""Generated ratings."""

import numpy as np
import pandas as pd

WORDS = np.array(["bearish", "neutral", "bullish", "mixed", "unclear"], object)
TEXT = pd.StringDtype("pyarrow")


def codes(n_items, n_raters=2, n_labels=5, accuracy=0.85):
    """A row for each rater."""
    rng = np.random.default_rng(0)
    truth = rng.integers(0, n_labels, n_items)
    return [
        np.where(rng.random(n_items) < accuracy, truth, rng.integers(0, n_labels, n_items))
        for _ in range(n_raters)
    ]


def frame(columns, names=None, dtype=None):
    names = names or ("ab" if len(columns) == 2 else [f"r{at}" for at in range(len(columns))])
    pairs = zip(names, columns, strict=True)
    return pd.DataFrame({name: pd.Series(column, dtype=dtype) for name, column in pairs})


def words(n_items, dtype=TEXT, vocabulary=WORDS):
    return frame([vocabulary[each] for each in codes(n_items, 2, len(vocabulary))], dtype=dtype)


def crowd(n_ratings, n_raters):
    """Three ratings of each item, shuffled."""
    rng, n_items = np.random.default_rng(1), n_ratings // 3
    step = rng.integers(1, n_raters // 3, n_items)
    first = rng.integers(0, n_raters, n_items)
    ratings = {
        "item": np.tile(np.arange(n_items), 3),
        "rater": np.concatenate([(first + at * step) % n_raters for at in range(3)]),
        "label": np.concatenate(codes(n_items, 3)),
    }
    return pd.DataFrame(ratings).sample(frac=1, random_state=0).reset_index(drop=True)


def feeds(n_items, n_revisions=1):
    """Three shuffled feeds, in which each revision has its own number in `seen`."""
    rows = {"id": np.tile(np.arange(n_items), n_revisions)}
    rows["seen"] = np.arange(n_revisions).repeat(n_items)
    return {
        name: pd.DataFrame({**rows, "label": labels}).sample(frac=1, random_state=ord(name))
        for name, labels in zip("abc", codes(n_items * n_revisions, 3), strict=True)
    }


def scores(n_items, n_raters):
    rng = np.random.default_rng(2)
    truth = rng.normal(size=n_items)
    return frame([truth + rng.normal(at / 10, 0.5, n_items) for at in range(n_raters)])
