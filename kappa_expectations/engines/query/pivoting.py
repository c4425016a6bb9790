"""Continuous scores in each layout, laid side by side to be summed.

Repeats and missing ids are left to the patterns, which can settle and explain them.
"""

from dataclasses import replace

from kappa_expectations.engines.query.algebra import NUMBERS, Relation
from kappa_expectations.engines.query.building import count, flag, same
from kappa_expectations.engines.query.join import JoinPlan
from kappa_expectations.engines.query.long import LongPlan
from kappa_expectations.engines.query.reader import Reader, numbered
from kappa_expectations.engines.query.sums import Grid, sample_if_continuous, score, sum_scores
from kappa_expectations.engines.query.wide import WidePlan
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.states import ScoreTally, are_few
from kappa_expectations.model.values import in_display_order, plain

_MOST_RATERS = 50


def sum_wide(plan: WidePlan) -> ScoreTally | None:
    layout, reader, one = plan.layout, plan.reader, plan.reader.f.constant(1)
    if not _summable(layout, [(reader, name) for name in layout.raters]):
        return None
    raters = numbered("x", layout.raters)
    scores = {own: score(reader.f, reader.raw(name), layout) for own, name in raters.items()}
    if not (sample := sample_if_continuous(reader.relation.select(scores))):
        return None
    columns = {own: reader.cell(name) for own, name in numbered("s", layout.segments).items()}
    columns |= dict.fromkeys(numbered("rows", layout.raters), one)
    items = reader.relation.select(scores | columns | {"irregular": reader.f.constant(0)})
    return sum_scores(Grid(items, {name: sample[own] for own, name in raters.items()}), layout)


def sum_long(plan: LongPlan) -> ScoreTally | None:
    layout, f, rows = plan.layout, plan.f, plan.rows
    if not _summable(layout, [(plan.reader, layout.label)]):
        return None
    rater, value = f.column("rater"), score(f, f.column("label"), layout)
    if not (sample := sample_if_continuous(rows.select({"rater": rater, "score": value}))):
        return None
    ids = rows.group(["rater"], {"n": count(rows)}).fetch(_MOST_RATERS + 1)["rater"]
    by_name = {plain(each): each for each in ids}
    if (
        None in by_name
        or not 2 <= len(set(map(rater_identity, by_name))) == len(ids) <= _MOST_RATERS
    ):
        return None
    pivot, samples = {}, {}
    for at, name in enumerate(in_display_order(by_name)):
        is_theirs = rater == f.bound(by_name[name])
        pivot[f"x{at}"] = f.call("max", f.when(is_theirs, value))
        pivot[f"rows{at}"] = f.call("count", f.when(is_theirs, f.constant(1)))
        ratings = zip(sample["rater"], sample["score"], strict=True)
        samples[str(name)] = [given for who, given in ratings if who == by_name[name]]
    items, faults = rows.group([*plan.keys, *plan.traits], pivot), [plan.keyless]
    if plan.traits:
        faults.append(f.over(count(items), [f.column(key) for key in plan.keys]) > f.constant(1))
    items = items.select(same(items, [*pivot, *plan.traits]) | {"irregular": flag(items, *faults)})
    return sum_scores(Grid(items, samples), layout)


def sum_join(plan: JoinPlan) -> ScoreTally | None:
    layout, f = plan.layout, plan.f
    feeds = list(zip(plan.readers, layout.label_columns, strict=False))
    if len(feeds) > 2 or not _summable(layout, feeds) or plan.booleans:
        return None
    samples = {}
    for name, (reader, label) in zip(layout.raters, feeds, strict=True):
        scores = reader.relation.select({"score": score(f, reader.raw(label), layout)})
        if not (sample := sample_if_continuous(scores)):
            return None
        samples[name] = sample["score"]
    if plan.keyless_rows().fetch(1)["alike"]:
        return None
    keys: Relation = plan.joined()
    columns = {f"x{at}": score(f, f.column(f"label{at}"), layout) for at in range(2)}
    columns |= {f"s{at}": f.column(f"trait0_{at}") for at in range(len(layout.segments))}
    # A key that the batch lacks has its segment from the other feed, or has none.
    irregular = flag(keys, f.column("rows0") == f.constant(0)) if layout.segments else f.constant(0)
    items = keys.select(columns | same(keys, plan.rows) | {"irregular": irregular})
    if not (sums := sum_scores(Grid(items, samples), layout)):
        return None
    only_in_other, only_in_batch = (sums.items.sum() - sums.counts[0]).tolist()
    if plan.text_keys and are_few(sums.counts[0, 0] - only_in_batch, sums.counts[0]):
        return None
    return replace(sums, left_out={"only_in_batch": only_in_batch, "only_in_other": only_in_other})


def _summable(layout: Layout, columns: list[tuple[Reader, str]]) -> bool:
    """Text needs the label rules."""
    return layout.may_sum and all(reader.kind(name) in NUMBERS for reader, name in columns)
