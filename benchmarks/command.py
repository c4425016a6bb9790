"""`kappa-expectations check` as a whole process, beside a pandas script and a bare Polars one.

`python -m benchmarks.command 0.1` runs at a tenth of the size.
"""

import compileall
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import kappa_expectations
from benchmarks.files import feeds, two_raters
from benchmarks.timing import Row

_CHECK = "from kappa_expectations.cli import main; main()"
_PANDAS = """
import sys
import pandas as pd
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

validate, first, *others = sys.argv[1:]
if others:
    frame = pd.read_csv(first).rename(columns={"label": "a"})
    for name, path in zip("bc", others):
        feed = pd.read_csv(path).rename(columns={"label": name})
        frame = frame.merge(feed, on="id", validate=validate or None)
elif first.endswith(".csv"):
    frame = pd.read_csv(first, usecols=["a", "b"])
else:
    frame = pd.read_parquet(first, columns=["a", "b"])
if len(others) < 2:
    print(cohens_kappa(pd.crosstab(frame["a"], frame["b"]).to_numpy()).kappa)
else:
    codes, labels = pd.concat([frame[name] for name in "abc"]).factorize()
    print(fleiss_kappa(aggregate_raters(codes.reshape(3, -1).T, len(labels))[0]))
"""
# It checks neither the rows' lengths nor the keys, and gives no interval.
_POLARS = """
import sys
from collections import Counter
from itertools import combinations
import polars as pl

first, *others = sys.argv[1:]
frame = pl.scan_csv(first) if first.endswith(".csv") else pl.scan_parquet(first)
names = list("abc" if len(others) == 2 else "ab")
frame = frame.rename({"label": "a"}) if others else frame
for name, path in zip("bc", others):
    frame = frame.join(pl.scan_csv(path).rename({"label": name}), on="id")
cells = frame.group_by(names).len().collect(engine="streaming").rows()
total, pairs = sum(row[-1] for row in cells), list(combinations(range(len(names)), 2))
shares = [Counter() for _ in names]
for row in cells:
    for share, label in zip(shares, row):
        share[label] += row[-1] / total
seen = sum(row[-1] for row in cells for i, j in pairs if row[i] == row[j]) / total / len(pairs)
if len(names) == 2:
    chance = sum(share * shares[1][label] for label, share in shares[0].items())
else:
    chance = sum((share / 3) ** 2 for share in sum(shares, Counter()).values())
print((seen - chance) / (1 - chance))
"""
# A child's peak starts at its parent's size, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time

start = time.perf_counter()
subprocess.run([sys.executable, "-c", *sys.argv[1:]], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10))
"""
# A process is run again, up to five times, while its runs have taken less than this.
_SECONDS_OF_REPEATS = 4


class Process(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def rows(scale: float = 1) -> Iterator[Row]:
    """A target below 1x is a limit on how far behind we may be: 0.5x is twice the time."""

    def size(millions: int) -> tuple[int, str]:
        return round(millions * scale * 1e6), f"{millions * scale:g}M rows"

    # As pip has done for the peers.
    compileall.compile_dir(Path(kappa_expectations.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="kappa-bench-") as name:
        folder = Path(name)
        yield from _compared("2,000 rows", two_raters(folder / "a.csv", 2000), "1.5x", "")
        for millions, kind, *targets in (
            (40, "CSV", "3.5x", "0.59x"),
            (60, "Parquet", "6x", "0.5x"),
        ):
            n_rows, text = size(millions)
            paths = two_raters(folder / f"a.{kind.lower()}", n_rows)
            yield from _compared(f"{text} of {kind}", paths, *targets)
        for n_feeds, millions, keys, validate, *targets in (
            (2, 8, "text", "1:1", "5x", "0.67x"),
            (2, 10, "text", "", "2x", ""),
            (2, 10, "numeric", "", "2x", ""),
            (3, 5, "text", "", "3x", ""),
        ):
            n_rows, text = size(millions)
            paths = feeds(folder, n_feeds, n_rows, text_keys=keys == "text")
            work = f"{n_feeds} shuffled CSV feeds of {text}, {keys} keys"
            yield from _compared(work, paths, *targets, validate=validate)


def _compared(work: str, paths: list[Path], *targets: str, validate: str = "") -> Iterator[Row]:
    files = list(map(str, paths))
    flags = "--key id --column label" if files[1:] else "--column a --column b"
    ours = _best(_CHECK, "check", *files, *flags.split(), "--min", "0.6", "--format", "json")
    value = json.loads(ours.output)["results"][0]["result"]["observed_value"]
    pandas = f'pandas with validate="{validate}"' if validate else "pandas"
    peers = {
        f"{pandas} + statsmodels": _best(_PANDAS, validate, *files),
        "bare Polars": _best(_POLARS, *files),
    }
    for (name, peer), target in zip(peers.items(), targets, strict=True):
        if not math.isclose(value, float(peer.output), rel_tol=1e-9):
            raise AssertionError(f"{work}: check gives {value}, and {name} gives {peer.output}")
        yield Row(
            f"check, {work}", name, ours.seconds, peer.seconds, ours.peak_mb, peer.peak_mb, target
        )


def _best(*script: str) -> Process:
    runs: list[Process] = []
    while len(runs) < 5 and sum(run.seconds for run in runs) < _SECONDS_OF_REPEATS:
        printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *script], text=True)
        *output, figures = printed.splitlines()
        runs.append(Process(*map(float, figures.split()), "\n".join(output)))
    return min(runs)


if __name__ == "__main__":
    for row in rows(*map(float, sys.argv[1:])):
        print(*(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row), sep=" | ")
