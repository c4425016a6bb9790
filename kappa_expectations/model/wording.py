"""How values and counts are written in messages."""

import math
from collections.abc import Sequence

_LONGEST_VALUE = 60

LEFT_OUT = {
    "missing_label": "without enough labels",
    "only_in_batch": "only in the batch",
    "only_in_other": "only in the other feed",
    "only_in_one_feed": "in only one feed",
    "null_key": "with no key",
    "no_item_id": "with no item id",
    "no_rater_id": "rated by someone with no id",
    "duplicates": "with repeats",
}


def quoted(value: object) -> str:
    """A value as Python writes it, which also spells out control characters."""
    text = repr(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"


def joined(parts: Sequence[str], *, most: int = 5, total: int | None = None) -> str:
    """
    >>> joined(["a", "b", "c"]), joined(["a", "b", "c"], most=1)
    ('a, b and c', 'a and 2 more')
    """
    shown = list(parts[:most])
    hidden = (len(parts) if total is None else total) - len(shown)
    if hidden > 0:
        shown.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def listed(values: Sequence[object], *, most: int = 5) -> str:
    return joined([quoted(value) for value in values[:most]], most=most, total=len(values))


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """
    Never rounds a part up to the whole.

    >>> percent(0.82), percent(0.965), percent(0.99999)
    ('82%', '96.5%', '99.9%')
    """
    tenths = math.floor(share * 1000) if 0.999 < share < 1 else round(share * 1000)
    return f"{tenths / 10:g}%"


def figure(value: float, beside: float | Sequence[float] | None = None) -> str:
    """
    Three decimals, or as many as it takes to tell the value from 1 and from thresholds beside it.

    >>> figure(0.47058), figure(0.59996, beside=0.6), figure(0.99996)
    ('0.471', '0.59996', '0.99996')
    """
    marks = [1, *(beside if isinstance(beside, Sequence) else [] if beside is None else [beside])]
    for decimals in range(3, 17):
        shown = round(value, decimals)
        if all((shown > at, shown < at) == (value > at, value < at) for at in marks):
            return f"{shown + 0.0:.{decimals}f}"
    return repr(value)


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
