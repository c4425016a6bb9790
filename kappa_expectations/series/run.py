"""One run of one gate, and the record that is kept of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from functools import cached_property
from typing import Any

from kappa_expectations.model.result.drift import WHOLE, Figures, Reference
from kappa_expectations.series.dates import rewritten
from kappa_expectations.series.identity import Identity

RECORD_VERSION = 1
_KEPT_DETAILS = (
    *("summary", "reasons", "problems", "title", "n_items", "standard_error"),
    *("confidence_interval", "confidence_level", "baseline", "drift"),
)
_LEFT_OUT_OPTIONS = ("labels", "label_map", "missing_values", "weights", "history", "batch_id")


class StoreError(Exception):
    """A series cannot be read or added to. The message is a clause that is fit to show."""


@dataclass(frozen=True)
class Run:
    """`result` is GX's result of one expectation, as JSON, and `batch` names the batch for people.

    `figures` and `references` have an entry for the whole batch and for each group with a value.
    `origin` names the suite and the asset of a run from a project.
    """

    identity: Identity
    time: datetime
    batch: str
    result: Mapping[str, Any]
    figures: Mapping[str, Figures]
    references: Mapping[str, Reference]
    origin: str = ""

    @classmethod
    def of(cls, identity: Identity, time: datetime, batch: str, result: Mapping[str, Any]) -> "Run":
        measured = result.get("result") or {}
        details = measured.get("details") or {}
        drift = details.get("drift") or {}
        figures = {key: Figures(*map(float, each)) for key, each in drift.get("groups", {}).items()}
        # A gate with no baseline records only what it reports.
        groups = details.get("groups", ())
        reported = {group_key(each["kind"], each["key"]): each for each in groups}
        reported[WHOLE] = {**details, "value": measured.get("observed_value")}
        for key, each in reported.items():
            if key not in figures and each["value"] is not None and each["confidence_interval"]:
                figures[key] = Figures.of(
                    each["value"],
                    each["confidence_interval"],
                    each["n_items"],
                    each.get("standard_error"),
                    details["confidence_level"],
                )
        references = {key: Reference(**each) for key, each in drift.get("references", {}).items()}
        return cls(identity, time.astimezone(timezone.utc), batch, result, figures, references)

    @classmethod
    def parse(cls, record: bytes) -> "Run":
        """Raises ValueError for a record that is torn."""
        try:
            fields = json.loads(record)
            if fields["version"] > RECORD_VERSION:
                raise StoreError("it has runs of a later version of kappa_expectations; upgrade")
            identity = Identity(*(fields[name] for name in ("series", "date", "inferred", "rule")))
            time = datetime.fromisoformat(fields["time"])
            return cls.of(identity, time, fields["batch"], fields["result"])
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"this is no record: {error!r}") from None

    def record(self) -> str:
        """It holds no rating and no item."""
        config = self.result["expectation_config"]
        kwargs = {k: v for k, v in self.kwargs.items() if k not in _LEFT_OUT_OPTIONS}
        details = {name: self.details[name] for name in _KEPT_DETAILS if name in self.details}
        result = {
            "success": self.success,
            "expectation_config": {**config, "kwargs": kwargs},
            "result": {"observed_value": self.value, "details": details},
        }
        when = {"time": self.time.isoformat(), "batch": self.batch}
        fields = {"version": RECORD_VERSION, **vars(self.identity), **when, "result": result}
        return json.dumps(fields, separators=(",", ":"), allow_nan=False, default=str)

    def undated(self) -> "Run":
        return replace(self, identity=replace(self.identity, date=None))

    @cached_property
    def position(self) -> str:
        return position(self.identity, self.time)

    @property
    def order(self) -> tuple[str, datetime, bool]:
        """Of two gates that judged a batch at once, the one that failed has the last word."""
        return self.position, self.time, not self.success

    @property
    def success(self) -> bool:
        return bool(self.result.get("success"))

    @property
    def reasons(self) -> list[str]:
        return list(self.details.get("reasons", ()))

    @property
    def kwargs(self) -> Mapping[str, Any]:
        return self.result["expectation_config"]["kwargs"]  # type: ignore[no-any-return]

    @property
    def value(self) -> float | None:
        return (self.result.get("result") or {}).get("observed_value")

    @property
    def details(self) -> Mapping[str, Any]:
        return (self.result.get("result") or {}).get("details") or {}


def position(identity: Identity, time: datetime) -> str:
    """Where a run stands in its series, as text that sorts: its batch's date, or else its time."""
    return identity.date or f"{time.astimezone(timezone.utc):%Y-%m-%dT%H:%M:%S.%f}"


def group_key(kind: str, key: Any) -> str:
    """Feeds that are named after their files are the same raters from one day to the next."""
    if kind in ("rater", "rater_pair"):
        key = sorted(rewritten([key] if kind == "rater" else key, lambda _: "<date>"), key=str)
    return f"{kind} {json.dumps(key, sort_keys=True, ensure_ascii=False, default=str)}"
