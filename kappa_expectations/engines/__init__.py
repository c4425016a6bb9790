"""Engines. Each reduces data to a small state, and none computes a statistic."""
