"""Past each limit comes a refusal, in a process that is short of memory and processor time."""

import json
import subprocess
import sys

from tests.support import ROOT

SCRIPT = """
import json, resource
import numpy as np, sqlalchemy as sa
import kappa_expectations as kx
from kappa_expectations.engines.query.source import QuerySource, download
from kappa_expectations.engines.query.sql import SqlTable
from kappa_expectations.model import limits
from kappa_expectations.model.layouts import Wide

resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
ids = np.arange(3_000_000) * 7
flags = {"a": ids % 2, "b": ids % 3}
pair = {"column_A": "a", "column_B": "b"}
long = {"item_columns": ["i"], "rater_column": "r", "label_column": "a"}
database = sa.create_engine("duckdb:///:memory:", connect_args={"config": {"threads": 2}}).connect()
database.exec_driver_sql("SET enable_progress_bar = false")

def rows(n):
    return sa.text(f"SELECT range // 5000 AS a, mod(range, 5000) AS b FROM range({n})")

too_many = SqlTable(database, rows(limits.PATTERNS.most + 1))
attempts = {
    "LABELS": lambda: kx.cohen_kappa(ids, ids),
    "RATIO_VALUES": lambda: kx.cohen_kappa(
        ids % 90_001, ids % 90_001, coefficient="krippendorff_alpha", level="ratio"
    ),
    "RATERS": lambda: kx.agreement({"i": ids // 21, "r": ids, "a": ids % 2}, **long),
    "SEGMENTS": lambda: kx.agreement({**flags, "s": ids}, **pair, segment_by="s"),
    "COMPARISONS": lambda: kx.agreement(
        {"i": ids % 30, "r": ids // 210, "a": ids % 4}, **long, for_each="rater_pair"
    ).groups,
    "ITEMS": lambda: kx.agreement({**flags, "n": ids % 5 + 2**40}, **pair, count_column="n"),
    "PATTERNS": lambda: QuerySource(too_many).count(Wide(("a", "b"))),
    "CROSS_SOURCE_ROWS": lambda: download(SqlTable(database, rows(10**8)), ["a"], [], "the batch"),
}
outcomes = {}
for name, attempt in attempts.items():
    try:
        attempt()
        outcomes[name] = "not refused"
    except kx.DataError as error:
        outcomes[name] = [error.reason, f"{getattr(limits, name).most:,}" in str(error)]
print(json.dumps(outcomes))
"""


def test_each_limit_is_refused_clearly():
    ran = subprocess.run([sys.executable, "-c", SCRIPT], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    outcomes = json.loads(ran.stdout)
    assert outcomes == {name: ["limit_exceeded", True] for name in outcomes}
    assert len(outcomes) == 8
