"""Find a file context, and the folder against which its relative paths make sense."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import great_expectations as gx
from great_expectations.checkpoint import Checkpoint
from great_expectations.data_context import AbstractDataContext, FileDataContext

from kappa_expectations.gx.compat.origins import PANDAS_PATH_FIELDS
from kappa_expectations.gx.compat.stores import checkpoint_names
from kappa_expectations.model.wording import listed, quoted

_CONTEXT_FOLDERS = (".", "gx", "great_expectations")
_DATABASE_FILE = re.compile(r"(?:sqlite|duckdb)[\w+]*:///(?!:memory:|file:|md:)([^?]+)")


class ProjectError(Exception):
    """The message is fit to show as it is."""


def find_context_folder(given: Path | None) -> Path:
    """`given` is a project root or a context folder. Without it, search upward."""
    start = (given or Path.cwd()).resolve()
    for folder in [start] if given else [start, *start.parents]:
        for name in _CONTEXT_FOLDERS:
            if (folder / name / FileDataContext.GX_YML).is_file():
                return folder / name
    raise ProjectError(
        f"no Great Expectations project was found in {start}{'' if given else ' or above it'}; "
        f"give --project the folder that holds {FileDataContext.GX_YML}, or its parent"
    )


def open_context(folder: Path) -> AbstractDataContext:
    context = gx.get_context(context_root_dir=folder, cloud_mode=False)
    context.variables.progress_bars = {"globally": False}  # type: ignore[assignment]
    return context


def open_checkpoint(folder: Path, name: str) -> tuple[AbstractDataContext, Checkpoint]:
    context = open_context(folder)
    names = checkpoint_names(context)
    if name not in names:
        held = listed(names, most=20) or "none"
        raise ProjectError(f"there is no checkpoint {quoted(name)} in {folder}, which has {held}")
    return context, context.checkpoints.get(name)


def working_folder(folder: Path, name: str) -> Path:
    """The project root, unless more of the checkpoint's paths exist from here or the context."""
    context, checkpoint = open_checkpoint(folder, name)
    paths = [
        path
        for definition in checkpoint.validation_definitions
        for path in local_paths(context, definition)
    ]
    candidates = (folder.parent, Path.cwd(), folder)
    return max(candidates, key=lambda base: sum((base / path).exists() for path in paths))


def local_paths(context: AbstractDataContext, definition: Any) -> Iterator[Path]:
    """The folders, files and database files that a validation reads."""
    sources = context.data_sources.all()
    others = [name for each in definition.suite.expectations for name in _other_sources(each)]
    named = [sources[name] for name in others if isinstance(name, str) and name in sources]
    for source in (definition.data_source, *named):
        if directory := getattr(source, "base_directory", None):
            yield Path(directory)
        url = str(getattr(source, "connection_string", ""))
        if database := _DATABASE_FILE.match(context.config_provider.substitute_config(url)):
            yield Path(database[1])
    for field in PANDAS_PATH_FIELDS:
        path = getattr(definition.asset, field, None)
        if isinstance(path, str | Path) and not re.search(r":/|^~|\$", str(path)):
            yield Path(path)


def _other_sources(expectation: Any) -> Iterator[object]:
    yield getattr(expectation, "other_data_source", None)
    if isinstance(feeds := getattr(expectation, "feeds", None), list):
        yield from (feed.get("data_source") for feed in feeds)
