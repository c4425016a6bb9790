import json

import pytest

from tests.io.s3 import bucket, s3_endpoint  # noqa: F401
from tests.report.support import command
from tests.series.support import checked, counts, day, rows

DRIFT = ["--baseline", "history", "--max-drop", 0.05, "--history", "kept"]


@pytest.fixture
def write(project):
    def write(name, frame):
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        frame.to_csv(name, index=False)

    return write


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("feed_{:%Y-%m-%d}.csv", None),
        ("in/{:%Y/%m/%d}/feed.csv", None),
        ("in/{0:%Y-%m}/feed_{0:%Y%m%d}.csv", None),
        ("feed_{0:%Y%m%d}_06{0:%d}00.csv", None),
        ("in/day={:%Y-%m-%d}/part-0.csv", "in/day={:%Y-%m-%d}"),
        ("feed_{:%Y-%m-%d}_part.csv", "feed_{:%Y-%m-%d}_*.csv"),
    ],
)
def test_a_new_gate_meets_a_fall_and_goes_on_failing(write, written, typed):
    kappas = dict.fromkeys(range(-8, 3), 0.9) | {3: 0.7, 4: 0.7, 5: 0.6}
    for number, kappa in kappas.items():
        write(written.format(day(number)), counts(kappa))
    for number in (3, 3, 4):
        found = checked((typed or written).format(day(number)), *DRIFT)
        assert found["reasons"] == ["dropped"]
        assert found["baseline"] == {"value": pytest.approx(0.9), "runs": 7}


def test_a_retry_has_the_same_baseline_and_the_next_day_has_the_stored_one(write):
    for number, kappa in {1: 0.9, 2: 0.88, 3: 0.89}.items():
        write(f"feed_{day(number)}.csv", counts(kappa))
    found = [checked(f"feed_{day(number)}.csv", *DRIFT) for number in (2, 2, 3)]
    assert [each["baseline"]["value"] for each in found] == pytest.approx([0.9, 0.9, 0.88])
    assert [each["drift"]["measured"] for each in found] == [1, 1, 0]


def test_other_files_and_those_that_cannot_be_read_are_no_baseline(write, project):
    for name in ("other_2025-03-01", "feed_2025-03", "feed_2025-03-09", "feed_2025-02-31"):
        write(f"{name}.csv", counts(0.9))
    (project.root / "feed_2025-03-01.csv").write_text('a,b,n\nx,"x,1\n')
    write("feed_2025-03-02.csv", counts(0.7))
    flags = ["--column", "a", "--column", "b", "--count-column", "n", "--min", 0.5]
    done = command("check", "feed_2025-03-02.csv", *flags, *DRIFT)
    assert (done.exit_code, "drift was not judged" in done.stdout) == (0, True)
    assert "the batch of 2025-03-01 could not be measured" in done.stderr


def test_a_given_date_and_the_dates_in_conditions_move_with_the_name(write):
    for number, kappa in {1: 0.9, 2: 0.7}.items():
        write(f"feed_{day(number + 1)}.csv", counts(kappa, rated=[str(day(number))] * 4))
    found = checked(f"feed_{day(3)}.csv", *DRIFT, "--date", day(2), "--where", f"rated={day(2)}")
    assert (found["reasons"], found["baseline"]["runs"]) == (["dropped"], 1)


def test_each_gate_on_joined_feeds_has_its_own_earlier_batches(write):
    for number, kappa in {1: 0.9, 2: 0.7}.items():
        tone, topic = rows(kappa), rows(0.8)
        for side in "ab":
            labels = {"tone": tone[side].to_numpy(), "topic": topic[side].to_numpy()}
            write(f"{side}_{day(number)}.csv", tone[["id"]].assign(**labels))
    files = [f"{side}_{day(2)}.csv" for side in "ab"]
    flags = ["--key", "id", "--column", "tone", "--column", "topic", "--min", 0.5]
    done = command("check", *files, *flags, *DRIFT, "--format", "json")
    found = [each["result"]["details"] for each in json.loads(done.stdout)["results"]]
    assert [each["baseline"]["value"] for each in found] == pytest.approx([0.9, 0.8])
    assert [each["reasons"] for each in found] == [["dropped"], []]


def test_a_name_that_changes_with_every_run_is_pointed_out(write):
    for job in (17, 18):
        write(f"feed_{job}.csv", counts(0.9))
    first, second = (checked(f"feed_{job}.csv", *DRIFT) for job in (17, 18))
    assert "set series" not in first["summary"]
    assert f"beside {first['drift']['series']}, so" in second["summary"]


def test_earlier_files_are_found_in_an_object_store(bucket, project):  # noqa: F811
    for number, kappa in {0: 0.9, 1: 0.9, 2: 0.7}.items():
        key, body = f"in/{day(number):%Y/%m/%d}/feed.csv", counts(kappa).to_csv()
        bucket.put(key, body)
    found = checked(bucket.url("in/2025/03/02/feed.csv"), *DRIFT)
    assert (found["reasons"], found["baseline"]["runs"]) == (["dropped"], 2)
