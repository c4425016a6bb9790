"""Keep a saved gate from vanishing.

GX drops a stored expectation whose module is not imported, and reports success. So before one of
ours is written, the project is set to load its expectations store from our `store` module.
"""

import io
import logging
from pathlib import Path
from typing import Any

from great_expectations.data_context import FileDataContext
from ruamel.yaml import YAML

from kappa_expectations.gx.compat import saving
from kappa_expectations.gx.compat.names import ExpectationsStore
from kappa_expectations.gx.compat.stores import is_in_memory
from kappa_expectations.gx.unknown import stand_in_for
from kappa_expectations.model.atomic import write_atomically
from kappa_expectations.model.wording import joined

STORE_MODULE = "kappa_expectations.gx.store"
logger = logging.getLogger(__name__)


class UnguardedStoreError(RuntimeError):
    """A suite was not saved, because a later process could have dropped its gates unnoticed.

    Args:
        why: What kept the project from being guarded.

    Example:
        >>> UnguardedStoreError("the file is read-only").why
        'the file is read-only'
    """

    def __init__(self, why: str) -> None:
        self.why = why
        super().__init__(
            f"The suite was not saved: {why}. Without 'module_name: {STORE_MODULE}' on the "
            "expectations store, a process that has not imported kappa_expectations would skip "
            "the agreement gates and report success."
        )


class GuardedStore(ExpectationsStore):
    """GX's own store, except that no saved expectation is skipped for being of an unknown type."""

    def deserialize(self, value: Any) -> Any:
        suite = super().deserialize(value)  # type: ignore[no-untyped-call]
        for expectation in suite.get("expectations") or ():
            stand_in_for(expectation["type"])
        return suite


class WatchedStore(GuardedStore):
    """An in-memory store whose suites `convert_to_file_context` may copy as plain dicts."""

    def get(self, key: Any) -> Any:
        if (target := saving.store_written_by(saving.CONVERTING)) is not None:
            guard(target)
        return super().get(key)


def guard_store_being_written() -> None:
    if renamed := saving.renamed():
        raise UnguardedStoreError(
            f"this version of GX has no {joined(renamed)}, by which saving is noticed; "
            "upgrade kappa-expectations"
        )
    if (store := saving.store_written_by(saving.SAVING)) is not None:
        guard(store)


def restore_guard(context: Any) -> None:
    """For a project that runs a saved gate, and has lost the line or was never given it."""
    store = context.expectations_store
    if isinstance(store, GuardedStore) or not isinstance(context, FileDataContext):
        return
    path = Path(context.root_directory, context.GX_YML)
    if STORE_MODULE in path.read_text(encoding="utf-8"):
        return
    try:
        guard(store)
        outcome = "It has been added: commit it"
    except UnguardedStoreError as error:
        outcome = f"Add it yourself, as {error.why}"
    logger.warning(
        "%s lacked 'module_name: %s' on its expectations store, without which GX can skip the "
        "agreement gates and report success. %s.",
        *(path, STORE_MODULE, outcome),
    )


def guard(store: ExpectationsStore) -> None:
    if isinstance(store, GuardedStore):
        return
    context = saving.context_owning(store)
    if is_in_memory(store):
        if context is not None:
            saving.recast(context, store, WatchedStore)
        return
    if type(store) is not ExpectationsStore:
        raise UnguardedStoreError(
            f"the project has its own store class, {type(store).__qualname__}; derive it from "
            f"{STORE_MODULE}.ExpectationsStore"
        )
    if not isinstance(context, FileDataContext):
        raise UnguardedStoreError("no great_expectations.yml is known for its store")
    _set_module(Path(context.root_directory, context.GX_YML), store.store_name)
    if context.config.stores[store.store_name].get("module_name") != STORE_MODULE:
        # Any context on this project rewrites the file from memory when a data source changes.
        for each in saving.open_contexts(Path(context.root_directory)):
            each.config.stores.get(store.store_name, {})["module_name"] = STORE_MODULE


def _set_module(path: Path, store_name: str) -> None:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        project = yaml.load(path)
        settings = (project.get("stores") or {}).get(store_name)
        if settings is None:
            raise UnguardedStoreError(f"{path} does not define the store {store_name!r}")
        module = settings.get("module_name", "great_expectations")
        if module == STORE_MODULE:
            return
        if module.partition(".")[0] != "great_expectations":
            raise UnguardedStoreError(
                f"the store already names the module {module!r}; have it take ExpectationsStore "
                f"from {STORE_MODULE}"
            )
        settings["module_name"] = STORE_MODULE
        text = io.StringIO()
        yaml.dump(project, text)
        write_atomically(path, text.getvalue())
    except OSError as error:
        raise UnguardedStoreError(f"{path} could not be updated ({error.strerror})") from error
