"""From the files and flags of `check` to the gates that it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kappa_expectations.cli.errors import CouldNotRun
from kappa_expectations.cli.flags import expectation_fields
from kappa_expectations.cli.inputs import open_files
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.documents import comparison, row_condition
from kappa_expectations.io import ReadOptions, RowFilter
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.states import Source


@dataclass(frozen=True)
class CommandGate:
    """`fields` are those of the expectation that `check` stands for, with its description and
    severity. `text_column` has each item's text."""

    check: Check
    fields: Mapping[str, Any]
    source: Source
    id_columns: Sequence[str] = ()
    text_column: str | None = None


def gates_of(
    name: str, paths: Sequence[Path], flags: Mapping[str, Any], how: ReadOptions
) -> list[CommandGate]:
    """Raises ValueError, in the words of the fields, for flags that are wrong."""
    fields, ids = expectation_fields(flags, len(paths)), flags["ids"]
    check, keep = Check.of(fields), RowFilter.of(flags["where"])
    if ids and not isinstance(check.layout, Wide):
        raise CouldNotRun("--id goes with a column per rater; --item or --key names these items")
    if fields.get("baseline") == "history" and not flags["save_to"]:
        raise CouldNotRun("--baseline history needs stored runs; give a number, or add --save-to")
    shown = {name: flags[name] for name in ("severity", "description") if flags[name]}
    fields |= shown | row_condition([[comparison(*condition) for condition in keep.conditions]])
    for other in paths[1:]:
        fields |= {"other_asset": other.absolute().name, "other_data_source": f"{name}_other"}
    return [CommandGate(check, fields, open_files(paths, check, keep, ids, how), ids)]
