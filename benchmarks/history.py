"""What 10,000 stored runs add to a gate, beside the same gate with no baseline."""

import json
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

from benchmarks.timing import beside
from kappa_expectations.series.folder import Folder
from tests.series.support import Site, day, gate, on

RUNS, TODAY = 10_000, 32


def copy_records(history):
    """The latest run as that of each of the days before the first."""
    latest = max(Folder(history).runs(), key=lambda run: run.order)
    for back in range(RUNS):
        identity = replace(latest.identity, date=str(day(-back)))
        Folder(history).add(replace(latest, identity=identity))


def copy_results(site):
    latest = max((site.root / "gx/uncommitted/validations").rglob("*.json"))
    stored = json.loads(latest.read_text())
    for back in range(RUNS):
        time = datetime.now(timezone.utc) - timedelta(days=back + 1)
        stored["meta"]["active_batch_definition"]["batch_identifiers"] |= on(-back)
        batch = "-".join(f"{name}_{part}" for name, part in on(-back).items())
        folder = latest.parent.with_name(f"{time:%Y%m%dT%H%M%S.%fZ}")
        folder.mkdir()
        (folder / f"files-feed-{batch}.json").write_text(json.dumps(stored))


def gated(batch, expectation):
    def validate():
        result = batch.validate(expectation)
        assert result.success, result
        return result.result["observed_value"]

    return validate


def rows():
    for store in ("a folder", "GX's results store"):
        with tempfile.TemporaryDirectory() as root:
            site = Site(Path(root))
            kept = {"history": site.root / "history"} if store == "a folder" else {}
            data = site.daily(dict.fromkeys(range(1, TODAY + 1), 0.9))
            for number in range(1, TODAY):
                site.run(data, on(number), **kept)
            copy_records(kept["history"]) if kept else copy_results(site)
            batch = data.get_batch(on(TODAY))
            plain = {"no baseline": gated(batch, gate(baseline=None, max_drop=None))}
            yield beside(f"a gate with {RUNS:,} runs in {store}", gated(batch, gate(**kept)), plain)
