"""How a candidate compares with the panel that it would stand in for."""

from collections.abc import Sequence
from dataclasses import dataclass

from kappa_expectations.model.values import Label


@dataclass(frozen=True)
class PanelMember:
    """One rater's mean kappa with the candidate and with the rest, on the same items."""

    rater: str
    with_candidate: float | None
    with_panel: float | None
    n_items: int


@dataclass(frozen=True)
class Departure:
    """`share` is of the items to which the whole panel gave `panel_label`."""

    panel_label: Label
    candidate_label: Label
    items: int
    share: float


@dataclass(frozen=True)
class Candidate:
    """`gap` is `value` less `panel_value`. The panel is united on an item if all of it agrees."""

    name: str
    value: float | None
    confidence_interval: list[float] | None
    panel_value: float | None
    gap: float | None
    gap_interval: list[float] | None
    gap_standard_error: float | None
    max_gap: float | None
    panel: Sequence[PanelMember]
    n_panel: int
    united_items: int
    departed_items: int
    departures: Sequence[Departure]
