"""The kinds of value that options and inputs take."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from kappa_expectations.gate import parsing
from kappa_expectations.model.wording import listed, quoted


class Form(Enum):
    """How a value is written where there is only text, as on a command line."""

    WORD = auto()
    NUMBER = auto()
    WHOLE_NUMBER = auto()
    SWITCH = auto()
    REPEATED = auto()
    COMMA_LIST = auto()
    RENAMES = auto()
    JSON_OR_WORD = auto()


@dataclass(frozen=True)
class Constraint:
    parser: parsing.Parser
    form: Form = Form.WORD
    placeholder: str | None = None
    choices: Collection[str] = ()
    may_be_secret: bool = False

    def parse(self, name: str, value: object) -> Any:
        """The value in plain JSON types. Raises a ValueError that names the option."""
        try:
            return self.parser(value)
        except ValueError as error:
            given = "" if self.may_be_secret else f", not {quoted(value)}"
            raise ValueError(f"{name} must be {error}{given}") from None


def one_of(*choices: str) -> Constraint:
    return Constraint(parsing.choice(choices), choices=choices)


def any_of(*choices: str) -> Constraint:
    """One choice stays a word, as saved suites have it."""
    several = parsing.distinct_list(parsing.choice(choices), f"any of {listed(choices)}")
    return Constraint(
        lambda value: several(value)[0] if isinstance(value, str) else several(value),
        Form.REPEATED,
        choices=choices,
    )


def _number(wanted: str, allowed: Any) -> Constraint:
    return Constraint(parsing.number(wanted, allowed), Form.NUMBER)


def _names(wanted: str, fewest: int = 1) -> Constraint:
    return Constraint(parsing.distinct_list(parsing.name, wanted, fewest), Form.REPEATED, "NAME")


def _feeds(value: object) -> list[dict[str, Any]]:
    wanted = f"a list of mappings, each with an asset or a name and any of {', '.join(_FEED)}"
    feeds = parsing.as_list(value, wanted)
    for feed in feeds or [None]:
        is_feed = isinstance(feed, Mapping) and feed.keys() <= _FEED.keys()
        if not is_feed or not (feed.get("asset") or feed.get("name")):
            raise ValueError(wanted)
    return [
        {key: _FEED[key].parser(part) for key, part in feed.items() if part is not None}
        for feed in feeds
    ]


def _batch_parameters(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping) or "dataframe" in value:
        raise ValueError("free of frames, which would be stored in every result")
    return dict(value)


NAME = Constraint(parsing.name, placeholder="NAME")
TEXT = Constraint(parsing.text, placeholder="TEXT")
PLACE = Constraint(parsing.place, placeholder="FOLDER_OR_URL", may_be_secret=True)
DAY = Constraint(parsing.day, placeholder="DATE")
MOMENT = Constraint(parsing.moment, placeholder="TIME")
SWITCH = Constraint(parsing.boolean, Form.SWITCH)
COUNT = Constraint(parsing.count, Form.WHOLE_NUMBER)
COLUMNS = _names("a list of distinct column names")
PANEL = _names("a list of two or more distinct column names", fewest=2)
RATERS = Constraint(_names("a list of distinct raters").parser, Form.COMMA_LIST, "A,B,...")
THRESHOLD = _number("a number up to 1, the most that agreement can be", lambda n: n <= 1)
SHARE = _number("a share from 0 to 1", lambda n: 0 <= n <= 1)
DIFFERENCE = _number("a number from 0 to 1", lambda n: 0 <= n <= 1)
CONFIDENCE = _number("a share between 0 and 1, such as 0.95", lambda n: 0 < n < 1)
LABELS = Constraint(parsing.labels, Form.COMMA_LIST, "A,B,...")
GAPS = Constraint(parsing.missing_values, Form.COMMA_LIST, "A,B,...")
RENAMES = Constraint(parsing.label_map, Form.RENAMES, "OLD=NEW")
WEIGHTS = Constraint(parsing.weights, Form.JSON_OR_WORD, "KIND")
BASELINE = Constraint(parsing.baseline, Form.JSON_OR_WORD, "VALUE")
FEEDS = Constraint(_feeds)
_FEED = {
    **dict.fromkeys(("asset", "name", "data_source", "batch_definition"), NAME),
    "batch_parameters": Constraint(_batch_parameters),
    "column": NAME,
    "key_columns": COLUMNS,
    "order_column": NAME,
}
