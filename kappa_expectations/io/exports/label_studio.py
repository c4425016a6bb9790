"""Label Studio's full JSON: a record for each task, which holds its annotations."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from kappa_expectations.io.exports.answers import (
    FREE_TEXT,
    UNMEASURABLE,
    Answer,
    Kind,
    LeftOut,
    Reading,
    Submission,
    Tool,
    choices,
    spans,
)
from kappa_expectations.io.exports.files import ExportFile, records_in
from kappa_expectations.io.json_text import Record

_SCALARS = {
    "rating": Kind.ORDINAL,
    "number": Kind.NUMBER,
    "selected": Kind.SINGLE,
    "datetime": Kind.SINGLE,
}
_SPAN_LABELS = ("labels", "hypertextlabels", "choices", "taxonomy", "rating")


def recognises(record: Record) -> bool:
    work = record.get("annotations", record.get("completions"))
    return isinstance(record.get("data"), dict) and isinstance(work, list)


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    for task in records_in(files):
        annotations = task["annotations" if "annotations" in task else "completions"]
        yield LeftOut("prediction", len(task.get("predictions") or ()))
        yield LeftOut("draft", len(task.get("drafts") or ()))
        yield LeftOut("unannotated task", not annotations)
        for annotation in annotations:
            if annotation.get("was_cancelled") or annotation.get("skipped"):
                yield LeftOut("cancelled annotation")
            elif annotation.get("last_action") == "rejected":
                yield LeftOut("rejected annotation")
            else:
                yield _submission(task, annotation)


def _submission(task: Record, annotation: Record) -> Submission:
    values = defaultdict(list)
    for result in annotation.get("result") or ():
        question = result.get("from_name", "relations")
        if "item_index" in result:
            question += f"[{result['item_index']}]"
        values[question].append(result.get("value", {}))
    who = annotation.get("completed_by")
    return Submission(
        item=task["id"],
        rater=who.get("id", who.get("email")) if isinstance(who, dict) else who,
        answers={question: answer(parts) for question, parts in values.items()},
        shown=task["data"],
        time=annotation.get("updated_at") or annotation.get("created_at"),
        rater_name=who.get("email") if isinstance(who, dict) else None,
    )


def answer(values: Sequence[Record]) -> Answer:
    """From the values of one question's results, of which each marked region has its own."""
    first = values[0]
    if first.keys() & {"start", "globalOffsets"}:
        return _regions(values)
    if "text" in first:
        return FREE_TEXT
    if len(values) > 1 or len(first) != 1:
        return UNMEASURABLE
    [(control, given)] = first.items()
    if control == "choices":
        return choices([_path(choice) for choice in given])
    if control == "taxonomy":
        return Answer(Kind.SET, [_path(path) for path in given])
    return Answer(_SCALARS[control], given) if control in _SCALARS else UNMEASURABLE


def _regions(values: Sequence[Record]) -> Answer:
    marked = []
    for value in values:
        control = next((name for name in _SPAN_LABELS if name in value), None)
        # Sound has channels, and paragraphs count their offsets from each paragraph's start.
        in_text = "globalOffsets" in value or not value.keys() & {"channel", "startOffset"}
        if control is None or not in_text:
            return FREE_TEXT if isinstance(value.get("text"), list) else UNMEASURABLE
        # In HTML, start and end are paths to elements.
        ends = value.get("globalOffsets") or value
        labels = value[control] if isinstance(value[control], list) else [value[control]]
        marked += [(ends["start"], ends["end"], _path(label)) for label in labels]
    return spans(marked)


def _path(label: Any) -> Any:
    return " / ".join(map(str, label)) if isinstance(label, list) else label


TOOL = Tool("Label Studio", recognises, read, whole_form=True, typed=True)
