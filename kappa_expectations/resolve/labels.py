"""The label rules that need the whole batch: which spellings are one label, and which are not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, count_keys, dense_ids
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.reasons import Problem, Reason, data_error
from kappa_expectations.model.values import (
    Label,
    Meaning,
    UnsupportedValueError,
    plain,
)
from kappa_expectations.model.wording import quoted
from kappa_expectations.resolve.doubts import (
    Uses,
    ambiguous_spellings,
    doubtful_codes,
    label_or_gap,
)
from kappa_expectations.resolve.scales import Holder, declared_scale, natural_scale
from kappa_expectations.resolve.spellings import NULL_AMONG_NUMBERS, Read, Speller

MISSING = -1


@dataclass(frozen=True)
class Written:
    """Ratings as written: for each, who gave it and an index into the raw `values`.

    `orders` has the categories of each ordered column. `place` names a rater's column.
    """

    rater: Ints
    codes: Ints
    values: Sequence[object]
    raters: Sequence[str]
    orders: Sequence[tuple[str | None, Sequence[object]]]
    place: Callable[[int], str]


class Labelled(NamedTuple):
    scale: Scale
    label: Ints
    problems: list[Problem]


def resolve_labels(written: Written, policy: Policy) -> Labelled:
    """Each rating's index into the scale, or MISSING."""
    speller = Speller(policy)
    entry, sources = _entries(written, policy)

    def place(index: int) -> str:
        return written.place(int(written.rater[entry == index].min()))

    reads: list[Read | None] = []
    for index, (rater, value) in enumerate(sources):
        try:
            label = plain(value)
        except UnsupportedValueError:
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"{place(index)} holds {quoted(value)}, which cannot be a label; "
                "each cell must be text, a finite number or a boolean",
            ) from None
        reads.append(None if label is None else speller.read(label, rater))

    def holder(meanings: set[Meaning]) -> tuple[str, list[Label]]:
        """The first column to hold one of these, and how it spells those that it holds."""
        wanted = np.array([bool(read and read.means in meanings) for read in reads])[entry]
        rater = int(written.rater[wanted].min())
        held = (reads[index] for index in np.unique(entry[wanted & (written.rater == rater)]))
        return written.place(rater), sorted({read.label for read in held if read}, key=str)

    def uses_of(entries: Sequence[int]) -> list[tuple[int, int]]:
        among = np.isin(entry, entries)
        uses, _ = count_keys(written.rater[among].astype(np.int64) * len(reads) + entry[among])
        return [divmod(use, len(reads)) for use in uses.tolist()]

    problems = _settle_na(reads, speller, holder)
    problems += ambiguous_spellings(reads, Uses(uses_of, written.place), speller, policy)
    present = [read for read in reads if read]
    problems += doubtful_codes(present, policy, holder)
    if policy.labels is not None:
        scale, index_of, found = declared_scale(present, speller, policy, holder)
    else:
        orders = [_read_order(order, rater, speller) for rater, order in written.orders]
        scale, index_of, found = natural_scale(present, orders, policy, holder)
    if policy.reading is Reading.RATIO:
        limits.RATIO_VALUES.enforce(len(scale.labels))
    table = np.full(len(reads), MISSING)
    table[[read is not None for read in reads]] = index_of
    return Labelled(scale, table[entry], problems + found)


def _entries(written: Written, policy: Policy) -> tuple[Ints, list[tuple[str | None, object]]]:
    """The values in use, apart for each rater that label_map names, and each rating's entry."""
    scopes = [None, *sorted({rater for rater, _, _ in policy.renames if rater is not None})]
    keys, n_values = written.codes, len(written.values)
    if len(scopes) > 1:
        scope_of = [scopes.index(name) if name in scopes else 0 for name in written.raters]
        keys = np.array([*scope_of, 0])[written.rater] * n_values + keys
    entry, used = dense_ids(keys)
    return entry, [
        (scopes[key // n_values], written.values[key % n_values]) for key in used.tolist()
    ]


def _read_order(order: Sequence[object], rater: str | None, speller: Speller) -> list[Read]:
    labels = (plain(category) for category in order)
    reads = (speller.read(label, rater) for label in labels if label is not None)
    return [read for read in reads if read]


def _settle_na(reads: list[Read | None], speller: Speller, holder: Holder) -> list[Problem]:
    """Make NA missing among numbers. Among words it may be North America, so ask."""
    doubtful = NULL_AMONG_NUMBERS.difference(speller.declared.alike)
    places = [index for index, read in enumerate(reads) if read and read.means in doubtful]
    if not places:
        return []
    others = {read.means for read in reads if read}.union(speller.declared.alike) - doubtful
    if any(isinstance(means, str) for means in others):
        return [label_or_gap(*holder(set(doubtful)))]
    for index in places:
        reads[index] = None
    return []
