"""What GX does not call public is imported in one package only."""

import ast
from importlib import import_module

import great_expectations as gx
import pytest

from tests.support import ROOT

PACKAGE = ROOT / "kappa_expectations/gx"
# Only compat reaches through these.
INTERNALS = {
    *("batch_manager", "batch_request", "batch_spec", "execution_engine", "get_domain_records"),
    *("store_backend", "list_keys", "partitioner", "selectable"),
}


def nodes_outside_compat(kind):
    for path in sorted(PACKAGE.glob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        yield from ((path.name, node) for node in nodes if isinstance(node, kind))


def is_public(module, name):
    return "--Public API--" in (getattr(import_module(module), name).__doc__ or "")


def test_the_mark_of_a_public_name_is_still_there():
    assert is_public("great_expectations", "Checkpoint")
    assert not is_public("great_expectations.execution_engine", "ExecutionEngine")


@pytest.mark.skipif(gx.__version__.startswith("1.9."), reason="more was marked public later")
def test_only_compat_imports_what_is_not_public():
    assert [
        f"{file}: {alias.name}"
        for file, node in nodes_outside_compat(ast.ImportFrom)
        for alias in node.names
        if node.module.startswith("great_expectations") and not is_public(node.module, alias.name)
    ] == []


def test_only_compat_reaches_into_batches_engines_and_stores():
    used = nodes_outside_compat(ast.Attribute)
    assert [f"{file}: {node.attr}" for file, node in used if node.attr in INTERNALS] == []
