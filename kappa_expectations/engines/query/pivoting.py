"""Continuous scores in a row per rating or in two feeds, laid side by side to be summed.

Repeats and missing ids are left to the patterns, which can settle and explain them.
"""

from dataclasses import replace
from functools import reduce
from operator import or_

from kappa_expectations.engines.query.algebra import Expr, Functions, Kind
from kappa_expectations.engines.query.fetching import count, same, whole_numbers
from kappa_expectations.engines.query.join import JoinPlan
from kappa_expectations.engines.query.long import LongPlan
from kappa_expectations.engines.query.reader import numbered
from kappa_expectations.engines.query.sums import (
    sample_if_continuous,
    score,
    sum_scores,
    summable,
    without,
)
from kappa_expectations.model.states import ScoreTally
from kappa_expectations.model.values import in_display_order, plain

_MOST_RATERS = 50


def sum_long(plan: LongPlan) -> ScoreTally | None:
    layout, reader, f = plan.layout, plan.reader, plan.f
    if not layout.scores or not summable(layout.scores, [(reader, layout.label)]):
        return None
    columns = {
        "score": score(reader, layout.label, layout.scores),
        "rater": reader.key(layout.rater),
    }
    if not (sample := sample_if_continuous(reader.relation, columns)):
        return None
    by_rater = plan.rows.group(["rater"], {"n": count(plan.rows)}).fetch(_MOST_RATERS + 1)
    ids = by_rater["rater"]
    if not 2 <= len({plain(each) for each in ids} - {None}) == len(ids) <= _MOST_RATERS:
        return None
    by_name = {plain(each): each for each in ids}
    ids = [by_name[name] for name in in_display_order(by_name)]

    keys, segments = list(plan.keys), list(plan.segments)
    columns |= {own: reader.key(name) for own, name in plan.keys.items()}
    columns |= {own: reader.cell(name) for own, name in plan.segments.items()}
    rows = reader.relation.select(columns)
    pivot = {
        f"x{at}": f.call("max", f.when(f.column("rater") == f.bound(each), f.column("score")))
        for at, each in enumerate(ids)
    }
    repeats = _flag(f, count(rows) > f.count_distinct(f.column("rater")))
    items = rows.group([*keys, *segments], pivot | {"repeats": repeats})
    faults = [f.column("repeats") == f.constant(1), plan.keyless]
    if segments:
        faults.append(f.over(count(items), [f.column(key) for key in keys]) > f.constant(1))
    items = items.select(same(items, [*pivot, *segments]) | {"irregular": _flag(f, *faults)})
    ratings = list(zip(sample["rater"], sample["score"], strict=True))
    samples = {str(plain(each)): [value for who, value in ratings if who == each] for each in ids}
    sums = sum_scores(items, samples, layout.segments, layout.scores)
    n_rows = dict(zip(by_rater["rater"], by_rater["n"], strict=True))
    return sums and replace(sums, rows_given=whole_numbers([n_rows[each] for each in ids]))


def sum_join(plan: JoinPlan) -> ScoreTally | None:
    layout, f = plan.layout, plan.f
    feeds = [(reader, feed.label) for reader, feed in plan.sides[:2]]
    if len(layout.feeds) > 2 or not layout.scores or not summable(layout.scores, feeds):
        return None
    if any(plan.sides[0][0].is_boolean(name) for name in layout.segments):
        return None
    samples = {}
    for name, (reader, label) in zip(layout.raters, feeds, strict=True):
        columns = {"score": score(reader, label, layout.scores)}
        if not (sample := sample_if_continuous(reader.relation, columns)):
            return None
        samples[name] = sample["score"]
    if plan.keyless_rows().fetch(1)["alike"]:
        return None

    keys, zero, one = plan.joined(), f.constant(0), f.constant(1)
    in_batch, in_other = f.column("rows0"), f.column("rows1")
    scores = {
        f"x{side}": without(
            f, f.without_nan(f.cast(f.column(f"label{side}"), Kind.FLOAT)), layout.scores
        )
        for side in range(2)
    }
    segments = {own: f.column(f"trait0_{own[1:]}") for own in numbered("s", layout.segments)}
    causes = {
        "only_in_batch": _flag(f, in_other == zero),
        "only_in_other": _flag(f, in_batch == zero),
    }
    faults = [in_batch > one, in_other > one, *([in_batch == zero] if segments else [])]
    items = keys.select(scores | segments | causes | {"irregular": _flag(f, *faults)})
    sums = sum_scores(items, samples, layout.segments, layout.scores, list(causes))
    return sums and replace(sums, rows_given=sums.rows_given - [*sums.left_out.values()][::-1])


def _flag(f: Functions, *conditions: Expr) -> Expr:
    return f.when(reduce(or_, conditions), f.constant(1), f.constant(0))
