"""Until callers have moved."""

from kappa_expectations.model.summing import score_sums

__all__ = ["score_sums"]
