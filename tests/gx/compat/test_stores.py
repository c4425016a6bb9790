"""Each of these fails if GX changes how it keeps results."""

from datetime import datetime, timezone

import pytest
from great_expectations.core import RunIdentifier

from kappa_expectations.gx.compat.stores import checkpoint_names, keeps_results, results_in
from tests.report.support import POOR, pair
from tests.support import quiet_context


def test_results_are_listed_by_run_time_and_read_as_json(project):
    checkpoint = project.checkpoint([project.file("feed", POOR)], [pair()], name="a.b")
    times = [datetime(2027, 1, day, 6, 0, 0, 7, timezone.utc) for day in (9, 2)]
    for name, time in zip("az", times, strict=True):
        checkpoint.run(run_id=RunIdentifier(name, time))
    (project.root / "gx/uncommitted/validations/notes.json").write_text("{}")
    older, newer = results_in(project.context)
    assert (older.suite, older.batch_id) == ("a.b_suite", "files-labels")
    assert [newer.run_time, older.run_time] == times
    assert older.read()["results"][0]["result"]["observed_value"] == pytest.approx(0.4)
    assert checkpoint_names(project.context) == ["a.b"]


def test_only_a_file_project_keeps_results(project):
    assert keeps_results(project.context)
    assert not keeps_results(quiet_context())
