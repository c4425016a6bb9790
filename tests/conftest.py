import gc
import os
import warnings

import pytest

from tests import routes
from tests.report.support import Project, hostile_frame, hostile_gates, stored

# KAPPA_TEST_SEEDS=50 runs each property test on fifty times as many generated cases.
_ROUNDS = int(os.environ.get("KAPPA_TEST_SEEDS", "1"))


def pytest_collection_finish():
    # On Python 3.10, each call of Arrow's CSV reader searches every object that GX has made.
    gc.freeze()


@pytest.fixture
def seeds():
    return lambda usual: range(usual * _ROUNDS)


@pytest.fixture(autouse=True)
def _no_numerical_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


@pytest.fixture
def small_blocks(monkeypatch):
    for module, name, size in routes.SMALL:
        monkeypatch.setattr(module, name, size)


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Project(root)


@pytest.fixture(scope="session")
def hostile():
    return stored(hostile_frame(), *hostile_gates())
