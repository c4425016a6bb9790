"""Great Expectations gates for agreement between raters.

Importing the package registers them with GX, at once or as soon as GX is imported. The names in
`__init__.pyi` load when first used, because GX takes seconds and only the expectations need it.
"""

from importlib import import_module

from lazy_loader import attach_stub
from wrapt import register_post_import_hook

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
register_post_import_hook(lambda _: import_module(f"{__name__}.gx.plugin"), "great_expectations")
