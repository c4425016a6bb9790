"""An agreement gate for a test suite."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from kappa_expectations.functions.frames import check_on_frames
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import count, evaluate
from kappa_expectations.report.brief import brief_of
from kappa_expectations.report.results import Gate


def assert_agreement(
    frame: Any = None, other: Any = None, *, id_columns: Sequence[str] = (), **fields: Any
) -> None:
    """Raise an AssertionError that explains itself, unless the expectation would pass.

    Args:
        frame: As for `agreement`, like `other`.
        id_columns: Columns by which the explanation names the most disputed items.
        **fields: An expectation's input fields and options.

    Raises:
        AssertionError: The gate fails, for poor agreement or for data that cannot be measured.
        ValueError: An option is wrong or cannot apply.

    >>> labels = {"model": list("xyxy"), "gold": list("xyxy")}
    >>> assert_agreement(labels, column_A="model", column_B="gold", min_value=0.8)
    """
    __tracebackhide__ = True
    check, source = check_on_frames(frame, other, fields, judge=True)
    rule = check.rule
    if rule and (rule.baseline == "history" or rule.history or rule.series or rule.baseline_since):
        raise ValueError("a history needs a project's stored runs; give baseline a number here")
    outcome = evaluate(check, count(source, check.counted_layout))
    if outcome.success:
        return
    from kappa_expectations.report.terminal import explain

    listing = Listing("SUMMARY", [id_columns] if isinstance(id_columns, str) else id_columns)
    outcome = with_disputes(outcome, listing, lambda: nullcontext(source))
    gate = Gate({"expectation_config": {"kwargs": fields}, "result": outcome.result})
    raise AssertionError(explain(brief_of(gate)).rstrip())
