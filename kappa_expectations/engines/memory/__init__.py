"""The engine for data in memory: pandas frames, Arrow tables and plain sequences."""

from kappa_expectations.engines.memory.source import MemorySource

__all__ = ["MemorySource"]
