"""From the flags that say where the ratings are to the fields of an expectation for each gate."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from kappa_expectations.model.wording import listed, quoted

_FORMS = (
    "give one file with --column for each rater, one file with --item, --rater and --label, "
    "or at least two files with --key and --column. For sheets kept by hand, see --table, "
    "--raters-as-rows, --pair-by-row and --sheet"
)
_LONG = ("item_columns", "rater_column", "label_column")
_OF_THE_SECOND = {"other_column": "column", "other_key_columns": "key_columns"}
_OF_A_FEED = {"column_for": "column", "key_for": "key_columns", "order_column_for": "order_column"}
FORM_FLAGS = ("column", "key_columns", *_LONG, *_OF_THE_SECOND, *_OF_A_FEED)


def input_fields(flags: Mapping[str, Any], names: Sequence[str]) -> list[dict[str, Any]]:
    """`names` has one for each file."""
    form, columns = {name for name in FORM_FLAGS if flags[name]}, list(flags["column"])
    if len(names) == 1 and form == {"column"} and len(columns) == 2:
        return [{"column_A": columns[0], "column_B": columns[1]}]
    if len(names) == 1 and form == {"column"} and len(columns) > 2:
        return [{"column_list": columns}]
    if len(names) == 1 and form == set(_LONG):
        return [{name: flags[name] for name in _LONG}]
    if len(names) == 1 or form - {*_OF_THE_SECOND, *_OF_A_FEED} != {"column", "key_columns"}:
        raise click.UsageError(_FORMS)
    if len(set(columns)) < len(columns):
        raise click.UsageError("a --column is given twice; each is a gate of its own")
    if len(names) > 2 and form.intersection(_OF_THE_SECOND):
        raise click.UsageError("with three or more files, use --column-for and --key-for")
    own = _own_names(flags, names)
    gates = []
    for at, column in enumerate(columns):
        first, *others = [
            {
                "column": feed["column"][at] if "column" in feed else column,
                "key_columns": feed.get("key_columns", list(flags["key_columns"])),
                "order_column": feed.get("order_column", [flags["order_column"]])[0],
            }
            for feed in own
        ]
        feeds = [{key: part for key, part in feed.items() if part != first[key]} for feed in others]
        fields = {key: part for key, part in first.items() if part is not None}
        if len(names) == 2 and len(columns) == 1 and not form.intersection(_OF_A_FEED):
            gates.append(fields | {f"other_{key}": part for key, part in feeds[0].items()})
        else:
            named = [{"name": name, **feed} for name, feed in zip(names[1:], feeds, strict=True)]
            pair = {"coefficient": flags["coefficient"] or "cohen_kappa"} if len(names) == 2 else {}
            gates.append({**fields, "feeds": named, **pair})
    return gates


def _own_names(flags: Mapping[str, Any], names: Sequence[str]) -> list[dict[str, list[str]]]:
    """For each feed, the columns that it calls by names of its own."""
    own: list[dict[str, list[str]]] = [{} for _ in names]
    own[1] |= {key: list(flags[flag]) for flag, key in _OF_THE_SECOND.items() if flags[flag]}
    for flag, key in _OF_A_FEED.items():
        for name, column in flags[flag]:
            if name not in names:
                raise click.UsageError(f"{quoted(name)} is not a feed; they are {listed(names)}")
            own[names.index(name)].setdefault(key, []).append(column)
    wanted = {
        "column": (len(flags["column"]), "one label column for each --column"),
        "key_columns": (len(flags["key_columns"]), "one key column for each --key"),
        "order_column": (
            bool(flags["order_column"]),
            "at most one order column, for --order-column",
        ),
    }
    for name, feed in zip(names, own, strict=True):
        for key, columns in feed.items():
            if len(columns) != wanted[key][0]:
                raise click.UsageError(f"{quoted(name)} takes {wanted[key][1]}")
    return own
