"""Plan how many items to label twice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kappa_expectations.functions.frames import check_on_frames
from kappa_expectations.functions.measuring import counted_rows, measure
from kappa_expectations.gate import constraints as takes
from kappa_expectations.model.confusion import TABLE_FIELDS
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.wording import figure, quoted
from kappa_expectations.stats.planning import MOST_ITEMS, POWER, Plan

_MOST_LABELS = 50
# Many labels make each table dear, so fewer are drawn.
_MOST_SAMPLES, _FEWEST_SAMPLES, _CELLS = 20_000, 4000, 400_000
# Shares become counts out of this many, so that a pilot and a model take one route.
_POPULATION = 1e14


def items_needed(
    *,
    kappa: float | None = None,
    min_value: float,
    prevalence: Sequence[float] | float | None = None,
    power: float = POWER,
    table: Any = None,
    weights: str | Sequence[Sequence[float]] | None = None,
    confidence_level: float = 0.95,
) -> int:
    """How many items two raters must both label to prove that Cohen's kappa reaches `min_value`.

    Proof is what `gate_on="lower_bound"` asks for. The answer comes from a seeded simulation of
    that gate, so it is the same every time.

    Args:
        kappa: The true kappa that you expect.
        min_value: The gate's minimum.
        prevalence: Each label's share of the items, in order; one share stands for two labels.
            By default there are two even labels.
        power: The share of such samples that must pass.
        table: In place of `kappa` and `prevalence`, a pilot's table, as `cohen_kappa` takes it.
        weights: The gate's weights.
        confidence_level: The gate's confidence level.

    Raises:
        ValueError: An argument is wrong, or ten million items would not be enough.

    >>> 360 <= items_needed(kappa=0.8, min_value=0.7) <= 390
    True
    """
    min_value = takes.THRESHOLD.parse("min_value", min_value)
    power = takes.CONFIDENCE.parse("power", power)
    if (kappa is None) == (table is None) or (table is not None and prevalence is not None):
        raise ValueError("give kappa, with any prevalence, or else a pilot's table")
    options: dict[str, Any] = {"weights": weights, "confidence_level": confidence_level}
    if table is None:
        table = _population(takes.SHARE.parse("kappa", kappa), prevalence)
    if len(table) > _MOST_LABELS:
        raise ValueError(f"a plan takes up to {_MOST_LABELS} labels; merge the rarest")
    if not hasattr(table, "columns"):
        options["labels"] = list(range(len(table)))
    rows = counted_rows(table, None)
    pilot = measure(*check_on_frames(rows, None, TABLE_FIELDS | options))
    expected = pilot.estimate.value if kappa is None else kappa
    if expected is None or expected <= min_value:
        shown = "undefined" if expected is None else figure(expected, min_value)
        raise ValueError(f"kappa is {shown}, so no number of items proves it over {min_value}")
    assert isinstance(pilot.rated.sample, Ratings)
    cells = pilot.rated.sample.compressed(keep_raters=True)
    n_samples = min(max(_CELLS // len(cells.size), _FEWEST_SAMPLES), _MOST_SAMPLES)
    needed = Plan(pilot.statistic, min_value, power).simulated(cells, n_samples)
    if needed > MOST_ITEMS:
        raise ValueError(f"it would take over {MOST_ITEMS:,} items; lower min_value or power")
    return int(needed)


def _population(kappa: float, prevalence: Sequence[float] | float | None) -> list[list[float]]:
    """Raters who agree on a share `kappa` of the items, and label the rest at random."""
    given = np.atleast_1d(np.array(0.5 if prevalence is None else prevalence, object)).tolist()
    shares = np.array([takes.SHARE.parse("each of prevalence", share) for share in given])
    if len(shares) == 1:
        shares = np.append(shares, 1 - shares)
    # Thirds are written as 0.33.
    if abs(shares.sum() - 1) > 0.02 or np.count_nonzero(shares) < 2:
        raise ValueError(
            f"prevalence must be two or more labels' shares, adding up to 1, not {quoted(given)}"
        )
    shares = shares[: _MOST_LABELS + 1] / shares.sum()
    table = kappa * np.diag(shares) + (1 - kappa) * np.outer(shares, shares)
    return list((table * _POPULATION).round().tolist())
