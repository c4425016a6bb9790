"""Tell from its keys which tool wrote an export."""

from collections.abc import Sequence
from itertools import islice

from kappa_expectations.io.exports import (
    argilla,
    doccano,
    label_studio,
    label_studio_flat,
    lists,
    mturk,
    prodigy,
)
from kappa_expectations.io.exports.answers import Tool
from kappa_expectations.io.exports.files import ExportFile, NotAnExportError, explaining
from kappa_expectations.io.locations import UnreadableFileError
from kappa_expectations.model.wording import listed, quoted

# A record that nobody answered may lack the telling keys.
_RECORDS_SAMPLED = 20
# In the order in which they are tried, the least particular last.
TOOLS = {
    "label_studio": [label_studio.TOOL, label_studio_flat.TOOL],
    "prodigy": [prodigy.TOOL],
    "argilla": [argilla.TOOL],
    "mturk": [mturk.TOOL],
    "doccano": [doccano.TOOL],
    "lists": [lists.TOOL],
}


def recognise(files: Sequence[ExportFile], name: str | None) -> Tool:
    if name is not None and name not in TOOLS:
        raise ValueError(f"tool must be one of {listed(list(TOOLS), most=9)}, not {quoted(name)}")
    found: dict[Tool, ExportFile] = {}
    for file in files:
        with explaining([file], "an export"):
            records = list(islice(file.records(), _RECORDS_SAMPLED))
        if not records:
            raise NotAnExportError(f"{file.location} has no records")
        file.at = None
        names = [name] if name else list(TOOLS)
        if not name and len(files) == 1 and all(map(doccano.could_be_lists, records)):
            names.remove("doccano")
        tools = (tool for each in names for tool in TOOLS[each])
        if tool := next((tool for tool in tools if any(map(tool.recognises, records))), None):
            found.setdefault(tool, file)
        else:
            *others, last = (TOOLS[each][0].title for each in ([name] if name else TOOLS))
            raise NotAnExportError(
                f"{file.location} has the keys {listed(list(records[0]))}, which are not those of "
                f"{', '.join(others)}{' or ' * bool(others)}{last}"
            )
    if len(found) > 1:
        first, second, *_ = (file.location for file in found.values())
        raise UnreadableFileError(
            f"{first} and {second} are in different formats; check each alone"
        )
    return next(iter(found))
