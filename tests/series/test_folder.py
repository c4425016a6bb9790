import json
import multiprocessing
import os
import signal
import socket
from datetime import datetime, timedelta, timezone

import pytest

import kappa_expectations as kx
from kappa_expectations.series.folder import Folder
from kappa_expectations.series.identity import Identity
from kappa_expectations.series.past import MOST_READ, Past
from kappa_expectations.series.run import Run
from tests.io.s3 import SECRET, bucket, s3_endpoint  # noqa: F401
from tests.series.support import checked, counts, day

START = datetime(2026, 1, 1, tzinfo=timezone.utc)


def run(number, value=0.9, *, series="feed", at=0, success=True, dated=True, drift=None):
    details = {"n_items": 100, "confidence_interval": [value - 0.1, value + 0.05], "drift": drift}
    result = {
        "success": success,
        "expectation_config": {"kwargs": {}},
        "result": {"observed_value": value, "details": details | {"confidence_level": 0.95}},
    }
    identity = Identity(series, str(day(number)) if dated else None)
    return Run.of(identity, START + timedelta(seconds=at), "", result)


def past(folder, number):
    return Past.before(Identity("feed", str(day(number))), START, None).read_from(folder)


@pytest.fixture
def check(tmp_path):
    def check(history, number, kappa):
        counts(kappa).to_csv(tmp_path / "feed.csv", index=False)
        flags = ["--baseline", "history", "--max-drop", 0.05, "--history", history]
        return checked(tmp_path / "feed.csv", *flags, "--date", day(number))

    return check


def test_the_past_has_each_earlier_batch_once_by_its_latest_run(tmp_path):
    for at, (number, value) in enumerate(
        [(33, 0.1), (2, 0.2), (1, 0.3), (2, 0.4), (32, 0.5), (40, 0.6)]
    ):
        Folder(tmp_path).add(run(number, value, at=at))
    assert [each.value for each in past(Folder(tmp_path), 33).runs] == [0.3, 0.4, 0.5]


@pytest.mark.parametrize("dated", [True, False])
def test_a_gate_reads_no_more_of_a_long_history_than_it_needs(tmp_path, dated):
    """Every record but the latest is torn, which would be reported if it were read."""
    drift = {"references": {"all": {"value": 0.9, "error": 0.01, "until": "2025-03-30"}}}
    for number in range(1, 301):
        Folder(tmp_path).add(run(number, 0.9 - number / 1e4, at=number, dated=dated, drift=drift))
    for record in sorted(tmp_path.rglob("*.json"))[:150]:
        record.write_text("{")
    identity = Identity("feed", str(day(301)) if dated else None)
    found = Past.before(identity, START, None).read_from(Folder(tmp_path))
    assert (len(found.runs), found.skipped) == (100, [])


def test_the_last_pass_is_found_behind_any_number_of_failures():
    class Failing:
        skipped = ()

        def latest_first(self, identity):
            return (run(at, success=at == 1) for at in range(MOST_READ + 50, 0, -1))

    assert past(Failing(), 5000).baseline().runs == 1


def _add_many(folder, worker):
    for number in range(1, 21):
        Folder(folder).add(run(number, worker / 10))


def test_parallel_runs_of_the_same_batches_at_the_same_time_lose_nothing(tmp_path):
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=_add_many, args=(tmp_path, at)) for at in range(4)]
    for step in ("start", "join"):
        for worker in workers:
            getattr(worker, step)()
    folder = Folder(tmp_path)
    assert (len(folder.runs()), folder.skipped) == (80, [])


def _killed_in_mid_write(folder):
    os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
    Folder(folder).add(run(1, 0.2, at=1))


def test_a_kill_in_mid_write_leaves_the_series_as_it_was(tmp_path):
    Folder(tmp_path).add(run(1))
    worker = multiprocessing.get_context("fork").Process(
        target=_killed_in_mid_write, args=[tmp_path]
    )
    worker.start()
    worker.join()
    found = past(Folder(tmp_path), 2)
    assert worker.exitcode == -signal.SIGKILL
    assert ([each.value for each in found.runs], found.skipped) == ([0.9], [])


@pytest.mark.parametrize("torn", [b"", b'{"version":1,"ser', b"[]", b'{"version":1}', b"\xff\x00"])
def test_a_torn_record_is_reported_and_skipped(tmp_path, check, torn):
    history = tmp_path / "history"
    check(history, 1, 0.9), check(history, 2, 0.88)
    record = max(history.rglob("*.json"))
    record.write_bytes(torn)
    fallen = check(history, 3, 0.7)
    assert (fallen["reasons"], fallen["baseline"]["runs"]) == (["dropped"], 1)
    assert fallen["drift"]["skipped"] == [str(record)]
    assert "skipped 1 unreadable record" in fallen["summary"]
    with pytest.warns(UserWarning, match="could not be read"):
        assert len(kx.history(history)) == 2


def test_a_record_is_small_and_one_of_a_later_version_fails_the_gate(tmp_path, check):
    check(tmp_path / "history", 1, 0.9)
    [record] = (tmp_path / "history").rglob("*.json")
    assert record.stat().st_size < 2000
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 2}))
    assert "later version" in check(tmp_path / "history", 2, 0.9)["problems"][0]["message"]


def test_any_name_is_a_series_of_its_own_inside_the_folder(tmp_path):
    names = ["../out", "a/b", "A/b", "/", "..", "é" * 300, "con tent"]
    for name in names:
        Folder(tmp_path / "history").add(run(1, series=name))
    assert [each.name for each in tmp_path.iterdir()] == ["history"]
    assert [len(Folder(tmp_path / "history").runs(name)) for name in names] == [1] * len(names)


def test_a_history_that_is_a_file_fails_the_gate(tmp_path, check):
    (tmp_path / "taken").write_text("")
    assert check(tmp_path / "taken", 1, 0.9)["reasons"] == ["no_baseline"]


def test_a_series_is_kept_in_s3(bucket, check):  # noqa: F811
    days = enumerate((0.9, 0.89, 0.7, 0.9), start=1)
    found = [check(bucket.url("gates/history"), *each)["reasons"] for each in days]
    assert found == [[], [], ["dropped"], []]
    assert list(kx.history(bucket.url("gates/history")).reasons) == found
    assert bucket.client.list_objects_v2(Bucket=bucket.name)["KeyCount"] == 4


def test_a_bucket_that_is_not_there_fails_the_gate(bucket, check):  # noqa: F811
    found = check(bucket.url().replace(bucket.name, "absent"), 1, 0.9)
    assert found["reasons"] == ["no_baseline"]


def test_a_store_that_cannot_be_reached_fails_the_gate(bucket, check, monkeypatch):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as closed:
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    found = check(bucket.url("history").replace(bucket.endpoint, endpoint), 1, 0.9)
    assert found["reasons"] == ["no_baseline"]
    assert f"the history s3://{bucket.name}/history could not be read" in found["summary"]
    assert SECRET not in json.dumps(found)
