"""A saved gate can never vanish."""

import json
import os
import subprocess
import sys

import great_expectations as gx
import pytest
from great_expectations.data_context.data_context.context_factory import project_manager
from great_expectations.data_context.types.base import (
    DataContextConfig,
    FilesystemStoreBackendDefaults,
)

import kappa_expectations as kx
from tests.report.support import GOOD, command, pair
from tests.support import files_limited_to, quiet_context

pytestmark = pytest.mark.xdist_group("guard")
LINE = "module_name: kappa_expectations.gx.store"

# Opens each project with nothing but GX. With "absent", our package cannot be imported.
OPEN_PROJECTS = """
import json, os, sys
if sys.argv[1] == "absent":
    sys.modules["kappa_expectations"] = None
import great_expectations as gx

for root in sys.argv[2:]:
    # A process of its own for each, since one guarded project would load the plugin for all.
    if os.fork():
        os.wait()
        continue
    try:
        run = gx.get_context(project_root_dir=root).checkpoints.get("gate").run()
        [suite] = run.run_results.values()
        outcome = [run.success, [each.result.get("observed_value") for each in suite.results]]
    except Exception as error:
        outcome = str(error)
    print(json.dumps([root, outcome]), flush=True)
    os._exit(0)
"""


def gate(min_value=0.9):
    return kx.ExpectColumnPairKappaToBeBetween(column_A="a", column_B="b", min_value=min_value)


def added_whole(context):
    return context.suites.add(gx.ExpectationSuite("gate", [gate()]))


def added_or_updated(context):
    return context.suites.add_or_update(gx.ExpectationSuite("gate", [gate()]))


def replaced(context):
    context.suites.add(gx.ExpectationSuite("gate"))
    return added_or_updated(context)


def added_to_a_saved_suite(context):
    suite = context.suites.add(gx.ExpectationSuite("gate"))
    suite.add_expectation(gate())
    return suite


def added_as_a_configuration(context):
    suite = context.suites.add(gx.ExpectationSuite("gate"))
    suite.add_expectation_configuration(gate().configuration)
    return suite


def appended_then_saved(context):
    suite = context.suites.add(gx.ExpectationSuite("gate"))
    suite.expectations.append(gate())
    suite.save()
    return suite


def edited_then_saved(context):
    suite = context.suites.add(gx.ExpectationSuite("gate", [gate(0.1)]))
    suite.expectations[0].min_value = 0.9
    suite.expectations[0].save()
    return suite


def added_while_another_context_is_current(context):
    gx.get_context(mode="ephemeral")
    try:
        suite = added_whole(context)
    except kx.UnguardedStoreError:
        # Older GX cannot say whose store it is, and then refusing is right.
        assert not hasattr(context.expectations_store, "data_context")
        project_manager.set_project(context)
        suite = added_whole(context)
    project_manager.set_project(context)
    return suite


def add_checkpoint(context, suite, root):
    (root / "labels.csv").write_text("a,b\nx,x\ny,y\nx,x\ny,x\n")
    # Adding a data source makes GX rewrite its configuration, which must keep the guard.
    source = context.data_sources.add_pandas_filesystem("files", base_directory=root)
    data = source.add_csv_asset("labels").add_batch_definition_path("whole", path="labels.csv")
    validation = gx.ValidationDefinition(name="gate", data=data, suite=suite)
    context.checkpoints.add_or_update(
        gx.Checkpoint(name="gate", validation_definitions=[validation])
    )


def saved_by(way):
    def save(root):
        context = gx.get_context(mode="file", project_root_dir=root)
        add_checkpoint(context, way(context), root)

    return save


def saved_with_its_checkpoint(root):
    context = gx.get_context(mode="file", project_root_dir=root)
    add_checkpoint(context, gx.ExpectationSuite("gate", [gate()]), root)


def saved_beside_a_context_opened_earlier(root):
    earlier = gx.get_context(mode="file", project_root_dir=root)
    added_whole(gx.get_context(mode="file", project_root_dir=root))
    project_manager.set_project(earlier)
    add_checkpoint(earlier, earlier.suites.get("gate"), root)


def converted_from_an_ephemeral_context(root):
    context, home = gx.get_context(mode="ephemeral"), os.getcwd()  # noqa: PTH109
    added_whole(context)
    os.chdir(root)
    try:
        context.convert_to_file_context()
    finally:
        os.chdir(home)
    context = gx.get_context(mode="file", project_root_dir=root)
    add_checkpoint(context, context.suites.get("gate"), root)


WAYS = {
    way.__name__: saved_by(way)
    for way in (
        *(added_whole, added_or_updated, replaced, added_to_a_saved_suite),
        *(added_as_a_configuration, appended_then_saved, edited_then_saved),
        added_while_another_context_is_current,
    )
} | {
    way.__name__: way
    for way in (
        saved_with_its_checkpoint,
        saved_beside_a_context_opened_earlier,
        converted_from_an_ephemeral_context,
    )
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    roots = {name: tmp_path_factory.mktemp("project") for name in WAYS}
    for name, root in roots.items():
        WAYS[name](root)
    found = {}
    for plugin in ("installed", "absent"):
        command = [sys.executable, "-c", OPEN_PROJECTS, plugin, *map(str, roots.values())]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        by_root = dict(map(json.loads, printed.splitlines()))
        found[plugin] = {name: by_root[str(root)] for name, root in roots.items()}
    return found


@pytest.mark.parametrize("way", WAYS)
def test_a_process_that_imports_only_gx_enforces_the_gate(outcomes, way):
    assert outcomes["installed"][way] == [False, [0.5]]


@pytest.mark.parametrize("way", WAYS)
def test_a_process_without_the_package_raises(outcomes, way):
    assert "kappa_expectations.gx.store" in outcomes["absent"][way]


def project_naming(tmp_path, monkeypatch, module, source):
    gx.get_context(mode="file", project_root_dir=tmp_path)
    (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    config = tmp_path / "gx/great_expectations.yml"
    line = "    class_name: ExpectationsStore\n"
    config.write_text(config.read_text().replace(line, f"{line}    module_name: {module}\n"))
    return gx.get_context(project_root_dir=tmp_path), config


STOCK = "from great_expectations.data_context.store import ExpectationsStore"


@pytest.mark.parametrize(
    ("module", "source"),
    [("alias", STOCK), ("derived", f"{STOCK} as Base\nclass ExpectationsStore(Base): pass")],
)
def test_a_users_own_store_module_is_kept_and_saving_fails(tmp_path, monkeypatch, module, source):
    context, config = project_naming(tmp_path, monkeypatch, module, source)
    with pytest.raises(kx.UnguardedStoreError, match=r"kappa_expectations\.gx\.store"):
        added_whole(context)
    assert f"module_name: {module}" in config.read_text()
    assert not list(context.suites.all())


def test_a_users_store_that_derives_from_ours_is_enough(tmp_path, monkeypatch):
    source = "from kappa_expectations.gx import store\n"
    source += "class ExpectationsStore(store.ExpectationsStore): pass"
    context, config = project_naming(tmp_path, monkeypatch, "on_ours", source)
    assert len(added_whole(context).expectations) == 1
    assert "module_name: on_ours" in config.read_text()


def test_files_with_no_configuration_to_guard_them_are_refused(tmp_path):
    defaults = FilesystemStoreBackendDefaults(root_directory=str(tmp_path))
    config = DataContextConfig(store_backend_defaults=defaults)
    context = gx.get_context(project_config=config, mode="ephemeral")
    with pytest.raises(kx.UnguardedStoreError, match="no great_expectations"):
        added_whole(context)


def test_a_full_disk_leaves_the_configuration_whole_and_the_suite_unsaved(tmp_path):
    context = gx.get_context(mode="file", project_root_dir=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(kx.UnguardedStoreError, match="could not be updated"), files_limited_to(900):
        added_whole(context)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def without_the_line(project):
    project.checkpoint([project.file("feed", GOOD)], [pair()])
    config = project.root / "gx/great_expectations.yml"
    config.write_text(config.read_text().replace(f"    {LINE}\n", ""))
    return config


def test_a_run_puts_a_lost_line_back_and_says_so_once(project):
    config = without_the_line(project)
    first, second = command("run", "gate"), command("run", "gate")
    assert (first.exit_code, second.exit_code) == (0, 0)
    assert LINE in config.read_text()
    assert "It has been added" in first.stderr
    assert not second.stderr


def test_a_run_that_cannot_put_the_line_back_says_so(project, caplog):
    config = without_the_line(project)
    context = quiet_context(mode="file", project_root_dir=project.root)
    definition = context.validation_definitions.get("gate_feed")
    with files_limited_to(900):
        assert definition.batch_definition.get_batch().validate(definition.suite).success
    assert LINE not in config.read_text()
    assert "Add it yourself" in caplog.text
