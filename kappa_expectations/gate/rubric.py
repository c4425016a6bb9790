"""An export's questions as checks, each at the level that fits its kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.gate.check import Check
from kappa_expectations.io.exports import Export, Kind, Question
from kappa_expectations.model.wording import quoted

_LAYOUT = {"item_columns": ["item"], "rater_column": "rater", "label_column": "label"}
_LEVELS = {
    Kind.SINGLE: "nominal",
    Kind.ORDINAL: "ordinal",
    Kind.NUMBER: "interval",
    Kind.SET: "masi",
}


@dataclass(frozen=True)
class QuestionGate:
    """`fields` are those of an ExpectAnnotationAgreementToBeBetween on the question's ratings."""

    name: str
    kind: str
    fields: dict[str, Any]
    check: Check
    source: MemorySource


def question_gates(export: Export, given: Mapping[str, Any]) -> list[QuestionGate]:
    """An option goes to the questions that it suits, or to all if it suits none."""
    kinds = {question.kind for question in export.questions}
    takers = {
        name: {kind for kind in kinds if _suits(name, value, kind)} or kinds
        for name, value in given.items()
    }
    return [
        _gate(question, {name: given[name] for name in given if question.kind in takers[name]})
        for question in export.questions
    ]


def _suits(option: str, value: Any, kind: Kind) -> bool:
    if option == "span_match" or (option, value) == ("coefficient", "span_f1"):
        return kind is Kind.SPANS
    if option == "level" and value in ("jaccard", "masi"):
        return kind is Kind.SET
    if option == "weights" or (option == "level" and value != "nominal"):
        return kind not in (Kind.SET, Kind.SPANS)
    return option not in ("coefficient", "level") or kind is not Kind.SPANS


def _gate(question: Question, options: Mapping[str, Any]) -> QuestionGate:
    default = "span_f1" if question.kind is Kind.SPANS else "krippendorff_alpha"
    fields: dict[str, Any] = {**_LAYOUT, "coefficient": default, **options}
    if fields["coefficient"] == "krippendorff_alpha":
        fields.setdefault("level", _LEVELS.get(question.kind, "nominal"))
    check = Check.of(fields)
    if not question.names_raters and _asks_who_rated(check):
        raise ValueError(
            f"the export does not say who gave each answer to {quoted(question.name)}, so no rater "
            "can be told from another; use krippendorff_alpha or fleiss_kappa on all the raters"
        )
    columns = {"item": question.items, "rater": question.raters, "label": question.labels}
    table = pa.table({name: _as_text(cells) for name, cells in columns.items()})
    blanks = [_as_text([key[at] for key in question.blanks]) for at in range(2)]
    gaps = pa.table([*blanks, pa.nulls(len(question.blanks), pa.string())], schema=table.schema)
    source = MemorySource(pa.concat_tables([table, gaps]))
    return QuestionGate(question.name, question.kind.value, fields, check, source)


def _as_text(cells: Sequence[object]) -> pa.Array:
    # JSON can spell half a character, which Arrow cannot hold.
    return pa.array([str(cell).encode(errors="backslashreplace") for cell in cells], pa.string())


def _asks_who_rated(check: Check) -> bool:
    method = check.method
    about_raters = method.reference or method.candidate or set(method.group_kinds) - {"label"}
    by_rater = check.coefficient.tells_raters_apart and method.coefficient != "span_f1"
    return bool(about_raters or by_rater)
