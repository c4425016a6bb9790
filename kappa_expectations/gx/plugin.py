"""Importing this module registers every expectation, the metric and the action with GX."""

from kappa_expectations.gx import action, expectations, feed_expectations, metric

__all__ = ["action", "expectations", "feed_expectations", "metric"]
