"""A column per rater: one GROUP BY."""

from collections.abc import Mapping, Sequence

import numpy as np

from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.wide import wide_columns, wide_limits
from kappa_expectations.engines.query.algebra import Table
from kappa_expectations.engines.query.fetching import (
    Fetched,
    count,
    fetch_state,
    first_of_each,
    id_table,
    n_rows,
    whole_numbers,
)
from kappa_expectations.engines.query.reader import Reader, numbered
from kappa_expectations.engines.query.sums import (
    sample_if_continuous,
    score,
    sum_scores,
    summable,
)
from kappa_expectations.model.layouts import Wide
from kappa_expectations.model.limits import Limit
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Column, ScoreTally, Tally


def count_wide(table: Table, layout: Wide) -> Tally | ScoreTally:
    reader = Reader(table, layout.columns)
    if sums := _summed(reader, layout):
        return sums
    names = numbered("c", layout.columns)
    cells = reader.relation.select({own: reader.cell(name) for own, name in names.items()})
    fetched = fetch_state(cells.group(list(names), {"n": count(cells)}), _held(names, layout))
    return Tally(_columns(fetched, names, layout), whole_numbers(fetched["n"]))


def itemise_wide(table: Table, layout: Wide, id_columns: Sequence[str], most: int | None) -> Tally:
    if not id_columns:
        raise data_error(
            Reason.MISSING_COLUMN,
            "rows on this engine have no index; name id columns in unexpected_index_column_names",
        )
    reader = Reader(table, [*layout.columns, *id_columns])
    names, ids = numbered("c", layout.columns), numbered("k", id_columns)
    cells = reader.relation.select({own: reader.cell(name) for own, name in (names | ids).items()})
    fetched = fetch_state(first_of_each(cells, list(names), list(ids), most), {})
    rows = np.ones(n_rows(fetched), np.int64)
    return Tally(_columns(fetched, names, layout), rows, id_table(fetched, ids))


def _summed(reader: Reader, layout: Wide) -> ScoreTally | None:
    request, raters = layout.scores, numbered("x", layout.raters)
    if layout.count_column or not summable(request, ((reader, name) for name in layout.raters)):
        return None
    assert request is not None
    scores = {own: score(reader, name, request) for own, name in raters.items()}
    if not (sample := sample_if_continuous(reader.relation, scores)):
        return None
    segments = {own: reader.cell(name) for own, name in numbered("s", layout.segments).items()}
    rows = reader.relation.select(scores | segments | {"irregular": reader.f.constant(0)})
    samples = {name: sample[own] for own, name in raters.items()}
    return sum_scores(rows, samples, layout.segments, request)


def _held(names: Mapping[str, str], layout: Wide) -> dict[str, tuple[str, Limit]]:
    roles = wide_limits(layout)
    free = layout.raters if layout.scores else ()
    return {own: (name, roles[name]) for own, name in names.items() if name not in free}


def _columns(fetched: Fetched, names: Mapping[str, str], layout: Wide) -> dict[str, Column]:
    patterns = {name: fetched[own] for own, name in names.items()}
    return wide_columns(Frame(patterns, layout.columns), layout)
