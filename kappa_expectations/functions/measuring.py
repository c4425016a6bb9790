"""Measure agreement without a GX context."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kappa_expectations.functions.frames import check_on_frames
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.disputes import find_disputes
from kappa_expectations.gate.measurement import Measurement
from kappa_expectations.gate.outcome import describe
from kappa_expectations.gate.verdict import no_items
from kappa_expectations.model.confusion import TABLE_FIELDS, as_counted_rows
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import Source
from kappa_expectations.model.values import Label

if TYPE_CHECKING:
    import pandas as pd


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


def cohen_kappa(
    a: Iterable[Any] | None = None,
    b: Iterable[Any] | None = None,
    *,
    table: Any = None,
    **options: Any,
) -> Agreement:
    """Cohen's kappa, (po - pe) / (1 - pe), of two sequences or of their confusion table.

    po is the share of items that the two agree on, and pe the share that they would agree on
    by chance, given how often each uses each label (Cohen 1960).

    Args:
        a: The first rater's labels.
        b: The second rater's, paired by position.
        table: In place of those, counts with the first rater's labels down the rows: a frame
            with labels for its index and columns, or a square of numbers in the order of `labels`.
        **options: Those of `agreement`, with the raters named "a" and "b".

    Raises:
        DataError: The data cannot be measured.
        TypeError: The labels are not two sequences or one table.

    >>> cohen_kappa(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"]).value
    0.5
    >>> cohen_kappa(table=[[20, 5], [10, 15]]).value
    0.4
    """
    if table is not None and a is None and b is None:
        return agreement(counted_rows(table, options.get("labels")), **TABLE_FIELDS, **options)
    if table is not None or a is None or b is None:
        raise TypeError("give two sequences of labels, or a confusion table as table=")
    for sequence in (a, b):
        if isinstance(sequence, str | bytes | Mapping | set) or hasattr(sequence, "columns"):
            raise TypeError(f"expected a sequence of labels, not a {type(sequence).__name__}")
    return agreement({"a": a, "b": b}, column_A="a", column_B="b", **options)


def agreement(frame: Any = None, other: Any = None, **fields: Any) -> Agreement:
    """Any coefficient, on ratings in any layout.

    Args:
        frame: A pandas or Polars frame, an Arrow table or a mapping of columns.
        other: A second frame, to join on `key_columns`.
        **fields: An expectation's input fields and options, without those that judge. In place
            of the frames, `feeds` maps any number of names to frames; `column`, `key_columns`
            and `order_column` may then map those names to each feed's own.

    Raises:
        DataError: The data cannot be measured.
        ValueError: An option is wrong or cannot apply.

    >>> panel = {"a": list("xyxy"), "b": list("xyxy"), "c": ["x", None, "y", "y"]}
    >>> found = agreement(panel, column_list=["a", "b", "c"], coefficient="krippendorff_alpha")
    >>> round(found.value, 3)
    0.667
    """
    check, source = check_on_frames(frame, other, fields)
    measurement = measure(check, source)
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
    frame: Any = None, other: Any = None, *, id_columns: Sequence[str] = (), **fields: Any
) -> "pd.DataFrame":
    """Every item on which the raters disagree, worst first, for relabelling.

    Args:
        frame: As for `agreement`, like `other` and `fields`.
        id_columns: With a column per rater, those that name the items. By default, the index.

    Raises:
        DataError: The data cannot be measured.
        ValueError: An option is wrong or cannot apply.

    >>> feeds = {"id": [7, 8], "a": ["x", "y"], "b": ["x", "x"]}
    >>> disputed_items(feeds, column_A="a", column_B="b", id_columns=["id"])
       id  a  b  disagreement
    0   8  y  x           1.0
    """
    return all_disputes(*check_on_frames(frame, other, fields), id_columns)


def all_disputes(check: Check, source: Source, id_columns: Sequence[str]) -> "pd.DataFrame":
    measurement = measure(check, source)
    names = [id_columns] if isinstance(id_columns, str) else id_columns
    return find_disputes(measurement, source, names, None).to_frame(measurement)


def measure(check: Check, source: Source) -> Measurement:
    measurement = Measurement.of(check, source.count(check.counted_layout))
    if not measurement.is_measured:
        raise DataError(*measurement.obstacles or [no_items(measurement.rated)])
    return measurement


def counted_rows(table: Any, labels: Sequence[Any] | None) -> dict[str, list[Any]]:
    if hasattr(table, "itertuples"):
        return as_counted_rows(list(table.index), list(table.columns), table.to_numpy().tolist())
    counts = [list(row) for row in table]
    names = range(len(counts)) if labels is None else list(labels)
    return as_counted_rows(names, names, counts)
