"""Each layout's count as a query, written once for every engine that holds its own data."""

from kappa_expectations.engines.query.source import QuerySource

__all__ = ["QuerySource"]
