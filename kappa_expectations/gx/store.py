"""The module that a guarded project's expectations store names.

Importing it registers the plugin, so GX either loads our expectations or fails to open the
project. Saved projects hold this module's path, which therefore must not change.
"""

from kappa_expectations.gx import plugin  # noqa: F401
from kappa_expectations.gx.guard import GuardedStore


class ExpectationsStore(GuardedStore):
    """A project with a store class of its own derives it from this one."""
