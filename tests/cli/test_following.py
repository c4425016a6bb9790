import pytest

from tests.report.support import command
from tests.series.support import FLAGS, checked, counts

DRIFT = ["--baseline", "history", "--max-drop", 0.05]


@pytest.fixture
def check(project):
    def check(file, kappa, *flags):
        (project.root / file).parent.mkdir(exist_ok=True)
        counts(kappa, region=["eu"] * 4).to_csv(file, index=False)
        return checked(file, *DRIFT, "--history", "kept", *flags)

    return check


def test_other_files_and_other_rows_are_other_series(check):
    check("north/feed_2025-03-01.csv", 0.9)
    assert check("south/feed_2025-03-02.csv", 0.7)["baseline"]["runs"] == 0
    some = check("north/feed_2025-03-02.csv", 0.7, "--where", "region=eu")
    every = check("./north/feed_2025-03-02.csv", 0.7)
    assert [each["drift"]["measured"] for each in (some, every)] == [1, 0]
    assert every["reasons"] == ["dropped"]


def test_a_date_that_is_given_continues_one_that_was_in_the_name(check):
    check("feed_2025-03-01.csv", 0.9)
    assert check("feed_2025-03-02.csv", 0.7, "--date", "2025-03-02")["reasons"] == ["dropped"]


def test_a_file_with_no_date_is_compared_with_its_earlier_runs_and_never_with_itself(check):
    runs = [check("feed.csv", kappa)["baseline"]["runs"] for kappa in (0.9, 0.9, 0.89, 0.89, 0.7)]
    assert runs == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("flags", [DRIFT, ["--date", "2025-03-01"], ["--series", "eu"]])
def test_flags_that_need_a_history_name_it(project, flags):
    counts(0.9).to_csv("feed.csv", index=False)
    refused = command("check", "feed.csv", *FLAGS, *flags)
    assert (refused.exit_code, "--history" in refused.stderr) == (2, True)


def test_files_that_come_once_a_year_are_one_series(check):
    check("audit_2024-06.csv", 0.9)
    assert check("audit_2025-06.csv", 0.7)["reasons"] == ["dropped"]


@pytest.mark.parametrize("digest", ["f1368c6f", "12345678", "59ab0c1d"])
def test_files_named_as_label_studio_names_its_exports_are_one_series(check, digest):
    check("project-7-at-2025-03-01-10-34-93bd7928.csv", 0.9)
    assert check(f"project-8-at-2025-03-02-09-05-{digest}.csv", 0.7)["reasons"] == []
    found = check(f"project-7-at-2025-03-02-09-05-{digest}.csv", 0.7)
    assert (found["reasons"], found["drift"]["date"]) == (["dropped"], "2025-03-02T09:05:00")
