"""The distance that each value of `weights`, `level` or `span_match` stands for."""

from collections.abc import Sequence

import numpy as np

from kappa_expectations.model.compound import Members, SpanSet, compounds
from kappa_expectations.model.rated import Scale
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.wording import quoted
from kappa_expectations.stats import distances
from kappa_expectations.stats.matching import SpanDistance
from kappa_expectations.stats.sets import Jaccard, Masi

_OF_POSITIONS: dict[str, type[distances.Distance]] = {
    "linear": distances.Linear,
    "quadratic": distances.Quadratic,
    "ordinal": distances.Ordinal,
    "ratio": distances.Ratio,
}
_OF_SETS = {"jaccard": Jaccard, "masi": Masi}


def distance_for(
    metric: str | Sequence[Sequence[float]] | None, scale: Scale
) -> distances.Distance:
    wholes = compounds(scale.labels)
    if metric is not None and not isinstance(metric, str):
        if wholes:
            message = (
                f"a matrix of weights compares single labels, not sets like {quoted(wholes[-1])}"
            )
            raise data_error(Reason.UNSUPPORTED_VALUES, message)
        return distances.Custom(np.array(metric, float))
    if spans := [each for each in wholes if isinstance(each, SpanSet)]:
        return SpanDistance.of(spans, by_overlap=metric == "overlap")
    if metric in _OF_SETS:
        return _OF_SETS[metric].of(Members.of(wholes))
    if metric in _OF_POSITIONS and scale.positions is not None:
        return _OF_POSITIONS[metric](scale.positions)
    return distances.NOMINAL
