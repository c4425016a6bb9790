"""Notice that GX is about to write a suite, for which it has no hook."""

import gc
import inspect
from pathlib import Path
from typing import Any

from great_expectations.data_context import FileDataContext
from great_expectations.data_context.data_context.context_factory import project_manager
from great_expectations.data_context.migrator.file_migrator import FileMigrator
from great_expectations.data_context.store import ExpectationsStore

# Each is a class of GX's, its method, and the argument that holds the store being written.
SAVING = (ExpectationsStore, "serialize", "self")
CONVERTING = (FileMigrator, "_migrate_store", "target_store")
_LOADING = (ExpectationsStore, "deserialize", "value")


def renamed() -> list[str]:
    """What the guard relies on and this version of GX lacks."""
    return [
        f"{owner.__name__}.{method}({argument})"
        for owner, method, argument in (SAVING, CONVERTING, _LOADING)
        if not hasattr(owner, method)
        or argument not in inspect.unwrap(getattr(owner, method)).__code__.co_varnames
    ]


def store_written_by(caller: tuple[type, str, str]) -> ExpectationsStore | None:
    """A new suite does not know its store, so look up the stack."""
    _, method, argument = caller
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_name == method:
            store = frame.f_locals.get(argument)
            if isinstance(store, ExpectationsStore):
                return store
    return None


def context_owning(store: ExpectationsStore) -> Any:
    """In older GX a store does not know its context, which then must be the current one."""
    context = getattr(store, "data_context", None) or project_manager._project
    return context if context.stores.get(store.store_name) is store else None


def open_contexts(root: Path) -> list[Any]:
    """GX keeps no list of them. This search runs once in a project's life."""
    contexts = (each for each in gc.get_objects() if issubclass(type(each), FileDataContext))
    opened = (each for each in contexts if hasattr(each, "_variables"))
    return [each for each in opened if Path(each.root_directory).resolve() == root.resolve()]


def recast(context: Any, store: ExpectationsStore, kind: type[ExpectationsStore]) -> None:
    """Give the context a store of another class, over the same suites."""
    twin = object.__new__(kind)
    vars(twin).update(vars(store))
    context.stores[store.store_name] = twin
