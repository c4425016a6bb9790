"""A segment, label, rater or pair of raters in a result. These are dicts, as there may be many."""

from typing import Any, TypedDict


class _Measured(TypedDict):
    kind: str
    name: str
    key: Any
    value: float | None
    confidence_interval: list[float] | None
    n_items: int


class Group(_Measured, total=False):
    """Segments have a coverage, and a candidate's segments a gap. A verdict adds the last two."""

    coverage: float | None
    panel_value: float | None
    gap: float | None
    gap_interval: list[float] | None
    status: str
    reasons: list[str]
