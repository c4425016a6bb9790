"""From the files and flags of `check` to the gates that it runs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from kappa_expectations.cli.errors import CouldNotRun, note
from kappa_expectations.cli.exports import open_export
from kappa_expectations.cli.flags import given_options
from kappa_expectations.cli.forms import FORM_FLAGS, input_fields
from kappa_expectations.cli.inputs import open_inputs
from kappa_expectations.cli.items import Texts
from kappa_expectations.cli.reading import Input
from kappa_expectations.cli.texts import texts_in
from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.documents import comparison, row_condition
from kappa_expectations.gate.outcome import count
from kappa_expectations.gate.rubric import question_gates
from kappa_expectations.io import RowFilter
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source, State

_NOT_FOR_EXPORTS = {
    "where": "--where",
    "ids": "--id",
    "text": "--text",
    "sheets": "--sheet",
    "header": "--header",
    "quoting": "--quoting",
    "decimal_comma": "--decimal-comma",
    "save_to": "--save-to",
}


@dataclass(frozen=True)
class CommandGate:
    """`fields` are the expectation's. `part` is its question or column, among several gates."""

    check: Check
    fields: Mapping[str, Any]
    source: Source
    part: str | None = None


@dataclass(frozen=True)
class Suite:
    """`meta` is for the result: an export's notes, and its questions that are not measured."""

    name: str
    gates: Sequence[CommandGate]
    id_columns: Sequence[str] = ()
    texts: Texts | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    files: FileSource | None = None

    def counts(self) -> Iterable[State | DataError]:
        """Each gate's. Gates that share their `files` are counted from one reading."""
        if not self.files:
            return (count(gate.source, gate.check.counted_layout) for gate in self.gates)
        states = self.files.count_each([gate.check.counted_layout for gate in self.gates])
        for text in (text for file in self.files.files for text in file.notes):
            note(text)
        return states


def suite_of(inputs: Sequence[Input], flags: Mapping[str, Any]) -> Suite:
    """Raises ValueError, in the words of the fields, for options that are wrong."""
    name = flags["name"] or re.sub(r"[^\w-]+", "_", inputs[0].location.name.partition(".")[0])
    shown = {name: flags[name] for name in ("severity", "description") if flags[name]}
    kind = _of_tables if any(flags[name] for name in FORM_FLAGS) else _of_export
    return kind(name or "agreement", inputs, flags, shown)


def _of_tables(
    name: str, inputs: Sequence[Input], flags: Mapping[str, Any], shown: Mapping[str, Any]
) -> Suite:
    if flags["tool"] or flags["questions"]:
        raise CouldNotRun("--tool and --question are for an export, which needs no columns named")
    options, keep = given_options(flags), RowFilter.of(flags["where"])
    each = [{**options, **form} for form in input_fields(flags, [i.name for i in inputs])]
    checks = [Check.of(fields, first_feed=inputs[0].name) for fields in each]
    ids, text, layout = flags["ids"], flags["text"], checks[0].layout
    if ids and not isinstance(layout, Wide):
        raise CouldNotRun("--id goes with a column per rater; --item or --key names these items")
    if text and not (flags["html"] or flags["disputes"]):
        raise CouldNotRun("--text needs --html or --disputes, as no other output shows it")
    if flags["table"] and flags["consensus"]:
        raise CouldNotRun("--consensus needs items, and a --table has only their counts")
    if len(checks) > 1 and flags["save_to"]:
        raise CouldNotRun("--save-to saves one gate; give it one --column at a time")
    source = open_inputs(inputs, checks, keep, [*ids, *filter(None, [text])])
    rows = row_condition([[comparison(*condition) for condition in keep.conditions]])
    gates = []
    for check, fields in zip(checks, each, strict=True):
        part = fields["column"] if len(each) > 1 else None
        about = {**shown, **rows, **({"meta": {"question": part}} if part else {})}
        gates.append(CommandGate(check, _with_assets(fields, name, inputs) | about, source, part))
    return Suite(name, gates, ids, texts_in(source, layout, text) if text else None, files=source)


def _of_export(
    name: str, inputs: Sequence[Input], flags: Mapping[str, Any], shown: Mapping[str, Any]
) -> Suite:
    export = open_export([each.location for each in inputs], flags)
    for own, flag in _NOT_FOR_EXPORTS.items():
        if flags[own] not in (None, False, ()):
            raise CouldNotRun(f"{flag} does not apply to an annotation tool's export")

    def texts(ids: pa.Table) -> list[str | None]:
        items = [str(item) for item in ids.column(0).to_pylist()]
        return list(map(export.texts(items).get, items))

    gates = [
        CommandGate(
            each.check,
            {**each.fields, **shown, "meta": {"question": each.name, "kind": each.kind}},
            each.source,
            each.name,
        )
        for each in question_gates(export, given_options(flags))
    ]
    return Suite(
        name, gates, (), texts, {"export_notes": export.notes, "not_measured": export.unmeasured}
    )


def _with_assets(fields: dict[str, Any], name: str, inputs: Sequence[Input]) -> dict[str, Any]:
    """Each further file is an asset, in a data source of its own."""
    assets = [each.location.name for each in inputs[1:]]
    if "feeds" in fields:
        feeds = [
            {**feed, "asset": asset, "data_source": f"{name}_{at}"}
            for at, (feed, asset) in enumerate(zip(fields["feeds"], assets, strict=True), 2)
        ]
        return {**fields, "feeds": feeds}
    other = {"other_asset": assets[0], "other_data_source": f"{name}_other"} if assets else {}
    return {**fields, **other}
