"""Inputs that look less like a benchmark, at a usual size and at ten times that."""

from functools import partial

import great_expectations as gx
import numpy as np
import pandas as pd
import pyarrow as pa

import kappa_expectations as kx
from benchmarks import inputs, peers
from benchmarks.expectation import gate
from benchmarks.functions import crowd, kappa, panel
from benchmarks.timing import beside
from kappa_expectations.report import page
from kappa_expectations.report.results import Report
from tests.support import pandas_batch


def vocabulary(size, pattern):
    return np.array([pattern.format(at) for at in range(size)], object)


def with_nulls(data):
    return data.mask(np.random.default_rng(3).random(data.shape) < 0.3)


def in_small_chunks(data):
    table = pa.Table.from_batches(pa.table(data).to_batches(max_chunksize=500))
    return table.to_pandas(types_mapper=pd.ArrowDtype)


def with_unrelated_columns(data):
    filler = pd.DataFrame(np.zeros((len(data), 200), np.int8)).add_prefix("other_")
    return pd.concat([data, filler], axis=1)


def unshared(data):
    """As a database driver returns them: a new string for each cell."""
    return data.map(lambda label: label.encode().decode()).astype(object)


PAIRS = {
    "2 labels, booleans": lambda n: inputs.frame(inputs.codes(n, n_labels=2), dtype=bool),
    "100 labels": lambda n: inputs.words(n, vocabulary=vocabulary(100, "label {}")),
    "long non-ASCII labels": lambda n: inputs.words(
        n, vocabulary=vocabulary(8, "強気" * 12 + "{}")
    ),
    "30% nulls, text": lambda n: with_nulls(inputs.words(n)),
    "30% nulls, floats": lambda n: with_nulls(inputs.frame(inputs.codes(n))),
    "huge sparse integer codes": lambda n: inputs.frame(inputs.codes(n)) * (10**17 + 3),
    "Arrow chunks of 500": lambda n: in_small_chunks(inputs.words(n)),
    "every other row of a frame": lambda n: inputs.frame(inputs.codes(2 * n))[::2],
    "200 unrelated columns": lambda n: with_unrelated_columns(inputs.words(n)),
    "unshared object strings": lambda n: unshared(inputs.words(n, object)),
}


def worst_segment(data):
    found = kx.agreement(data, column_A="a", column_B="b", segment_by=["segment"])
    return found.groups[0]["value"]


def worst_segment_in_pandas(data):
    shares = [data.groupby("segment")[name].value_counts(normalize=True) for name in "ab"]
    first, second = (each.rename_axis(["segment", "label"]) for each in shares)
    by_chance = (first * second).groupby("segment").sum()
    agreed = (data["a"] == data["b"]).groupby(data["segment"]).mean()
    return ((agreed - by_chance) / (1 - by_chance)).min()


def joined(feeds, **options):
    return kx.agreement(feeds=feeds, column="label", key_columns=["id"], **options).value


def explained(data):
    found = kx.cohen_kappa(data["a"], data["b"])
    assert found.findings
    return found.value


def reported(data):
    """Validate, then render the page, which 200 labels fill to its limits."""
    suite = gx.ExpectationSuite("labels", [gate(0.9)])
    result = pandas_batch(data).validate(suite).to_json_dict()
    assert page.render(Report.of([result], "info"))
    return result["results"][0]["result"]["observed_value"]


def reported_in_pandas(data):
    assert pd.crosstab(data["a"], data["b"], margins=True).to_html()
    return peers.crosstab(data)


def cases(n):
    """Each input's name and data, our way, and the plain way."""
    for name, make in PAIRS.items():
        yield name, make(n), kappa, {"crosstab + statsmodels": peers.crosstab}
    many = inputs.words(n, vocabulary=vocabulary(50_000, "label {}"))
    yield "50,000 labels", many, kappa, {"value_counts": peers.value_counts}
    plain = {"crosstab + statsmodels": partial(peers.crosstab, weights="quadratic")}
    scale = inputs.frame(inputs.codes(n, n_labels=100))
    yield "quadratic weights, 100 labels", scale, partial(kappa, weights="quadratic"), plain
    poor = inputs.frame(inputs.codes(n, n_labels=100, accuracy=0.5))
    yield "with findings, 100 labels", poor, explained, {"crosstab + statsmodels": peers.crosstab}
    plain = {"crosstab + statsmodels + to_html": reported_in_pandas}
    labelled = inputs.frame(inputs.codes(n, n_labels=200))
    yield "validate and render the page, 200 labels", labelled, reported, plain
    segmented = inputs.words(n).assign(segment=np.arange(n) % 10_000)
    yield "10,000 segments", segmented, worst_segment, {"groupby": worst_segment_in_pandas}
    raters = inputs.frame(inputs.codes(n // 10, 50))
    yield "50 rater columns, a tenth of the rows", raters, panel, {"statsmodels": peers.fleiss}
    plain = {"merge + statsmodels": peers.merged_fleiss}
    yield "three feeds, a third of the rows each", inputs.feeds(n // 3), joined, plain
    ours = partial(joined, order_column="seen", as_of=1)
    plain = {"sort + merge + statsmodels": partial(peers.merged_as_of, moment=1)}
    yield "three feeds of revisions, as of one", inputs.feeds(n // 9, 3), ours, plain
    workers = inputs.crowd(n, 100_000)
    yield "100,000 workers", workers, crowd, {"groupby + krippendorff": peers.crowd_alpha}
    ours = partial(panel, coefficient="krippendorff_alpha", level="interval")
    yield (
        "continuous pairs, interval alpha",
        inputs.scores(n, 2),
        ours,
        {"var": peers.interval_alpha},
    )


def rows():
    for n in (10**6, 10**7):
        for name, data, ours, plain in cases(n):
            others = {peer: partial(work, data) for peer, work in plain.items()}
            target = "3x" if name == "10,000 segments" else "1x"
            yield beside(f"{name}, {n // 10**6}M", partial(ours, data), others, target)
