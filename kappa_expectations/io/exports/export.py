"""Read an export, with an account of all that is not a rating."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kappa_expectations.io.exports.answers import LeftOut, Remark, Submission, Tool, item_text
from kappa_expectations.io.exports.files import ExportFile, explaining, export_files
from kappa_expectations.io.exports.questions import Gatherer, Question
from kappa_expectations.io.exports.recognition import recognise
from kappa_expectations.io.locations import Location, UnreadableFileError
from kappa_expectations.model.wording import counted, joined, listed, quoted


@dataclass(frozen=True)
class Export:
    """`questions` can be measured, and `unmeasured` says what each of the others holds.

    `left_out` counts, by cause, the work that is not a rating.
    """

    tool: Tool
    files: Sequence[ExportFile]
    named: Collection[str]
    questions: list[Question]
    unmeasured: dict[str, str]
    left_out: dict[str, int]
    remarks: list[str]

    @property
    def notes(self) -> list[str]:
        causes = [counted(number, cause) for cause, number in self.left_out.items()]
        return [f"Left out {joined(causes, most=len(causes))}."] * bool(causes) + self.remarks

    def texts(self, items: Collection[str]) -> dict[str, str]:
        """Reads the files again, since the items' text is most of an export and is not kept."""
        wanted, texts = set(items), {}
        for each in _read(self.tool, self.files, self.named):
            if isinstance(each, Submission) and each.item in wanted:
                wanted.remove(str(each.item))
                texts[str(each.item)] = item_text(each.shown)
            if not wanted:
                break
        return texts


def read_export(
    paths: Sequence[str | Path | Location],
    tool: str | None = None,
    questions: Collection[str] = (),
    encoding: str = "utf-8",
) -> Export:
    """With no `questions`, all of them."""
    files = export_files(paths, encoding)
    reader = recognise(files, tool)
    gatherer, left_out, remarks = Gatherer(reader), Counter[str](), []
    with explaining(files, reader.title):
        for each in _read(reader, files, questions):
            if isinstance(each, Submission):
                gatherer.add(each)
            elif isinstance(each, LeftOut):
                left_out[each.cause] += each.number
            else:
                remarks.append(each.sentence)
    left_out["replaced answer"] = gatherer.n_replaced
    left_out["unopened item"] = gatherer.drop_unopened()
    found = gatherer.questions(questions)
    asked = [each for each in found if each.name in questions or not questions]
    measured = [each for each in asked if each.is_measured]
    unmeasured = {each.name: each.kind.value for each in asked if not each.is_measured}
    export = Export(reader, files, questions, measured, unmeasured, dict(+left_out), remarks)
    _require_questions(export, [each.name for each in found])
    return export


def _require_questions(export: Export, names: Sequence[str]) -> None:
    source = joined([str(file.location) for file in export.files], most=2)
    if names and (absent := [name for name in export.named if name not in names]):
        known = f"its questions are {listed(names, most=20)}"
        raise UnreadableFileError(
            ". ".join([f"{source} has no answers to {listed(absent)}; {known}", *export.remarks])
        )
    if not export.questions or (export.named and export.unmeasured):
        holds = [f"{quoted(name)} is {kind}" for name, kind in export.unmeasured.items()]
        why = joined(holds) or "no question was answered"
        raise UnreadableFileError(
            " ".join([f"{source} has nothing to measure: {why}.", *export.notes]).removesuffix(".")
        )


def _read(
    tool: Tool, files: Sequence[ExportFile], named: Collection[str]
) -> Iterator[Submission | LeftOut | Remark]:
    """With each item and rater under the name that the user will see."""
    items, raters = _Names(), _Names()
    for each in tool.read(files, named):
        if not isinstance(each, Submission):
            yield each
        elif each.rater in (None, "") or each.item in (None, ""):
            yield LeftOut("unidentified answer")
        else:
            yield each._replace(
                item=items.of(each.item, each.item_name),
                rater=raters.of(each.rater, each.rater_name),
            )


class _Names:
    """Keeps the first name that each id came with, numbered if another id has it already."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._uses = Counter[str]()

    def of(self, key: Hashable, name: object) -> str:
        # An id is a number in JSON and text in CSV.
        key = str(key) if isinstance(key, int) else key
        if key not in self._names:
            text = key if name in (None, "") and isinstance(key, str) else str(name)
            self._uses[text] += 1
            self._names[key] = text if self._uses[text] == 1 else f"{text} ({self._uses[text]})"
        return self._names[key]
