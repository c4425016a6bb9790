"""The ways that people measure agreement today."""

from functools import reduce

import duckdb
import krippendorff
import numpy as np
import pandas as pd
import pingouin
import polars as pl
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater


def crosstab(data, weights=None):
    table = pd.crosstab(data["a"], data["b"]).to_numpy()
    return inter_rater.cohens_kappa(table, wt=weights).kappa


def scikit_learn(data):
    return cohen_kappa_score(data["a"], data["b"])


def value_counts(data):
    """Plain pandas, for more labels than a dense table can hold."""
    data = data.dropna()
    first, second = (data[name].value_counts(normalize=True) for name in "ab")
    by_chance = (first * second).sum()
    return ((data["a"] == data["b"]).mean() - by_chance) / (1 - by_chance)


def group_bys(data):
    """Bare counts of the same pandas frame, with any conversion that they need."""
    connection = duckdb.connect()
    connection.register("data", data)
    query = "SELECT a, b, count(*) FROM data GROUP BY a, b"
    return {
        "DuckDB GROUP BY": lambda: connection.sql(query).fetchall(),
        "Polars group_by": lambda: pl.from_pandas(data).group_by("a", "b").len(),
    }


def fleiss(data):
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(data.to_numpy())[0])


def merged_fleiss(feeds):
    columns = (
        feed[["id", "label"]].rename(columns={"label": name}) for name, feed in feeds.items()
    )
    merged = reduce(lambda a, b: a.merge(b, "outer", "id", validate="1:1"), columns)
    return fleiss(merged[list(feeds)])


def merged_as_of(feeds, moment):
    known = {name: feed[feed["seen"] <= moment].sort_values("seen") for name, feed in feeds.items()}
    latest = {name: feed.drop_duplicates("id", keep="last") for name, feed in known.items()}
    return merged_fleiss(latest)


def alpha(data):
    return krippendorff.alpha(data.to_numpy().T, level_of_measurement="nominal")


def crowd_alpha(data):
    counts = data.groupby(["item", "label"]).size().unstack(fill_value=0)
    return krippendorff.alpha(value_counts=counts.to_numpy(), level_of_measurement="nominal")


def icc2(data):
    long = data.rename_axis("item").reset_index().melt("item")
    return lambda: pingouin.intraclass_corr(long, "item", "variable", "value")["ICC"].iloc[1]


def interval_alpha(data):
    """Plain pandas, for two complete columns."""
    variance = np.var(data.to_numpy(), ddof=1)
    return 1 - ((data["a"] - data["b"]) ** 2).mean() / (2 * variance)
