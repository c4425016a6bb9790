"""Values that have two readings. Each is refused, with the option that settles it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from kappa_expectations.model.gaps import looks_like_a_code, stray_codes
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.values import Label, Meaning, meaning, spelling
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.resolve.scales import Holder
from kappa_expectations.resolve.spellings import Read, Speller

_digits = re.compile(r"[+-]?(\d*)\.?(\d*)").fullmatch


class Uses(NamedTuple):
    """`of` gives each rater's uses of some entries, as (rater, entry). `place` names a rater."""

    of: Callable[[Sequence[int]], list[tuple[int, int]]]
    place: Callable[[int], str]


def label_or_gap(place: str, held: Sequence[Label], *, among_scores: bool = False) -> Problem:
    keep = "map it to itself in label_map" if among_scores else "list it in labels with the others"
    return Problem(
        Reason.AMBIGUOUS_LABELS,
        f"{place} holds {listed(held)}, which may be a {'score' if among_scores else 'label'} or a "
        f"gap; name it in missing_values, or {keep}",
    )


def doubtful_codes(reads: Sequence[Read], policy: Policy, holder: Holder) -> list[Problem]:
    """Raters who all write -999 for a gap would seem to agree."""
    numbers = {read.means for read in reads if not isinstance(read.means, str)}
    if (
        policy.labels
        or not numbers
        or not any(map(looks_like_a_code, (min(numbers), max(numbers))))
    ):
        return []
    codes: set[Meaning] = set(stray_codes(numbers))
    if all(read.means in codes for read in reads):
        return []
    codes -= {read.means for read in reads if read.named or read.renamed}
    return [label_or_gap(*holder(codes), among_scores=policy.by_value)] if codes else []


def ambiguous_spellings(
    reads: Sequence[Read | None], uses: Uses, speller: Speller, policy: Policy
) -> list[Problem]:
    """One rater who writes a label in two ways may mean two things."""
    families: dict[Meaning, dict[int, Read]] = defaultdict(dict)
    for index, read in enumerate(reads):
        if read:
            families[meaning(read.written) if read.renamed else read.means][index] = read
    doubtful = {
        index: (means, read)
        for means, members in families.items()
        if len(members) > 1
        and (isinstance(means, str) or not policy.by_value)
        and len({spelling(read.written) for read in members.values()}) > 1
        for index, read in members.items()
    }
    if not doubtful:
        return []
    held: dict[tuple[int, Meaning], dict[object, Read]] = defaultdict(dict)
    for rater, index in uses.of(list(doubtful)):
        means, read = doubtful[index]
        held[rater, means][spelling(read.written)] = read
    clashes = [
        (rater, sorted((read.written for read in ways.values()), key=repr))
        for (rater, means), ways in held.items()
        if len(ways) > 1 and not _settled(list(ways.values()), means in speller.declared.alike)
    ]
    if not clashes:
        return [] if policy.labels else _telling_zeros(reads, families, set(doubtful), uses)
    rater, ways = min(clashes, key=lambda clash: (clash[0], repr(clash[1])))
    return [_one_label_or_two(f"{uses.place(rater)} holds {listed(ways)}")]


def _settled(ways: Sequence[Read], declared: bool) -> bool:
    unnamed = [read for read in ways if not read.named]
    return not any(read.renamed for read in unnamed) and (declared or len(unnamed) < 2)


def _telling_zeros(
    reads: Sequence[Read | None],
    families: dict[Meaning, dict[int, Read]],
    merged: set[int],
    uses: Uses,
) -> list[Problem]:
    """A rater who writes 1.10 beside 1.2 is not padding, so that need not be another's 1.1."""
    numerals = {
        index: (read, digits)
        for index, read in enumerate(reads)
        if read and isinstance(read.means, Decimal) and isinstance(read.written, str)
        if not read.named and (digits := _digits(read.written))
    }
    by_rater = defaultdict(list)
    for rater, index in uses.of(list(numerals)):
        by_rater[rater].append(index)
    for rater, own in by_rater.items():
        whole, fraction = (min(len(numerals[at][1][part]) for at in own) for part in (1, 2))
        for read, digits in (numerals[at] for at in own if at in merged):
            leads = len(digits[1]) > max(whole, 1) and digits[1].startswith("0")
            trails = len(digits[2]) > fraction and digits[2].endswith("0") and int(digits[2])
            if leads or trails:
                others = {each.written for each in families[meaning(read.written)].values()}
                other = min(others - {read.written}, key=repr)
                clash = (
                    f"{uses.place(rater)} holds {quoted(read.written)} and another {quoted(other)}"
                )
                return [_one_label_or_two(clash)]
    return []


def _one_label_or_two(clash: str) -> Problem:
    return Problem(
        Reason.AMBIGUOUS_LABELS,
        f"{clash}, which may or may not be one label; to merge them, give each the same new name "
        "in label_map, and to keep them apart, list every label in labels",
    )
