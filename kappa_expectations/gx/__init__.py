"""The only package that imports Great Expectations."""

# Importing GX registers the plugin, which imports these modules, so none may be half loaded.
import great_expectations  # noqa: F401
