"""The guard says so if GX renames what it relies on. tests/gx/test_guard.py has the rest."""

import great_expectations as gx
import pytest

import kappa_expectations as kx
from kappa_expectations.gx.compat import saving
from tests.report.support import pair


def test_this_gx_has_all_that_the_guard_relies_on():
    assert saving.renamed() == []


@pytest.mark.parametrize("renamed", [None, lambda self, into: None], ids=["method", "argument"])
def test_no_gate_is_saved_by_a_gx_that_the_guard_cannot_follow(project, monkeypatch, renamed):
    owner, method, _ = saving.CONVERTING
    monkeypatch.delattr(owner, method)
    if renamed:
        monkeypatch.setattr(owner, method, renamed, raising=False)
    with pytest.raises(kx.UnguardedStoreError, match=method):
        project.context.suites.add(gx.ExpectationSuite("gate", [pair()]))
    assert not list(project.context.suites.all())
