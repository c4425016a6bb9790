"""A saved expectation of an unknown type fails, and is neither skipped nor erased."""

import great_expectations as gx
import pytest

from tests.report.support import GOOD, pair
from tests.support import quiet_context


@pytest.fixture(params=["expect_column_pair_kapa_to_be_between", type(pair()).__name__])
def misspelt(request, project):
    rows = gx.expectations.ExpectColumnToExist(column="a")
    actions = [gx.checkpoint.UpdateDataDocsAction(name="docs")]
    project.checkpoint([project.file("feed", GOOD)], [pair(), rows], actions=actions)
    path = project.root / "gx/expectations/gate_suite.json"
    path.write_text(path.read_text().replace(pair().expectation_type, request.param))
    return quiet_context(mode="file", project_root_dir=project.root), path, request.param


def test_the_checkpoint_fails_and_says_why(misspelt):
    context, _, typo = misspelt
    done = context.checkpoints.get("gate").run()
    [suite] = done.run_results.values()
    [failed] = [each for each in suite.results if not each.success]
    assert not done.success
    assert f"'{typo}' could not be loaded" in failed.exception_info["exception_message"]


def test_saving_the_suite_keeps_it(misspelt):
    context, path, typo = misspelt
    context.suites.get("gate_suite").add_expectation(pair(min_value=0.1))
    assert typo in path.read_text()
    assert '"min_value": 0.6' in path.read_text()


def test_the_suite_can_still_be_replaced(misspelt):
    context, *_ = misspelt
    context.suites.add_or_update(gx.ExpectationSuite("gate_suite", [pair()]))
    assert context.checkpoints.get("gate").run().success
