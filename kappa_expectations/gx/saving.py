"""Save a check on files into a GX project, wholly or not at all.

GX rewrites great_expectations.yml in place. So it works on a copy of the project, the saved
checkpoint is run there, and only then are the new files moved in, with that one last.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import great_expectations as gx
import numpy as np
from great_expectations.data_context import FileDataContext
from ruamel.yaml import YAML

from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.gx.file_assets import add_batch, saved_expectation
from kappa_expectations.gx.file_gate import FileGate
from kappa_expectations.gx.project import ProjectError, find_context_folder
from kappa_expectations.gx.running import run_checkpoint
from kappa_expectations.model.atomic import replacing
from kappa_expectations.model.wording import quoted
from kappa_expectations.report.results import Report
from kappa_expectations.report.text import described

_CONFIG = FileDataContext.GX_YML
_MUST_MATCH = ("reasons", "n_items", "coverage", "left_out", "n_groups")


def save(gate: FileGate, outcome: Outcome, project: Path) -> Path:
    """Returns the context folder. Raises ProjectError, having changed nothing."""
    try:
        folder = find_context_folder(project)
    except ProjectError:
        folder = project.resolve() / "gx"
    try:
        if not re.fullmatch(r"[\w-]+", gate.name):
            raise ProjectError("--name may hold only letters, digits, _ and -")
        with tempfile.TemporaryDirectory(prefix="kappa-") as scratch:
            draft = Path(scratch, "gx")
            borrowed = _copy_settings(folder, draft)
            _add(gate, outcome, draft)
            made = sorted(path for path in draft.rglob("*") if path not in borrowed)
            _verify(gate, outcome, draft)
            _publish([path.relative_to(draft) for path in made], draft, folder)
    except Exception as error:
        why = str(error) if isinstance(error, ProjectError) else described(error)
        raise ProjectError(f"nothing was saved in {folder}: {why}") from error
    return folder


def _copy_settings(folder: Path, draft: Path) -> set[Path]:
    """What GX needs to open the project. Returns the copies that are not to go back."""
    draft.mkdir()
    if not (folder / _CONFIG).exists():
        return set()
    settings = YAML(typ="safe").load(folder / _CONFIG)
    for name, store in (settings.get("stores") or {}).items():
        place = (store.get("store_backend") or {}).get("base_directory", "$")
        if "$" in place or Path(place).is_absolute() or ".." in Path(place).parts:
            raise ProjectError(
                f"the store {quoted(name)} is not a relative path inside the project, so it cannot "
                "be changed safely; save into a new folder and copy the suite from there"
            )
    for key in ("config_variables_file_path", "plugins_directory"):
        original = (folder / (settings.get(key) or _CONFIG)).resolve()
        if original.exists() and original.is_relative_to(folder):
            copy = draft / original.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if original.is_dir() else shutil.copyfile)(original, copy)
    shutil.copyfile(folder / _CONFIG, draft / _CONFIG)
    return set(draft.rglob("*"))


def _add(gate: FileGate, outcome: Outcome, draft: Path) -> None:
    if outcome.measurement is None:
        raise ProjectError("the files could not be measured")
    context = gx.get_context(mode="file", context_root_dir=draft)
    if taken := [name for name in gate.source_names if name in context.data_sources.all()]:
        raise _taken(f"a data source named {quoted(taken[0])}")
    batch = add_batch(context, gate.name, gate.source.file, gate.source.keep.conditions)
    for name, other in zip(gate.source_names[1:], gate.source.others, strict=True):
        add_batch(context, name, other, ())
    expectation = saved_expectation(gate, outcome.measurement.check)
    suite = context.suites.add(gx.ExpectationSuite(gate.name, expectations=[expectation]))
    definition = gx.ValidationDefinition(name=gate.name, data=batch, suite=suite)
    result_format: dict[str, Any] = {"result_format": "SUMMARY"}
    if ids := [gate.source.file.spelled(name) for name in gate.id_columns]:
        result_format["unexpected_index_column_names"] = ids
    checkpoint = gx.Checkpoint(
        name=gate.name,
        validation_definitions=[context.validation_definitions.add(definition)],
        result_format=result_format,
    )
    context.checkpoints.add(checkpoint)


def _verify(gate: FileGate, outcome: Outcome, draft: Path) -> None:
    done = run_checkpoint(draft, gate.name, {}, {})
    gates = Report.of(done.results).gates
    if errors := [*done.errors, *(error for each in gates for error in each.errors)]:
        raise ProjectError(f"GX could not run the saved check: {'; '.join(errors)}")
    [saved] = gates
    if differences := list(_differences(outcome, saved.value, saved.details)):
        raise ProjectError(
            f"GX reads files with pandas, and the saved check would differ in "
            f"{', '.join(differences)} ({saved.summary}); save it from a plain CSV or Parquet file"
        )


def _differences(
    outcome: Outcome, value: float | None, details: Mapping[str, Any]
) -> Iterator[str]:
    if not _same([outcome.observed_value], [value]):
        yield "its value"
    ours, theirs = (
        [g["value"] for g in each.get("groups", ())] for each in (outcome.details, details)
    )
    if not _same(ours, theirs):
        yield "its groups"
    yield from (key for key in _MUST_MATCH if outcome.details.get(key) != details.get(key))


def _same(ours: list[float | None], theirs: list[float | None]) -> bool:
    first, second = (np.sort(np.array(values, float)) for values in (ours, theirs))
    return len(first) == len(second) and np.allclose(first, second, 1e-9, 1e-9, equal_nan=True)


def _publish(made: list[Path], draft: Path, folder: Path) -> None:
    is_new = not (folder / _CONFIG).exists()
    files = [path for path in made if (draft / path).is_file() and path != Path(_CONFIG)]
    for path in files:
        if path.suffix == ".json" and (folder / path).exists():
            raise _taken(path.as_posix())
    # An existing project keeps its own scaffolding.
    files = [path for path in files if is_new or path.suffix == ".json"]
    with ExitStack() as undo:
        for path in [*(path for path in files if not (folder / path).exists()), Path(_CONFIG)]:
            target = folder / path
            for parent in reversed(target.parents):
                if not parent.exists():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            is_added = not target.exists()
            with replacing(target) as partial:
                shutil.copyfile(draft / path, partial)
            if is_added:
                undo.callback(target.unlink)
        undo.pop_all()


def _taken(what: str) -> ProjectError:
    return ProjectError(f"the project already has {what}; choose another --name, or remove it")
