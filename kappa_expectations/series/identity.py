"""Which series a run belongs to, and the date of its batch.

A series is named by all that selects and measures its data, less the dates that move with it.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from typing import Any

from kappa_expectations.series.dates import Period, moved, periods_in, rewritten

# One run cannot show which of its dates move. Those further back than this are taken as fixed.
_REACH = {"day": timedelta(days=35), "month": timedelta(days=35), "year": timedelta(days=366)}
_LENGTH = {"day": 1, "month": 31, "year": 366}
# A condition that is all a batch's date may span a quarter, and its batches be that far apart.
LONGEST_WINDOW = timedelta(days=100)


@dataclass(frozen=True)
class Stream:
    """Where a batch came from.

    `label` begins the series' name. `names` are those of its source, asset and files, and
    `parameters` say which part it is. `hints` may hold its date, and `date` gives it outright:
    neither tells one stream from another.
    """

    label: str
    names: Mapping[str, Any]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    hints: Any = None
    date: datetime | None = None


@dataclass(frozen=True)
class Terms:
    """A gate's options: those that pick rows or feeds, those that measure, and the others."""

    selection: Mapping[str, Any]
    method: Mapping[str, Any]
    rule: Mapping[str, Any]
    series: str | None = None


@dataclass(frozen=True)
class Identity:
    """A date that is `inferred` from a "name" or a "condition" may be one that never changes.

    `rule` tells apart gates that judge the same measurement differently.
    """

    series: str
    date: str | None = None
    inferred: str | None = None
    rule: str = ""


def identify(stream: Stream, terms: Terms, time: datetime) -> Identity:
    """
    >>> def day(number):
    ...     stream = Stream("labels", {"file": f"labels_2027-01-0{number}.csv"})
    ...     return identify(stream, Terms({}, {}, {}), datetime(2027, 2, 1, tzinfo=timezone.utc))
    >>> day(4).series == day(5).series, day(5).date
    (True, '2027-01-05')
    """
    stated = max(periods_in(stream.date or stream.parameters), default=None)
    period = stated or _inferred([stream.names, terms.selection], time)
    period = period or _inferred(stream.hints, time)
    described = [stream.names, stream.parameters, terms.selection, terms.method]
    if period:
        reach = _REACH[period.unit] if stated else LONGEST_WINDOW
        described = rewritten(
            described, lambda each: f"<{each.unit}>" if _moves(each, period, reach) else None
        )
    label = slug(re.sub(r"(?<![^\W_])\d+", " ", rewritten(stream.label, lambda _: " ")))
    name = terms.series or f"{label}-{digest(described)}"
    if period is None:
        return Identity(name, rule=digest(terms.rule))
    inferred = "name" if period in periods_in([stream.names, stream.hints]) else "condition"
    return Identity(name, str(period), None if stated else inferred, digest(terms.rule))


def selection_on(selection: Any, own: Any, other: Any) -> Any:
    """What a selection for the batch with the parameters or name `own` would be for another."""
    before, after = max(periods_in(own)), max(periods_in(other))
    reach = _REACH[before.unit]
    return rewritten(
        selection, lambda each: moved(each, before, after) if _moves(each, before, reach) else None
    )


def slug(text: str) -> str:
    """Safe as a folder's name, also where case is ignored."""
    words = dict.fromkeys(re.findall(r"[a-z0-9]+", text.lower()))
    return "-".join(words)[:48].rstrip("-") or "series"


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:10]


def _moves(other: Period, own: Period, reach: timedelta) -> bool:
    """A month or a year beside a shorter batch is as near as its last day."""
    longer = max(_LENGTH[other.unit] - _LENGTH[own.unit], 0)
    return other.start + timedelta(days=longer) >= own.start - reach


def _inferred(described: Any, time: datetime) -> Period | None:
    """The latest date, other than one such as 2099 that stands for never."""
    horizon = time.astimezone(timezone.utc).replace(tzinfo=None) + _REACH["year"]
    found = periods_in(_last_included(described))
    return max((each for each in found if each.start < horizon), default=None)


def _last_included(part: Any) -> Any:
    """The rows before 1 February end on 31 January."""
    if isinstance(part, list):
        return [_last_included(each) for each in part]
    if not isinstance(part, Mapping):
        return part
    if part.get("operator") == "<":
        return rewritten(part, lambda each: each.start - timedelta(days="T" not in str(each)))
    return {name: _last_included(each) for name, each in part.items()}
