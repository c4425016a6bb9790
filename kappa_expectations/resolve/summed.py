"""A batch from continuous scores that the engine has already summed."""

import numpy as np

from kappa_expectations.model.arrays import sum_by
from kappa_expectations.model.layouts import Layout, Long, Wide
from kappa_expectations.model.rated import Presence, Rated, Scale, Segments
from kappa_expectations.model.score_sums import ITEM
from kappa_expectations.model.states import ScoreTally
from kappa_expectations.resolve.segments import segment_ids


def resolve_sums(tally: ScoreTally, layout: Layout) -> Rated:
    whole = tally.sums.merged(np.zeros(len(tally.items), np.int64), 1)
    segments = None
    if tally.segments:
        ids, keys = segment_ids({name: tally.segments[name] for name in layout.segments})
        totals = sum_by(ids, tally.items, len(keys))
        segments = Segments(keys, tally.sums.merged(ids, len(keys)), totals)
    n_items, total_items = round(whole.products[0, ITEM, ITEM]), int(tally.items.sum())
    given = dict(zip(tally.raters, tally.scores_given.tolist(), strict=True))
    raters = tally.raters if isinstance(layout, Long) else layout.raters
    order = [tally.raters.index(name) for name in raters]
    compared = dict(zip(tally.raters, tally.scores_compared.tolist(), strict=True))
    names = [name for name in raters if compared[name]]
    gaps = {name: total_items - given[name] for name in raters if isinstance(layout, Wide)}
    unscored = total_items - n_items - sum(tally.left_out.values())
    return Rated(
        raters=names,
        n_raters=len(names),
        scale=Scale([]),
        sample=whole,
        source_units=np.zeros(0, np.int64),
        n_items=n_items,
        total_items=total_items,
        left_out={"missing_label": unscored, **tally.left_out},
        presence=Presence(raters, tally.rows_given[order], tally.scores_given[order]),
        segments=segments,
        gaps=gaps,
    )
