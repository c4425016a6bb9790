"""Continuous scores have as many patterns as rows, so the engine sums them instead."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from operator import add
from typing import NamedTuple

import numpy as np

from kappa_expectations.engines.memory.adding import sum_states
from kappa_expectations.engines.query.algebra import Expr, Functions, Kind, Relation
from kappa_expectations.engines.query.building import count, flag, same
from kappa_expectations.engines.query.fetching import (
    Fetched,
    as_frame,
    fetch_state,
    n_rows,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import numbered
from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.layouts import Layout, ScoreRequest
from kappa_expectations.model.score_sums import ScoreSums, item_features
from kappa_expectations.model.states import ScoreTally
from kappa_expectations.model.values import LARGEST_NUMBER

_SAMPLE = 2000
_FEATURE_PAIRS = list(combinations_with_replacement(range(5), 2))


class Grid(NamedTuple):
    """`items` has a row for each item, and `samples` has some scores of each rater, by name.

    The columns are x0, x1... for the raters' scores, rows0, rows1... for how many rows each has,
    s0, s1... for the segments, and `irregular`, which is 1 where an item needs a closer look.
    """

    items: Relation
    samples: Mapping[str, Sequence[float | None]]


def score(f: Functions, cell: Expr, layout: Layout) -> Expr:
    """A float, or null for a gap or a code that stands for one."""
    codes = map(f.constant, layout.scores.missing if layout.scores else ())
    number = f.without_nan(f.cast(cell, Kind.FLOAT))
    return reduce(lambda kept, code: f.call("nullif", kept, code), codes, number)


def sample_if_continuous(rows: Relation) -> Fetched | None:
    """Some rows, unless they suggest that the patterns are few and so serve better."""
    sample = rows.fetch(_SAMPLE)
    distinct = len({value for values in sample.values() for value in values})
    return sample if n_rows(sample) == _SAMPLE and distinct > _SAMPLE / 10 else None


def sum_scores(grid: Grid, layout: Layout) -> ScoreTally | None:
    """None where sums will not do."""
    request, segments = layout.scores, numbered("s", layout.segments)
    assert request is not None
    centres = _centres([np.array(sample, float) for sample in grid.samples.values()], request)
    items, irregular = _items(grid.items, list(segments), centres, request), []

    def read(fetched: Fetched) -> ScoreTally:
        def by_rater(prefix: str) -> Reals:
            return np.array([fetched[f"{prefix}{at}"] for at in range(len(centres))], float)

        irregular.extend(fetched["any_unusable"])
        counts = np.nansum([by_rater(each) for each in ("listed", "given", "compared")], axis=2)
        return ScoreTally(
            raters=tuple(grid.samples),
            traits=as_frame(fetched, segments, layout).coded(layout.segments),
            sums=_read_sums(fetched, by_rater, centres if request.complete_items else centres[:1]),
            items=whole_numbers(fetched["n"]),
            counts=counts.astype(np.int64),
            ends=np.append(by_rater("least"), by_rater("most")),
            n_disputed=int(sum(fetched["disputed"])),
            words=(frozenset(),) * len(centres),
        )

    tally = sum_states(
        fetch_state(items.group(list(segments), _sums(items, centres)), read), layout
    )
    return tally if not any(irregular) and tally.suffices else None


def _centres(samples: Sequence[Reals], request: ScoreRequest) -> list[float]:
    """A typical score for each rater. Being a real score, it leaves equal scores exactly zero."""

    def middle(scores: Reals, otherwise: float) -> float:
        usable = np.sort(scores[np.abs(scores) <= LARGEST_NUMBER])
        return float(usable[len(usable) // 2]) if len(usable) else otherwise

    common = middle(np.concatenate(samples), 0.0)
    return [middle(own, common) if request.complete_items else common for own in samples]


def _items(
    scores: Relation, segments: Sequence[str], centres: Sequence[float], request: ScoreRequest
) -> Relation:
    """Each row's scores and features. The features are null where the row cannot be used."""
    f = scores.functions
    raters, rows = ([f"{prefix}{at}" for at in range(len(centres))] for prefix in ("x", "rows"))
    zero, one = f.constant(0), f.constant(1)
    faults = [f.call("abs", f.column(own)) > f.constant(LARGEST_NUMBER) for own in raters]
    faults += [f.column("irregular") == one, *(f.column(own) > one for own in rows)]
    given = [flag(scores, ~f.is_null(f.column(own))) for own in raters]
    kept = same(scores, [*raters, *rows, *segments])
    sized = scores.select(
        kept | {"size": f.cast(reduce(add, given), Kind.FLOAT), "unusable": flag(scores, *faults)}
    )
    needed = f.constant(len(raters) if request.complete_items else 2)
    used = (f.column("size") >= needed) & (f.column("unusable") == zero)
    kept |= same(scores, ["unusable"])
    centred = [f.column(own) - f.constant(at) for own, at in zip(raters, centres, strict=True)]
    anchored = sized.select(
        kept
        | {"used": f.when(used, f.column("size"))}
        | {"anchor": f.when(used, f.call("coalesce", *centred))}
    )
    gaps = [f.call("coalesce", score - f.column("anchor"), zero) for score in centred]
    totalled = anchored.select(
        kept
        | same(scores, ["used", "anchor"])
        | {"gaps": reduce(add, gaps), "squares": reduce(add, (gap * gap for gap in gaps))}
    )
    size, *others = (f.column(name) for name in ("used", "anchor", "gaps", "squares"))
    features = [size / size, *item_features(size, *others)]
    return totalled.select(kept | {f"f{at}": feature for at, feature in enumerate(features)})


def _sums(items: Relation, centres: Sequence[float]) -> dict[str, Expr]:
    f = items.functions
    scores = [f.column(f"x{at}") for at in range(len(centres))]
    differ = flag(items, *(own != f.call("coalesce", *scores) for own in scores))
    sums = {"n": count(items), "any_unusable": f.call("max", f.column("unusable"))}
    sums["disputed"] = f.call("count", f.when(differ == f.constant(1), f.column("f0")))
    for i, j in _FEATURE_PAIRS:
        sums[f"p{i}{j}"] = f.call("sum", f.column(f"f{i}") * f.column(f"f{j}"))
    for at, (own, centre) in enumerate(zip(scores, centres, strict=True)):
        used = own * f.column("f0")
        sums[f"listed{at}"] = f.call("sum", f.column(f"rows{at}"))
        sums[f"given{at}"], sums[f"compared{at}"] = f.call("count", own), f.call("count", used)
        sums[f"total{at}"] = f.call("sum", used - f.constant(centre))
        sums[f"least{at}"], sums[f"most{at}"] = f.call("min", own), f.call("max", own)
        sums[f"low{at}"], sums[f"high{at}"] = f.call("min", used), f.call("max", used)
    return sums


def _read_sums(
    fetched: Fetched, by_rater: Callable[[str], Reals], centres: Sequence[float]
) -> ScoreSums:
    products = np.zeros((n_rows(fetched), 5, 5))
    for i, j in _FEATURE_PAIRS:
        products[:, i, j] = products[:, j, i] = np.nan_to_num(np.array(fetched[f"p{i}{j}"], float))
    return ScoreSums(
        products=products,
        centres=np.tile(centres, (len(products), 1)),
        rater_totals=np.nan_to_num(by_rater("total"))[: len(centres)].T,
        low=np.fmin.reduce(by_rater("low"), initial=np.inf),
        high=np.fmax.reduce(by_rater("high"), initial=-np.inf),
        n_raters=len(by_rater("low")),
    )
