"""The engine for files, which counts them a part at a time."""

from kappa_expectations.engines.files.source import FileSource

__all__ = ["FileSource"]
