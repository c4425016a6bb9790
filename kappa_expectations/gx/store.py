"""The module that a guarded project's expectations store names.

Importing it registers the plugin, so GX either loads our expectations or fails to open the
project. Saved projects hold this module's path, which therefore must not change.
"""

from kappa_expectations.gx import plugin
from kappa_expectations.gx.guard import GuardedStore as ExpectationsStore

__all__ = ["ExpectationsStore", "plugin"]
