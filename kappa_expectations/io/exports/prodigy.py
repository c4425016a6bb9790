"""Prodigy's db-out: a record for each task that an annotator answered."""

from collections.abc import Collection, Sequence

from kappa_expectations.io.exports.answers import (
    FREE_TEXT,
    NOTHING,
    UNMEASURABLE,
    Answer,
    Answers,
    Kind,
    LeftOut,
    Reading,
    Submission,
    Tool,
    choices,
    spans,
)
from kappa_expectations.io.exports.files import ExportFile
from kappa_expectations.io.json_text import Record

_SPAN_VIEWS = {"ner_manual", "spans_manual", "pos_manual"}
_MANUAL_VIEWS = {*_SPAN_VIEWS, "choice", "text_input", "relations", "image_manual", "audio_manual"}
_SHOWN = ("text", "html", "image", "audio", "video")


def recognises(record: Record) -> bool:
    return record.keys() >= {"_input_hash", "answer"}


def read(files: Sequence[ExportFile], named: Collection[str]) -> Reading:
    several_labels, several_tasks = _survey(files)
    for file in files:
        for task in file.records():
            item, verdict = task["_input_hash"], task["answer"]
            if verdict not in ("accept", "reject"):
                yield LeftOut("ignored task")
                continue
            if "versions" in task:
                yield LeftOut("review")
                continue
            if _is_binary(task):
                question = f"answer.{_label(task)}" if several_labels else "answer"
                answers = {question: Answer(Kind.SINGLE, verdict)}
                if span := _proposed_span(task):
                    item = f"{item}:{span['start']}-{span['end']}"
            elif verdict == "reject":
                yield LeftOut("rejected task")
                continue
            else:
                answers = _manual_answers(task)
            yield Submission(
                item=(item, _options(task)) if several_tasks else item,
                item_name=item,
                rater=_rater(task, file),
                answers=answers | ({"user_input": FREE_TEXT} if task.get("user_input") else {}),
                shown={name: task[name] for name in _SHOWN if name in task},
                time=task.get("_timestamp"),
            )


def _rater(task: Record, file: ExportFile) -> str:
    return str(task.get("_annotator_id") or task.get("_session_id") or file.name)


def _options(task: Record) -> int:
    return hash(frozenset(map(str, task.get("options") or ())))


def _survey(files: Sequence[ExportFile]) -> tuple[bool, bool]:
    """Whether binary tasks ask about several labels, and whether an input has several tasks.

    It has if one rater saw it with other options, as when responses to a prompt are compared.
    """
    labels, options, several_tasks = set[str](), dict[object, int](), False
    for file in files:
        for task in file.records():
            if _is_binary(task):
                labels.add(_label(task))
            elif "options" in task:
                key, own = (task["_input_hash"], _rater(task, file)), _options(task)
                several_tasks |= options.setdefault(key, own) != own
    return len(labels) > 1, several_tasks


def _is_binary(task: Record) -> bool:
    """Whether accepting or rejecting is itself the answer."""
    view = task.get("_view_id", "blocks")
    if view in _MANUAL_VIEWS or task.keys() & {"options", "accept"}:
        return False
    return view != "blocks" or "label" in task or not task.keys() & {"spans", "tokens"}


def _proposed_span(task: Record) -> Record | None:
    marked: list[Record] = task.get("spans") or []
    is_asked = len(marked) == 1 and "label" not in task and marked[0].keys() >= {"start", "label"}
    return marked[0] if is_asked else None


def _label(task: Record) -> str:
    """What a binary task asks about."""
    return str((_proposed_span(task) or task).get("label", ""))


def _manual_answers(task: Record) -> Answers:
    answers: Answers = {}
    view = task.get("_view_id", "blocks")
    if task.keys() & {"options", "accept"}:
        chosen = task.get("accept") or []
        several = (task.get("config") or {}).get("choice_style") == "multiple"
        answers["accept"] = Answer(Kind.SET, chosen) if several else choices(chosen)
    if view != "choice":
        # A span with no label is a highlight.
        marked = [span for span in task.get("spans") or () if "label" in span]
        found = spans((span.get("start"), span.get("end"), span["label"]) for span in marked)
        answers["spans"] = found if marked or view in _SPAN_VIEWS else NOTHING
    return answers | {name: UNMEASURABLE for name in ("relations", "audio_spans") if task.get(name)}


TOOL = Tool("Prodigy", recognises, read, whole_form=False, typed=True)
