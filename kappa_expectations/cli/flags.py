"""The flags of `check`, and the expectation's fields that they stand for."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from kappa_expectations.cli.stale import OUTPUT
from kappa_expectations.gate.constraints import Form
from kappa_expectations.gate.declaring import Option
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.model.wording import quoted
from kappa_expectations.report.results import SEVERITIES

_Command = TypeVar("_Command", bound=Callable[..., Any])
_FORMS = (
    "give one file with --column for each rater, one file with --item, --rater and --label, "
    "or two files with --key and one --column"
)
_FORM_FLAGS = (
    *("column", "item_columns", "rater_column", "label_column"),
    *("key_columns", "other_column", "other_key_columns"),
)


def _flag(names: str, text: str, takes: Any = None, **settings: Any) -> Any:
    """`takes` is a list of choices, a type, a name for the value, or None for a switch."""
    if takes is None:
        settings["is_flag"] = True
    elif isinstance(takes, str):
        settings["metavar"] = takes
    else:
        settings["type"] = click.Choice(takes) if isinstance(takes, list) else takes
    return click.option(*names.split(), help=text, **settings)


def _comma_lists(_: click.Context, __: click.Parameter, given: Sequence[str]) -> list[str]:
    return [cell for text in given for row in csv.reader([text]) for cell in row]


def _renames(_: click.Context, __: click.Parameter, given: Sequence[Any]) -> list[list[str]]:
    renames = []
    for entry in given:
        *rater, text = [entry] if isinstance(entry, str) else entry
        if "=" not in text:
            raise click.BadParameter(f"{quoted(text)} is not OLD=NEW")
        renames.append([*rater, *text.rsplit("=", 1)])
    return renames


def _json_or_word(_: click.Context, __: click.Parameter, text: str | None) -> Any:
    try:
        return text and json.loads(text)
    except ValueError:
        return text


def _encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"{quoted(name)} is not a known encoding") from None


_MANY: dict[str, Any] = {"multiple": True}
_RENAMES: dict[str, Any] = {"multiple": True, "callback": _renames}
_FOLDER = click.Path(file_okay=False, path_type=Path)
_SHORT_NAMES = {"min_value": ["--min"], "max_value": ["--max"]}
_SETTINGS: dict[Form, dict[str, Any]] = {
    Form.WORD: {},
    Form.NUMBER: {"type": float},
    Form.WHOLE_NUMBER: {"type": int},
    Form.SWITCH: {"is_flag": True},
    Form.REPEATED: _MANY,
    Form.COMMA_LIST: {"multiple": True, "callback": _comma_lists},
    Form.RENAMES: _RENAMES,
    Form.JSON_OR_WORD: {"callback": _json_or_word},
}


def _flag_for(option: Option) -> Any:
    """A flag has no default of its own, so that the defaults stay the expectations'."""
    takes, text = option.takes, option.help
    settings = {"metavar": takes.placeholder, **_SETTINGS[takes.form]}
    if option.name == "coefficient":
        settings["metavar"], text = "NAME", f"One of {', '.join(takes.choices)}."
    elif takes.choices:
        settings["type"] = click.Choice(takes.choices)
    if option.default and option.name != "coefficient":
        text = f"{text}  [default: {option.default}]"
    names = [*_SHORT_NAMES.get(option.name, ()), f"--{option.name.replace('_', '-')}"]
    return click.option(*names, option.name, help=text, **settings)


_FLAGS = [
    _flag("--column", "A rater's column. Give it once for each rater.", "NAME", **_MANY),
    _flag("--item item_columns", "With a row per rating, the item's id.", "NAME", **_MANY),
    _flag("--rater rater_column", "With a row per rating, who gave it.", "NAME"),
    _flag("--label label_column", "With a row per rating, the label.", "NAME"),
    _flag("--key key_columns", "With two files, the column to join on.", "NAME", **_MANY),
    _flag("--other-column", "The second file's labels, if named differently.", "NAME"),
    _flag("--other-key other_key_columns", "Its key, if named differently.", "NAME", **_MANY),
    _flag("--where", "Keep rows such as lang=en, lang!=en or score>=3.", "CONDITION", **_MANY),
    *map(_flag_for, OPTIONS.values()),
    _flag("--label-map-for", "Rename one rater's label.", "RATER OLD=NEW", nargs=2, **_RENAMES),
    _flag("--severity", "How grave a failure is; see --fail-on.", list(SEVERITIES)),
    _flag("--description", "The gate's name in reports.", "TEXT"),
    _flag("--id ids", "List disputed items by this column.", "NAME", **_MANY),
    _flag("--disputes", "Write every disputed item to this CSV file.", OUTPUT),
    _flag("--encoding", "Of text files.", "NAME", default="utf-8", callback=_encoding),
    _flag("--sheet", "Of a workbook in which several have the columns.", "NAME"),
    _flag("--decimal-comma", "Read a score such as 1,234 as 1.234."),
    _flag("--save-to", "Save the check in this GX project, new or existing.", _FOLDER),
    _flag("--name", "Of the suite and checkpoint; the file's by default.", "NAME"),
]


def check_flags(command: _Command) -> _Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def expectation_fields(flags: Mapping[str, Any], n_files: int) -> dict[str, Any]:
    """Only the flags that were given, so that the defaults stay the expectations' own."""
    flags = {**flags, "label_map": [*flags["label_map"], *flags["label_map_for"]]}
    given = {
        name: list(value) if isinstance(value, tuple) else value
        for name in (*_FORM_FLAGS, *OPTIONS)
        if (value := flags[name]) is not False and value not in (None, (), [])
    }
    form, columns = given.keys() & _FORM_FLAGS, given.pop("column", [])
    if n_files == 1 and form == {"column"} and len(columns) == 2:
        return {"column_A": columns[0], "column_B": columns[1], **given}
    if n_files == 1 and form == {"column"} and len(columns) > 2:
        return {"column_list": columns, **given}
    if n_files == 1 and form == {"item_columns", "rater_column", "label_column"}:
        return given
    joins = form - {"other_column", "other_key_columns"} == {"column", "key_columns"}
    if n_files == 2 and joins and len(columns) == 1:
        return {"column": columns[0], **given}
    raise click.UsageError(_FORMS)


def in_flags(message: str, command: click.Command) -> str:
    """A message about fields, with each field outside quotes called by its flag."""
    flags = {each.name: each.opts[0] for each in command.params if "_" in (each.name or "")}
    flags["column_list"] = "--column"
    return re.sub(r"'[^']*'|\w+", lambda word: flags.get(word[0], word[0]), message)
