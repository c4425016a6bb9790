"""A batch from continuous scores that the engine has already summed."""

from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import sum_by
from kappa_expectations.model.layouts import Layout, Long
from kappa_expectations.model.policy import Policy
from kappa_expectations.model.rated import Presence, Rated, Scale, Segments
from kappa_expectations.model.reasons import Problem
from kappa_expectations.model.score_sums import ITEM
from kappa_expectations.model.states import Coded, Scores, ScoreTally
from kappa_expectations.resolve.grid import read_grid
from kappa_expectations.resolve.segments import segment_ids


def resolve_sums(tally: ScoreTally, layout: Layout, policy: Policy) -> Rated:
    raters = tally.raters if isinstance(layout, Long) else layout.raters
    order = [tally.raters.index(name) for name in raters]
    listed, rated, compared = tally.counts[:, order]
    names = [name for name, scores in zip(raters, compared, strict=True) if scores]
    sums = replace(tally.sums, n_raters=len(names))
    whole = sums.merged(np.zeros(len(tally.items), np.int64), 1)
    segments = None
    if layout.segments:
        ids, keys = segment_ids({name: tally.traits[name] for name in layout.segments})
        segments = Segments(keys, sums.merged(ids, len(keys)), sum_by(ids, tally.items, len(keys)))
    n_items, total_items = round(whole.products[0, ITEM, ITEM]), int(tally.items.sum())
    unscored = total_items - n_items - sum(tally.left_out.values())
    return Rated(
        raters=names,
        scale=Scale([]),
        sample=whole,
        source_units=np.zeros(0, np.int64),
        n_items=n_items,
        total_items=total_items,
        left_out={"missing_label": unscored, **tally.left_out},
        presence=Presence(raters, listed, rated),
        segments=segments,
        n_disputed=tally.n_disputed,
        problems=_judge_words({tally.raters[at]: tally.words[at] for at in order}, policy),
    )


def _judge_words(words: dict[str, frozenset[object]], policy: Policy) -> list[Problem]:
    """The engine took them for gaps. The label rules see them as it did, among numbers."""
    n_rows = 1 + max(map(len, words.values()))
    if n_rows == 1:
        return []
    numbers = np.append(0, np.full(n_rows - 1, np.nan))
    columns = {
        name: Scores(numbers, Coded(np.arange(n_rows) % (len(own) + 1), [None, *own]))
        for name, own in words.items()
    }
    return read_grid(columns, n_rows, policy)[1].problems
