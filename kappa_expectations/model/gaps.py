"""What programs and people write where they have no value."""

import re
from collections.abc import Collection
from typing import TypeVar

from kappa_expectations.model.values import Label, Meaning

_SPREADSHEET_ERRORS = (
    # English, then German, French, Spanish, Italian, Portuguese and Dutch.
    "div/0|ref|value|name|num|null|spill|calc|field|blocked|connect|busy|unknown|error|python",
    "wert|bezug|zahl|überlauf|valeur|nom|nombre|nul|valor|nulo|valore|rif|nome|núm",
    "deel/0|waarde|verw|naam|getal|leeg",
)
_is_null_word = re.compile(
    r"-?nan|null|\\n|<na>|<null>|\(null\)|\[null\]|-?1\.#(ind|qnan)|#{5,}|err:\d{3}|#getting_data"
    rf"|#(n/a( .*)?|na|nv|n/d|n/b)|#[¡¿]?({'|'.join(_SPREADSHEET_ERRORS)})[!?]"
).fullmatch
_is_code = re.compile(
    r"-9+|-?9+[789](\.9+)?|-77|-88|-?(7{3,}|8{3,})|-999\.25"
    # The ends of the integer types.
    r"|-32768|32767|65535|-2147483648|2147483647|4294967295|-?9223372036854775808"
).fullmatch

Number = TypeVar("Number", bound=Meaning | float)


def is_null_word(label: Label, means: Meaning) -> bool:
    """NaT counts only as pandas spells it, since NAT may be a label.

    >>> is_null_word("#DIV/0!", "#div/0!"), is_null_word("#WIN!", "#win!")
    (True, False)
    """
    return isinstance(means, str) and (label == "NaT" or bool(_is_null_word(means)))


def looks_like_a_code(number: Meaning | float) -> bool:
    """
    >>> looks_like_a_code(-999.0), looks_like_a_code(98), looks_like_a_code(9)
    (True, True, False)
    """
    # Seven digits hide what a 32-bit float adds to -99.9, and whole numbers keep all theirs.
    value = float(number)
    return bool(_is_code(f"{value:.0f}" if value.is_integer() else f"{value:.7g}"))


def stray_codes(numbers: Collection[Number]) -> list[Number]:
    """Those that look like a code for a gap, and lie farther from the rest than the rest span.

    The span reaches from 0 if the code is on the same side of it, since 99 is no stray beside 90.

    >>> stray_codes([1, 2, 3, 98, 99]), stray_codes(range(100)), stray_codes([90, 91, 98, 99])
    ([98, 99], [], [])
    """
    ordered = sorted(numbers, key=float)
    rest = [float(number) for number in ordered if not looks_like_a_code(number)]
    if not rest:
        return ordered
    low, high = rest[0], rest[-1]
    least, most = 2 * low - max(high, 0), 2 * high - min(low, 0)
    return [each for each in ordered if not least <= float(each) <= most]
