"""Damage a passing input as feeds get damaged, in each layout: the gate must notice."""

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.helpers import LONG, panel

RATERS = ["a", "b", "c"]
KINDS = {
    "words": {"coefficient": "fleiss_kappa"},
    "grades": {"coefficient": "krippendorff_alpha", "level": "ordinal"},
    "scores": {"coefficient": "icc2"},
}


def healthy(kind, seed):
    """A row per rating, from three generated raters."""
    rng = np.random.default_rng(seed)
    n_items = int(rng.integers(80, 300))
    frame = panel(seed, n_items, n_labels=5, skill=0.97) + 1
    if kind == "words":
        frame = frame.map("label {}".format)
    elif kind == "scores":
        frame = (rng.normal(50, 10, (n_items, 1)) + 0 * frame + rng.normal(size=frame.shape)).round(
            2
        )
    rows = (
        frame.rename_axis("item").reset_index().melt("item", var_name="rater", value_name="label")
    )
    return rows.astype({"label": object})


def changed(rows, where, labels):
    return rows.assign(label=rows["label"].mask(where, labels))


def own(rows):
    return rows["rater"] == "c"


def late(rows):
    return rows["item"] >= rows["item"].max() // 3


def with_item(rows, labels):
    return pd.concat([rows, pd.DataFrame({"item": 10_000, "rater": RATERS, "label": labels})])


def swapped(rows):
    labels = sorted(set(rows["label"]))
    return changed(rows, own(rows), rows["label"].map(dict(zip(labels, labels[::-1], strict=True))))


DAMAGE = {
    "cut": lambda rows: rows[~(own(rows) & late(rows))],
    "gone": lambda rows: rows[~own(rows)],
    "blank": lambda rows: changed(rows, own(rows), None),
    "doubled": lambda rows: pd.concat([rows, swapped(rows)[own(rows)]]),
    "shifted": lambda rows: changed(rows, own(rows), rows["label"].shift()),
    "stuck": lambda rows: changed(rows, own(rows), rows["label"].iloc[0]),
    "all stuck": lambda rows: rows.assign(label=rows["label"].iloc[0]),
    "swapped": swapped,
    "error": lambda rows: changed(rows, own(rows) & late(rows), "#VALUE!"),
    "shared error": lambda rows: changed(rows, late(rows), "#DIV/0!"),
    "shared code": lambda rows: changed(rows, late(rows), -999),
    "totals": lambda rows: with_item(rows, rows.groupby("rater")["label"].sum().tolist()),
    "header": lambda rows: with_item(rows, RATERS),
}


def in_layout(rows, layout):
    if layout == "rows":
        return {"frame": rows, **LONG, "raters": RATERS}
    feeds = {name: rows[rows["rater"] == name][["item", "label"]] for name in RATERS}
    if layout == "feeds":
        return {"feeds": feeds, "column": "label", "key_columns": ["item"]}
    columns = {name: feed["label"].reset_index(drop=True) for name, feed in feeds.items()}
    return {"frame": pd.DataFrame(columns), "column_list": RATERS}


def passes(inputs):
    try:
        kx.assert_agreement(**inputs, min_value=0.8)
    except AssertionError:
        return False
    return True


def value(inputs):
    return kx.agreement(**{name: each for name, each in inputs.items() if name != "raters"}).value


@pytest.mark.parametrize("layout", ["columns", "rows", "feeds"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_damage_is_noticed(kind, layout, seeds):
    for seed in seeds(2):
        rows = healthy(kind, seed)
        sound = in_layout(rows, layout) | KINDS[kind]
        assert passes(sound)
        for name, damage in DAMAGE.items():
            damaged = in_layout(damage(rows), layout) | KINDS[kind]
            if passes(damaged):
                # One more item of labels that nobody else gives can only count against the raters.
                assert (name, kind) in {("totals", "words"), ("header", "words")}, (name, seed)
                assert value(damaged) < value(sound)
