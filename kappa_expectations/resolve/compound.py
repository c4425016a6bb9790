"""Cells that hold several labels. The label rules apply to each label inside them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from kappa_expectations.model.arrays import Ints, combined_ids, dense_ids, ranges
from kappa_expectations.model.compound import Compound, Members, SpanSet, compounds
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.values import Label
from kappa_expectations.model.wording import quoted
from kappa_expectations.resolve import sets, spans
from kappa_expectations.resolve.labels import MISSING, Labelled, Written, resolve_labels

# A cell's parts, each of which ends in a label: (label,) in a set, or (start, end, label).
_Parts = tuple[tuple[Any, ...], ...]


def resolve_cells(written: Written, policy: Policy) -> Labelled:
    """Each rating's index into a scale of labels, of sets or of spans."""
    if policy.compound is not SpanSet and not sets.are_sets(written.values, policy):
        labelled = resolve_labels(written, policy)
        return labelled._replace(problems=labelled.problems + sets.unsplit(labelled.scale, policy))
    # A part of a batch is read with the whole batch's scale as its labels.
    declared = compounds(policy.labels)
    if declared:
        policy = replace(policy, labels=Members.of(declared).labels or None)
    kind = spans if policy.compound is SpanSet else sets
    cell, cells = _distinct_cells(written, kind.reader(policy))
    use, rows = combined_ids([(written.rater, len(written.raters) + 1), (cell, len(cells))])
    inner = resolve_labels(_labels_inside(written, cells, cell[rows], written.rater[rows]), policy)

    indexes = iter(inner.label.tolist())
    resolved = [
        None if parts is None else kind.resolved(parts, list(islice(indexes, len(parts))))
        for parts in (cells[at] for at in cell[rows].tolist())
    ]
    distinct = sorted({each for each in resolved if each is not None})
    made = [kind.compound(each, inner.scale.labels) for each in distinct]
    scale: list[Compound] = list(dict.fromkeys([*declared, *made]))
    position = {label: at for at, label in enumerate(scale)}
    index = {each: position[label] for each, label in zip(distinct, made, strict=True)}
    table = np.array([MISSING if each is None else index[each] for each in resolved], np.int64)
    problems = inner.problems + (sets.unsplit(inner.scale, policy, made) if kind is sets else [])
    return Labelled(Scale(scale, fixed=bool(declared)), table[use], problems)


def _distinct_cells(
    written: Written, read: Callable[[object], Collection[Any] | None]
) -> tuple[Ints, list[tuple[Any, ...] | None]]:
    """Each rating's index into the cells that differ once read, and those cells."""
    entry, used = dense_ids(written.codes)
    cells: dict[Collection[Any] | None, int] = {}
    table = []
    for at, code in enumerate(used.tolist()):
        try:
            table.append(cells.setdefault(read(written.values[code]), len(cells)))
        except ValueError as error:
            place = written.place(int(written.rater[entry == at].min()))
            message = f"{place} holds {quoted(written.values[code])}, {error}"
            raise data_error(Reason.UNSUPPORTED_VALUES, message) from None
    distinct = [None if parts is None else tuple(parts) for parts in cells]
    return np.array(table, np.int64)[entry], distinct


def _labels_inside(
    written: Written, cells: Sequence[_Parts | None], cell: Ints, rater: Ints
) -> Written:
    """The labels in these raters' cells, one after another, as if each were a rating."""
    values: dict[Label, int] = {}
    parts = chain.from_iterable(each or () for each in cells)
    codes = np.array([values.setdefault(part[-1], len(values)) for part in parts], np.int64)
    size = np.array([len(each or ()) for each in cells], np.int64)
    places = ranges((size.cumsum() - size)[cell], size[cell])
    # A bare 1 in a column of text is no other spelling than the 1 in [1, 2].
    merged = np.array([values.get(str(label), at) for label, at in values.items()], np.int64)
    codes, rater = merged[codes[places]], rater.repeat(size[cell])
    return replace(written, rater=rater, codes=codes, values=list(values), orders=())
