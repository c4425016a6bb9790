"""The flags of `check`, under the headings of its help."""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from kappa_expectations.cli import exports, following, reading
from kappa_expectations.cli.items import ITEM_FLAGS
from kappa_expectations.cli.label_maps import label_map
from kappa_expectations.cli.output import output_options
from kappa_expectations.gate.constraints import Form
from kappa_expectations.gate.declaring import Job, Option
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.report.results import SEVERITIES


class Sectioned(click.Command):
    """A command that has `_SECTIONS` as its flags."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.sections: dict[str, list[click.Parameter]] = {}
        for heading, flags in _SECTIONS.items():
            n_before = len(self.params)
            for add in flags:
                add(self)
            self.sections[heading] = self.params[n_before:]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, flags in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([row for flag in flags if (row := flag.get_help_record(ctx))])


def given_options(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Only those that were given, so that the defaults stay the expectations' own."""
    renames = label_map(flags["label_map"], flags["label_map_for"], flags["encoding"])
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name in OPTIONS
        if (value := renames if name == "label_map" else flags[name]) is not False
        and value not in (None, (), [])
    }


def in_flags(message: str, command: click.Command) -> str:
    """A message about fields, with each field outside quotes called by its flag."""
    flags = {each.name: each.opts[0] for each in command.params if "_" in (each.name or "")}
    flags["column_list"] = "--column"
    return re.sub(r"'[^']*'|\w+", lambda word: flags.get(word[0], word[0]), message)


def _comma_lists(_: click.Context, __: click.Parameter, given: Sequence[str]) -> list[str]:
    return [cell for text in given for row in csv.reader([text]) for cell in row]


def _json_or_word(_: click.Context, __: click.Parameter, text: str | None) -> Any:
    try:
        return text and json.loads(text)
    except ValueError:
        return text


_MANY: dict[str, Any] = {"multiple": True}
_FOR_ONE: dict[str, Any] = {"multiple": True, "nargs": 2}
_SHORT_NAMES = {"min_value": ["--min"], "max_value": ["--max"]}
_SETTINGS: dict[Form, dict[str, Any]] = {
    Form.WORD: {},
    Form.NUMBER: {"type": float},
    Form.WHOLE_NUMBER: {"type": int},
    Form.SWITCH: {"is_flag": True},
    Form.REPEATED: _MANY,
    Form.COMMA_LIST: {"multiple": True, "callback": _comma_lists},
    Form.RENAMES: {"multiple": True, "metavar": "OLD=NEW|FILE"},
    Form.JSON_OR_WORD: {"callback": _json_or_word},
}


def _flag(names: str, text: str, metavar: str | None = "NAME", **settings: Any) -> Any:
    return click.option(*names.split(), help=text, metavar=metavar, **settings)


def _flag_for(option: Option) -> Any:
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


def _section(job: Job, *own: Any) -> dict[str, list[Any]]:
    return {job.value: [*(_flag_for(each) for each in OPTIONS.values() if each.job is job), *own]}


_SECTIONS: dict[str, list[Callable[[Any], Any]]] = {
    "A column per rater": [
        _flag("--column", "A rater's column. Give it once for each rater.", **_MANY),
        _flag("--id ids", "List disputed items by this column.", **_MANY),
    ],
    "A row per rating": [
        _flag("--item item_columns", "The item's id.", **_MANY),
        _flag("--rater rater_column", "Who gave the rating."),
        _flag("--label label_column", "The label."),
    ],
    "A file per feed (each --column is a gate, and a feed is named by its file)": [
        _flag("--key key_columns", "The column to join on.", **_MANY),
        _flag("--column-for", "A feed's own name for each --column.", "FEED NAME", **_FOR_ONE),
        _flag("--key-for", "Its name for each --key.", "FEED NAME", **_FOR_ONE),
        _flag("--order-column-for", "Its name for --order-column.", "FEED NAME", **_FOR_ONE),
        _flag("--other-column", "--column-for the second of two files.", **_MANY),
        _flag("--other-key other_key_columns", "--key-for the second of two files.", **_MANY),
    ],
    "An annotation tool's export": exports.FLAGS,
    **_section(Job.THRESHOLDS),
    **_section(Job.COEFFICIENT),
    **_section(
        Job.LABELS,
        _flag("--label-map-for", "Renames one rater's labels.", "RATER OLD=NEW|FILE", **_FOR_ONE),
    ),
    **_section(
        Job.ROWS,
        _flag("--where", "Keep rows such as lang=en, lang!=en or score>=3.", "TEST", **_MANY),
    ),
    **_section(Job.GROUPS),
    **_section(Job.DRIFT, *following.FLAGS),
    "Reading files": reading.FLAGS,
    "Reports and merged labels": [
        output_options,
        *ITEM_FLAGS,
        _flag("--text", "Show this column beside each item in --html and --disputes."),
        _flag("--severity", "How grave a failure is.", None, type=click.Choice(SEVERITIES)),
        _flag("--description", "The gate's name in reports.", "TEXT"),
    ],
    "Saving": [
        _flag(
            "--save-to",
            "Save the check in this GX project, new or existing.",
            "FOLDER",
            type=click.Path(file_okay=False, path_type=Path),
        ),
        _flag("--name", "Of the suite and checkpoint; the file's by default."),
    ],
}
