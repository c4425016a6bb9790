"""A function's frames and fields, as a check and its source."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.gate.check import Check
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import listed

_OF_EACH_FEED = ("column", "key_columns", "order_column")


def check_on_frames(
    frame: Any, other: Any, fields: Mapping[str, Any], *, judge: bool = False
) -> tuple[Check, MemorySource]:
    """`fields` may hold `feeds`, a mapping of names to frames, in place of `frame` and `other`."""
    if (feeds := fields.get("feeds")) is None:
        check = Check.of(fields, judge=judge)
        frames = [frame] if other is None else [frame, other]
        if isinstance(check.layout, Join) != (other is not None):
            raise ValueError("a second frame goes together with column and key_columns")
    else:
        if not isinstance(feeds, Mapping) or len(feeds) < 2:
            raise ValueError("feeds must map two or more names to their frames")
        if frame is not None or other is not None:
            raise ValueError("feeds takes the place of the frames; give one or the other")
        check = Check.of(
            _for_feeds(fields, list(feeds)), judge=judge, first_feed=str(next(iter(feeds)))
        )
        frames = list(feeds.values())
    if isinstance(check.layout, Join):
        _refuse_the_same_twice(check.layout, frames)
    first, *others = map(_table, frames)
    return check, MemorySource(first, tuple(others))


def _for_feeds(fields: Mapping[str, Any], names: Sequence[Any]) -> dict[str, Any]:
    """As an expectation has them: the first feed's own fields, and a list of the other feeds."""
    feeds: list[dict[str, Any]] = [{} for _ in names]
    for field in fields.keys() & _OF_EACH_FEED:
        given = fields[field]
        by_feed = given if isinstance(given, Mapping) else dict.fromkeys(names, given)
        needed = () if field == "order_column" else names
        if not set(needed) <= by_feed.keys() <= set(names):
            raise ValueError(f"{field} must have an entry for each of the feeds {listed(names)}")
        for name, feed in zip(names, feeds, strict=True):
            feed[field] = by_feed.get(name)
    others = [{"name": name, **feed} for name, feed in zip(names[1:], feeds[1:], strict=True)]
    return {**fields, **feeds[0], "feeds": others}


def _refuse_the_same_twice(layout: Join, frames: Sequence[Any]) -> None:
    seen: dict[object, str] = {}
    for feed, frame in zip(layout.feeds, frames, strict=True):
        if (twin := seen.setdefault((id(frame), feed.keys, feed.label), feed.name)) != feed.name:
            raise data_error(
                Reason.SAME_SOURCE,
                f"{listed([twin, feed.name])} are one column of one frame, which would always "
                "agree with itself; give each feed its own",
            )


def _table(frame: Any) -> Any:
    if isinstance(frame, pa.Table | Mapping) or hasattr(frame, "itertuples"):
        return frame
    if hasattr(frame, "__arrow_c_stream__"):
        return pa.table(frame)
    raise TypeError(f"expected a frame, a table or a dict of columns, not a {type(frame).__name__}")
