"""Generated frames and options that are as awkward as real ones get, with what they mean."""

import random
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from tests.helpers import JOIN, LONG
from tests.stats import naive

VOCABULARIES = [
    [0, 1],
    [1, 2, 3, 5],
    [-3, 0, 7],
    [0.1, 0.2, 0.3, 2.5],
    [10**9, 10**9 + 1, 10**9 + 3],
    ["buy", "hold", "sell", "None", "é"],
]
GAPS = [None, np.nan, pd.NA, pd.NaT, "", "  ", "NULL", "nan", "#N/A", "\\N", Decimal("NaN")]
JUNK = [
    *(np.inf, -np.inf, 1e308, 5e-324, 10**400, -(2**63), 2**64, 1j, True, Decimal("sNaN")),
    *([1], (1, 2), {"a": 1}, {1}, np.zeros(2), object(), b"\xff", b"buy", "\ud800", "\0", "1e99"),
    *("NA", "BUY", "1.0", "01", "inf", "x" * 500, pd.Timestamp(0), np.timedelta64(1, "D")),
]


@dataclass
class Case:
    """`rows` are the items' true labels. They are unknown, and None, once junk has gone in."""

    frames: list
    fields: dict
    method: dict
    rows: list | None
    counts: list


def generate(seed):
    rng = random.Random(seed)
    method = dict(rng.choice(naive.METHODS))
    layout = rng.choice(["wide", "wide", "long", "join"])
    names = list("abcd")[: 2 if layout == "join" else rng.randint(2, naive.most_raters(method))]
    scale = rng.choice(VOCABULARIES)
    rows = _ratings(rng, scale[: rng.choice([1, 2, 5, 5, 5])], len(names))
    fields = _options(rng, method, scale, layout)
    counts = [1] * len(rows)
    columns = {name: _spelled(rng, [row[at] for row in rows]) for at, name in enumerate(names)}
    segment = [rng.choice(["x", "y", "y", None]) for _ in rows]
    keys = rng.choice([int, str, "k{}".format, float])
    ids = [keys(at) for at in range(len(rows))]
    if layout == "wide":
        tables = [{**columns, "part": segment}]
        fields["column_list"] = names
        if rng.random() < 0.4:
            counts = [rng.choice([0, 1, 2, 7, 10**9, 10**13]) for _ in rows]
            tables[0]["n"], fields["count_column"] = list(counts), "n"
    elif layout == "long":
        raters = [name for name in names for _ in rows]
        labels = [cell for column in columns.values() for cell in column]
        tables = [{"item": ids * len(names), "rater": raters, "label": labels}]
        tables[0]["part"] = segment * len(names)
        fields |= LONG
    else:
        tables = [{"id": ids, "a": columns["a"], "part": segment}]
        tables.append({"id": list(ids), "b": columns["b"]})
        fields |= JOIN
    for table in tables if "order_column" in fields else ():
        table["when"] = [rng.randrange(3) for _ in next(iter(table.values()))]
    spoiled = bool(rows) and rng.random() < 0.4
    for table in rng.choices(tables, k=rng.randint(1, 3) * spoiled):
        cells = rng.choice(list(table.values()))
        cells[rng.randrange(len(cells))] = rng.choice(rng.choice([JUNK, JUNK, GAPS, cells]))
    frames = [_frame(rng, table) for table in tables]
    if rng.random() < 0.02:
        frames[0] = pd.concat([frames[0], frames[0].iloc[:, :1]], axis=1)
    return Case(frames, fields | method, method, None if spoiled else rows, counts)


def _ratings(rng, labels, n_raters):
    skill, gaps = rng.choice([0, 0.7, 0.7, 1]), rng.choice([0, 0, 0.1, 0.5])
    return [
        [
            None if rng.random() < gaps else truth if rng.random() < skill else rng.choice(labels)
            for _ in range(n_raters)
        ]
        for truth in rng.choices(labels, k=rng.choice([0, 1, 2, 3, 5, 12, 12, 25]))
    ]


def _options(rng, method, scale, layout):
    if rng.random() < 0.3:
        method["labels"] = rng.sample(scale, len(scale))
        if "weights" in method and rng.random() < 0.5:
            method["weights"] = [
                [rng.choice([0, 0.1, 1, 3]) * (row != column) for column in scale] for row in scale
            ]
    choices = {
        "max_value": [0.5, 1],
        "strict_min": [True],
        "min_coverage": [0, 0, 0.5, 1],
        "min_items": [1, 5],
        "on_unanimous": ["pass"],
        "gate_on": ["lower_bound", "upper_bound"],
        "confidence_level": [0.01, 0.5, 0.999999],
        "segment_by": [["part"]],
        "for_each": ["label", "rater", "rater_pair"],
        "missing_values": [["skip", -99]],
        "label_map": [{"unused": 1}],
        "reference": ["a", "b"],
    }
    fields = {name: rng.choice(among) for name, among in choices.items() if rng.random() < 0.15}
    if layout != "wide" and rng.random() < 0.4:
        latest = {"on_duplicates": "latest", "order_column": "when"}
        fields |= rng.choice([{"on_duplicates": "drop"}, latest])
    if rng.random() < 0.1:
        fields |= {"baseline": 0.9, "max_drop": 0.1}
    return fields | {"min_value": rng.choice([-1, 0, 0, 0.25, 0.5, 1])}


def _spelled(rng, labels):
    """One rater keeps to one way of writing, so nothing is ambiguous."""
    if any(isinstance(label, str) for label in labels):
        write = rng.choice([str, str.upper, " {} ".format, np.str_, str.encode])
    else:
        write = rng.choice([lambda n: n, float, str, " {:.2f}".format, lambda n: Decimal(str(n))])
    gaps = rng.choice([[None], [None], GAPS])
    return [rng.choice(gaps) if label is None else write(label) for label in labels]


def _frame(rng, table):
    frame = pd.DataFrame({name: _column(rng, cells) for name, cells in table.items()})
    size = len(frame)
    indexes = [range(size), [0] * size, [np.nan] * size, pd.date_range("2020", periods=size)]
    frame.index = rng.choice([*indexes, pd.MultiIndex.from_arrays([range(size), ["i"] * size])])
    return frame.iloc[rng.sample(range(size), size)]


def _column(rng, cells):
    objects = pd.Series(np.fromiter(cells, object, len(cells)), dtype=object)
    kinds = {type(cell) for cell in cells if cell is not None}
    if len(kinds) > 1:
        return objects
    convert = rng.choice(
        [
            lambda: objects,
            lambda: pd.Series(cells),
            lambda: pd.Series(cells).convert_dtypes(),
            lambda: objects.astype("category"),
            lambda: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(cells))),
            lambda: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(cells).dictionary_encode())),
        ]
    )
    try:
        with np.errstate(all="ignore"):
            return convert()
    except (TypeError, ValueError, ArithmeticError, RuntimeWarning, pa.ArrowException):
        return objects
