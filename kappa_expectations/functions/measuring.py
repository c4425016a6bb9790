"""Measure agreement without a GX context."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.disputes import find_disputes
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.outcome import describe
from kappa_expectations.gate.verdict import no_items
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.states import Source
from kappa_expectations.model.values import Label


@dataclass(frozen=True)
class Agreement:
    """A measured coefficient. Its figures are None where they are undefined.

    `details` has all that an expectation's result has. It is worked out when first read.
    """

    coefficient: str
    value: float | None
    standard_error: float | None
    confidence_interval: tuple[float, float] | None
    n_items: int
    coverage: float
    observed_agreement: float | None
    expected_agreement: float | None
    _measurement: Measurement = field(repr=False, compare=False)

    @cached_property
    def details(self) -> dict[str, Any]:
        return describe(self._measurement)

    @property
    def summary(self) -> str:
        return str(self.details["summary"])

    @property
    def labels(self) -> list[Label] | None:
        return self.details.get("labels")

    @property
    def confusion_matrix(self) -> list[list[int]] | None:
        return self.details.get("confusion_matrix")

    @property
    def max_kappa(self) -> float | None:
        return self.details.get("max_kappa")

    @property
    def groups(self) -> list[dict[str, Any]]:
        return list(self.details.get("groups", ()))

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(self.details["findings"])

    def __str__(self) -> str:
        return self.summary


def cohen_kappa(a: Iterable[Any], b: Iterable[Any], **options: Any) -> Agreement:
    """Cohen's kappa of two sequences, paired by position: (po - pe) / (1 - pe).

    po is the share of items that the two agree on, and pe the share that they would agree on
    by chance, given how often each uses each label (Cohen 1960). `options` are those of
    `agreement`, with the columns named "a" and "b".

    >>> cohen_kappa(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"]).value
    0.5
    """
    for sequence in (a, b):
        if isinstance(sequence, str | bytes | Mapping | set | pd.DataFrame):
            raise TypeError(f"expected a sequence of labels, not a {type(sequence).__name__}")
    if isinstance(a, pd.Series) and isinstance(b, pd.Series) and _reordered(a.index, b.index):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            "the two series hold the same index in different orders; pass b.reindex(a.index) "
            "to pair them by index, or b.to_numpy() to pair them by position",
        )
    return agreement({"a": a, "b": b}, column_A="a", column_B="b", **options)


def agreement(frame: Any, other: Any = None, **fields: Any) -> Agreement:
    """Any coefficient on a pandas frame, an Arrow table or a mapping of columns.

    `fields` are an expectation's input fields and options, without those that judge. With
    `other`, the two frames are joined on `key_columns`. Data that cannot be measured raises
    `DataError`.

    >>> panel = {"a": list("xyxy"), "b": list("xyxy"), "c": ["x", None, "y", "y"]}
    >>> found = agreement(panel, column_list=["a", "b", "c"], coefficient="krippendorff_alpha")
    >>> round(found.value, 3)
    0.667
    """
    check = Check.of(fields, judge=False)
    measurement = measure(check, frame_source(check, frame, other))
    estimate, rated = measurement.estimate, measurement.rated
    interval = estimate.interval
    return Agreement(
        coefficient=check.method.coefficient,
        value=estimate.value,
        standard_error=estimate.standard_error,
        confidence_interval=None if interval is None else (interval[0], interval[1]),
        n_items=rated.n_items,
        coverage=rated.n_items / rated.total_items,
        observed_agreement=estimate.observed_agreement,
        expected_agreement=estimate.expected_agreement,
        _measurement=measurement,
    )


def disputed_items(
    frame: Any, other: Any = None, *, id_columns: Sequence[str] = (), **fields: Any
) -> pd.DataFrame:
    """Every item on which the raters disagree, worst first, for relabelling.

    It takes what `agreement` takes. With a column per rater, `id_columns` name the items, and
    default to the frame's index.

    >>> feeds = {"id": [7, 8], "a": ["x", "y"], "b": ["x", "x"]}
    >>> disputed_items(feeds, column_A="a", column_B="b", id_columns=["id"])
       id  a  b  disagreement
    0   8  y  x           1.0
    """
    check = Check.of(fields, judge=False)
    return all_disputes(check, frame_source(check, frame, other), id_columns)


def all_disputes(check: Check, source: Source, id_columns: Sequence[str]) -> pd.DataFrame:
    measurement = measure(check, source)
    names = [id_columns] if isinstance(id_columns, str) else id_columns
    return find_disputes(measurement, source, names, None).to_frame(measurement)


def measure(check: Check, source: Source) -> Measurement:
    measurement = Measurement.of(check, source.count(check.counted_layout))
    if not measurement.is_measured:
        raise DataError(*measurement.obstacles or [no_items(measurement.rated)])
    return measurement


def frame_source(check: Check, frame: Any, other: Any) -> MemorySource:
    if isinstance(check.layout, Join) != (other is not None):
        raise ValueError("a second frame goes together with column and key_columns")
    return MemorySource(_table(frame), None if other is None else _table(other))


def _table(frame: Any) -> Any:
    if isinstance(frame, pd.DataFrame | pa.Table | Mapping):
        return frame
    if hasattr(frame, "__arrow_c_stream__"):
        return pa.table(frame)
    raise TypeError(f"expected a frame, a table or a dict of columns, not a {type(frame).__name__}")


def _reordered(first: pd.Index, second: pd.Index) -> bool:
    if len(first) != len(second) or first.equals(second):
        return False
    return bool(first.is_unique and second.is_unique and first.isin(second).all())
