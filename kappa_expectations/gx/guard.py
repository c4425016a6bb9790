"""Keep a saved gate from vanishing.

GX drops a stored expectation whose module is not imported, and reports success. So before one of
ours is written, the project is set to load its expectations store from our `store` module.
"""

import gc
import inspect
import io
from pathlib import Path
from typing import Any

from great_expectations.data_context import FileDataContext
from great_expectations.data_context.data_context.context_factory import project_manager
from great_expectations.data_context.store import ExpectationsStore, InMemoryStoreBackend
from ruamel.yaml import YAML

from kappa_expectations.model.atomic import write_atomically

STORE_MODULE = "kappa_expectations.gx.store"


class UnguardedStoreError(RuntimeError):
    """A suite was not saved, because a later process could have dropped its gates unnoticed."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"The suite was not saved: {why}. Without 'module_name: {STORE_MODULE}' on the "
            "expectations store, a process that has not imported kappa_expectations would skip "
            "the agreement gates and report success."
        )


class GuardedStore(ExpectationsStore):
    """GX's own store. A project with a store class of its own derives it from this one."""


class WatchedStore(GuardedStore):
    """An in-memory store whose suites `convert_to_file_context` may copy as plain dicts."""

    def get(self, key: Any) -> Any:
        if (target := _store_in_caller("_migrate_store", "target_store")) is not None:
            guard(target)
        return super().get(key)


def guard_store_being_written() -> None:
    if (store := _store_in_caller("serialize", "self")) is not None:
        guard(store)


def _store_in_caller(function: str, variable: str) -> ExpectationsStore | None:
    """GX has no hook for saving, and a new suite does not know its store, so look up the stack."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_name == function:
            store = frame.f_locals.get(variable)
            if isinstance(store, ExpectationsStore):
                return store
    return None


def guard(store: ExpectationsStore) -> None:
    if isinstance(store, GuardedStore):
        return
    context = _context_of(store)
    if isinstance(store.store_backend, InMemoryStoreBackend):
        if context is not None:
            _watch(context, store)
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
        for each in _open_contexts(Path(context.root_directory)):
            each.config.stores.get(store.store_name, {})["module_name"] = STORE_MODULE


def _open_contexts(root: Path) -> list[Any]:
    """GX keeps no list of them. This search runs once in a project's life."""
    contexts = (each for each in gc.get_objects() if issubclass(type(each), FileDataContext))
    opened = (each for each in contexts if hasattr(each, "_variables"))
    return [each for each in opened if Path(each.root_directory).resolve() == root.resolve()]


def _context_of(store: ExpectationsStore) -> Any:
    """In older GX a store does not know its context, which then must be the current one."""
    context = getattr(store, "data_context", None) or project_manager._project
    return context if context.stores.get(store.store_name) is store else None


def _watch(context: Any, store: ExpectationsStore) -> None:
    watched = object.__new__(WatchedStore)
    vars(watched).update(vars(store))
    context.stores[store.store_name] = watched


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
