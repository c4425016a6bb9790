"""Continuous scores have as many patterns as rows, so the engine sums them instead."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from operator import add, or_

import numpy as np

from kappa_expectations.engines.query.algebra import NUMBERS, Expr, Functions, Kind, Relation
from kappa_expectations.engines.query.fetching import (
    Fetched,
    coded_segments,
    count,
    fetch_state,
    n_rows,
    same,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, numbered
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Reals
from kappa_expectations.model.layouts import ScoreRequest
from kappa_expectations.model.score_sums import ScoreSums, item_features
from kappa_expectations.model.states import ScoreTally
from kappa_expectations.model.values import LARGEST_NUMBER

_SAMPLE = 2000
_FEATURE_PAIRS = list(combinations_with_replacement(range(5), 2))


def summable(request: ScoreRequest | None, columns: Iterable[tuple[Reader, str]]) -> bool:
    """Text needs the label rules, and groups of raters need the ratings themselves."""
    return bool(request and request.may_sum) and all(
        reader.kind(name) in NUMBERS for reader, name in columns
    )


def score(reader: Reader, name: str, request: ScoreRequest) -> Expr:
    return without(reader.f, reader.number(name), request)


def without(f: Functions, number: Expr, request: ScoreRequest) -> Expr:
    """Null in place of the codes for a missing score."""
    codes = map(f.constant, request.missing)
    return reduce(lambda kept, code: f.call("nullif", kept, code), codes, number)


def sample_if_continuous(rows: Relation, columns: Mapping[str, Expr]) -> Fetched | None:
    """Some rows, unless they suggest that the patterns are few and so serve better."""
    sample = rows.select(columns).fetch(_SAMPLE)
    distinct = len({value for values in sample.values() for value in values})
    return sample if n_rows(sample) == _SAMPLE and distinct > _SAMPLE / 10 else None


def sum_scores(
    scores: Relation,
    samples: Mapping[str, Sequence[float | None]],
    segment_columns: Sequence[str],
    request: ScoreRequest,
    causes: Sequence[str] = (),
) -> ScoreTally | None:
    """None if any item needs a closer look than sums allow.

    `scores` has a row for each item, with columns x0, x1... for the raters that `samples` names,
    s0, s1... for the segments, and a 0 or 1 for `irregular` and for each cause of being left out.
    """
    f = scores.functions
    raters, segments = list(numbered("x", list(samples))), numbered("s", segment_columns)
    centres = _centres([np.array(sample, float) for sample in samples.values()], request)
    items = _items(scores, raters, [*segments, *causes], centres, request)
    sums = _sums(items, raters, centres)
    sums |= {f"n_{cause}": f.call("sum", f.column(cause)) for cause in causes}
    held = {own: (name, limits.SEGMENTS) for own, name in segments.items()}
    fetched = fetch_state(items.group(list(segments), sums), held)
    if any(fetched["any_unusable"]) or not any(fetched["p00"]):
        return None
    return ScoreTally(
        raters=tuple(samples),
        segments=coded_segments({name: fetched[own] for own, name in segments.items()}),
        sums=_read_sums(fetched, raters, centres, request),
        items=whole_numbers(fetched["n"]),
        rows_given=np.full(len(raters), sum(fetched["n"])),
        scores_given=np.array([sum(fetched[f"given_{own}"]) for own in raters]),
        scores_compared=np.array([sum(fetched[f"compared_{own}"]) for own in raters]),
        left_out={cause: int(sum(fetched[f"n_{cause}"])) for cause in causes},
    )


def _centres(samples: Sequence[Reals], request: ScoreRequest) -> list[float]:
    """A typical score for each rater. Being a real score, it leaves equal scores exactly zero."""

    def middle(scores: Reals, otherwise: float) -> float:
        usable = np.sort(scores[np.abs(scores) <= LARGEST_NUMBER])
        return float(usable[len(usable) // 2]) if len(usable) else otherwise

    common = middle(np.concatenate(samples), 0.0)
    return [middle(own, common) if request.complete_items else common for own in samples]


def _items(
    scores: Relation,
    raters: Sequence[str],
    carried: Sequence[str],
    centres: Sequence[float],
    request: ScoreRequest,
) -> Relation:
    """Each row's scores and features. The features are null where the row cannot be used."""
    f = scores.functions
    zero, one = f.constant(0), f.constant(1)
    huge = [f.call("abs", f.column(own)) > f.constant(LARGEST_NUMBER) for own in raters]
    given = [f.when(f.is_null(f.column(own)), zero, one) for own in raters]
    kept = same(scores, [*raters, *carried])
    sized = scores.select(
        kept
        | {"size": f.cast(reduce(add, given), Kind.FLOAT)}
        | {"unusable": f.when(reduce(or_, huge), one, f.column("irregular"))}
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


def _sums(items: Relation, raters: Sequence[str], centres: Sequence[float]) -> dict[str, Expr]:
    f = items.functions
    sums = {"n": count(items), "any_unusable": f.call("max", f.column("unusable"))}
    for i, j in _FEATURE_PAIRS:
        sums[f"p{i}{j}"] = f.call("sum", f.column(f"f{i}") * f.column(f"f{j}"))
    for own, centre in zip(raters, centres, strict=True):
        used = f.column(own) * f.column("f0")
        sums[f"given_{own}"] = f.call("count", f.column(own))
        sums[f"compared_{own}"] = f.call("count", used)
        sums[f"total_{own}"] = f.call("sum", used - f.constant(centre))
        sums[f"low_{own}"], sums[f"high_{own}"] = f.call("min", used), f.call("max", used)
    return sums


def _read_sums(
    fetched: Fetched, raters: Sequence[str], centres: Sequence[float], request: ScoreRequest
) -> ScoreSums:
    def by_rater(prefix: str) -> Reals:
        return np.array([fetched[f"{prefix}_{own}"] for own in raters], float).T

    products = np.zeros((n_rows(fetched), 5, 5))
    for i, j in _FEATURE_PAIRS:
        products[:, i, j] = products[:, j, i] = np.nan_to_num(np.array(fetched[f"p{i}{j}"], float))
    width = len(raters) if request.complete_items else 1
    return ScoreSums(
        products=products,
        centres=np.tile(centres[:width], (len(products), 1)),
        rater_totals=np.nan_to_num(by_rater("total"))[:, :width],
        low=np.fmin.reduce(by_rater("low"), axis=1, initial=np.inf),
        high=np.fmax.reduce(by_rater("high"), axis=1, initial=-np.inf),
        n_raters=int(by_rater("given").any(axis=0).sum()),
    )
