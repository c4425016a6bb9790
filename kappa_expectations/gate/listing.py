"""Add the disputed items to an outcome, as GX's `result_format` asks."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

from kappa_expectations.gate.disputes import count_disputes, find_disputes
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source

MOST_LISTED = 1000


@dataclass(frozen=True)
class Listing:
    level: str
    id_columns: Sequence[str] = ()
    partial_count: int = 20
    ids_only: bool = False

    @classmethod
    def of(cls, result_format: Mapping[str, Any]) -> "Listing":
        level = result_format["result_format"]
        return cls(
            getattr(level, "value", level),
            result_format.get("unexpected_index_column_names") or (),
            min(result_format.get("partial_unexpected_count", cls.partial_count), MOST_LISTED),
            bool(result_format.get("exclude_unexpected_values")),
        )


def with_disputes(
    outcome: Outcome, listing: Listing, open_source: Callable[[], AbstractContextManager[Source]]
) -> Outcome:
    """Listing items takes a second scan, so it is done only when asked for or to explain."""
    measurement = outcome.measurement
    if measurement is None or not measurement.is_measured or listing.level == "BOOLEAN_ONLY":
        return outcome
    total = count_disputes(measurement)
    outcome = outcome.noting(n_disputed=total)
    has_keys = not isinstance(measurement.check.layout, Wide)
    summarised = bool(listing.id_columns) or (has_keys and not outcome.success)
    if listing.level != "COMPLETE" and not (listing.level == "SUMMARY" and summarised):
        return outcome
    most = MOST_LISTED if listing.level == "COMPLETE" else listing.partial_count
    try:
        with open_source() as source:
            disputes = find_disputes(measurement, source, listing.id_columns, max(most, 1))
    except DataError as error:
        # The verdict does not depend on the list, so it stands.
        return outcome.noting(disputes_not_listed=str(error))
    records = disputes.records(with_labels=not listing.ids_only)
    listed = {
        "unexpected_index_column_names": disputes.ids.column_names,
        "partial_unexpected_index_list": records[: listing.partial_count],
    }
    if listing.level == "COMPLETE":
        listed["unexpected_index_list"] = records
    return replace(outcome, disputes=listed)
