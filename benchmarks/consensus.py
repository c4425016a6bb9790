"""Dawid-Skene beside crowd-kit's: its speed and, with python -m benchmarks.consensus, accuracy."""

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

import kappa_expectations as kx
from benchmarks.timing import beside

FIELDS = {"item_columns": ["task"], "rater_column": "worker", "label_column": "label"}
# Raters, draws of a rater for each item, and the labels' shares.
CROWDS = [
    (30, 5, [1 / 3] * 3),
    (200, 3, [0.2] * 5),
    (1000, 3, [1 / 3] * 3),
    (1000, 5, [0.9, 0.1]),
]


def crowd(seed, n_items, n_raters, per_item, shares):
    """A fifth of the raters guess. The others know the label 60% to 95% of the time, else guess."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(len(shares), n_items, p=shares)
    skill = rng.uniform(0.6, 0.95, n_raters) * (rng.random(n_raters) > 0.2)
    task = np.arange(n_items).repeat(per_item)
    worker = rng.integers(n_raters, size=len(task))
    guesses = rng.integers(len(shares), size=len(task))
    label = np.where(rng.random(len(task)) < skill[worker], truth[task], guesses)
    frame = pd.DataFrame({"task": task, "worker": worker, "label": label})
    return frame.drop_duplicates(["task", "worker"]), truth


def ours(frame, method="dawid_skene"):
    return kx.consensus(frame, **FIELDS, method=method).set_index("task")["label"]


def theirs(frame):
    return DawidSkene().fit_predict(frame)


def rows():
    for n_items in (200_000, 2_000_000):
        frame, _ = crowd(0, n_items, 1000, 5, [1 / 3] * 3)
        yield beside(
            f"Dawid-Skene, {len(frame) / 1e6:.0f}M ratings by 1,000 raters",
            lambda frame=frame: ours(frame),
            {"crowd-kit": lambda frame=frame: theirs(frame)},
            "5x",
            same_value=False,
        )


def accuracies(seed, design):
    """A tie counts as wrong."""
    frame, truth = crowd(seed, 2000, *design)
    found = ours(frame, "majority"), theirs(frame), ours(frame)
    return [(labels.sort_index().to_numpy() == truth).mean() for labels in found]


if __name__ == "__main__":
    print("| raters | ratings an item | labels' shares | majority | crowd-kit | ours |")
    print("| ---: | ---: | --- | ---: | ---: | ---: |")
    for design in CROWDS:
        means = np.mean([accuracies(seed, design) for seed in range(10)], axis=0)
        shares = ", ".join(f"{share:.0%}" for share in design[2])
        cells = [f"{design[0]:,}", design[1], shares, *(f"{mean:.1%}" for mean in means)]
        print(f"| {' | '.join(map(str, cells))} |")
