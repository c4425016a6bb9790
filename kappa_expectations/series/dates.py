"""Find, hide and move the dates in file names, batch parameters and row conditions."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

PARTS = ("year", "month", "day", "hour", "minute", "second")
_WRITTEN = re.compile(
    r"""(?<!\d) (?P<year>(?:19|20)\d\d) (?:[-_/.]|/month=|(?=\d{4})) (?P<month>\d\d)
    (?: (?:[-_/.]|/day=)? (?P<day>\d\d)
        # After _ or - there may be an id or another date, so a time needs its seconds,
        # or the hash that Label Studio puts after the minutes of an export.
        (?: (?: [T\ ]? | [_-] (?= (?:[01]\d|2[0-3]) (?P<by>[:-]?) [0-5]\d (?P=by)
                                  (?: (?<=-) (?P<hash>[\da-f]{8}) \b | [0-5]\d ) ) )
            (?P<hour>\d\d) [:-]? (?P<minute>\d\d)
            (?: -(?P=hash) | [:-]? (?P<second>\d\d) (?:\.\d+)? )?
            (?: Z | [+-]\d\d:\d\d )? )?
    )? (?!\d)""",
    re.VERBOSE,
)


class Period(NamedTuple):
    """A year, month, day or time, as it was written. `unit` is the finest of the first three."""

    start: datetime
    unit: str

    @classmethod
    def of(cls, parts: Mapping[str, Any]) -> "Period | None":
        try:
            given = {name: int(parts[name]) for name in PARTS if parts.get(name) is not None}
            start = datetime(**{"month": 1, "day": 1, **given})  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            return None
        return cls(start, next(name for name in ("day", "month", "year") if name in given))

    def __str__(self) -> str:
        """ISO text, which sorts as the periods do."""
        return self.start.isoformat().removesuffix("T00:00:00")


# From a period to what takes its place: text that hides it, another start, or None to keep it.
Change = Callable[[Period], str | datetime | None]


def periods_in(value: Any) -> list[Period]:
    """
    >>> [str(each) for each in periods_in(["eu_20270131.csv", {"year": 2027, "month": "02"}, 2027])]
    ['2027-01-31', '2027-02-01']
    """
    found: list[Period] = []
    rewritten(value, found.append)
    return found


def rewritten(value: Any, change: Change) -> Any:
    """A copy in which each date is changed, and keeps its type and spelling.

    >>> rewritten({"path": "2027/01/31.csv", "id": 20270131}, lambda at: at.start + timedelta(1))
    {'path': '2027/02/01.csv', 'id': 20270201}
    """
    if isinstance(value, Mapping):
        return _in_mapping(value, change)
    if isinstance(value, list | tuple):
        return [rewritten(each, change) for each in value]
    if isinstance(value, str):
        return _WRITTEN.sub(lambda match: _in_text(match, change), value)
    if isinstance(value, date):
        period = Period.of({name: getattr(value, name, None) for name in PARTS})
        new = period and change(period)
        if isinstance(new, datetime):
            return value.replace(new.year, new.month, new.day)
        return new or value
    if type(value) is int and len(str(value)) == len("20270131"):
        text = rewritten(str(value), change)
        return int(text) if text.isdecimal() else text
    return value


def as_pattern(text: str) -> str:
    """A glob for the same text on any date.

    >>> as_pattern("v2/2027-01.csv")
    'v2/[0-9][0-9][0-9][0-9]-[0-9][0-9].csv'
    """
    return _WRITTEN.sub(lambda match: re.sub(r"\d", "[0-9]", match[0]), text)


def undated(name: str) -> str:
    """
    >>> undated("north_2027-01-31_v2"), undated("20270131-south")
    ('north_v2', 'south')
    """
    return re.sub(r"[-_. ]?\0", "", rewritten(name, lambda _: "\0")).strip("-_. ")


def moved(period: Period, before: Period, after: Period) -> datetime:
    """As far from `period` as `after` is from `before`, in the coarser of their units."""
    start, units = period.start, {period.unit, before.unit}
    if units == {"day"}:
        return start + (after.start - before.start)
    months = 12 * (after.start.year - before.start.year)
    months += 0 if "year" in units else after.start.month - before.start.month
    year, month = divmod(12 * start.year + start.month - 1 + months, 12)
    last = date(year + (month == 11), (month + 1) % 12 + 1, 1) - timedelta(days=1)
    return start.replace(year, month + 1, min(start.day, last.day))


def _in_mapping(value: Mapping[str, Any], change: Change) -> dict[str, Any]:
    period = Period.of(value) if "year" in value else None
    parts = {name: value[name] for name in PARTS if period and value.get(name) is not None}
    rest = {name: rewritten(each, change) for name, each in value.items() if name not in parts}
    new = period and change(period)
    if isinstance(new, datetime):
        return rest | {name: _as(old, getattr(new, name)) for name, old in parts.items()}
    return rest | (dict.fromkeys(parts, new) if new else parts)


def _in_text(match: re.Match[str], change: Change) -> str:
    period = Period.of(match.groupdict())
    new = period and change(period)
    if not isinstance(new, datetime):
        return new or match[0]
    text = match[0]
    for name in filter(match.group, PARTS):
        start, end = (at - match.start() for at in match.span(name))
        text = f"{text[:start]}{_as(match[name], getattr(new, name))}{text[end:]}"
    return text


def _as(old: object, new: int) -> object:
    return str(new).zfill(len(old)) if isinstance(old, str) else new
