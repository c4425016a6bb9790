"""An agreement gate for a test suite."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from kappa_expectations.functions.measuring import frame_source
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import count, evaluate
from kappa_expectations.report.brief import brief_of
from kappa_expectations.report.results import Gate


def assert_agreement(
    frame: Any, other: Any = None, *, id_columns: Sequence[str] = (), **fields: Any
) -> None:
    """Raise an AssertionError that explains itself, unless the expectation would pass.

    It takes the frames that `agreement` takes, and an expectation's input fields and options.
    With `id_columns`, the explanation names the most disputed items.

    >>> labels = {"model": list("xyxy"), "gold": list("xyxy")}
    >>> assert_agreement(labels, column_A="model", column_B="gold", min_value=0.8)
    """
    __tracebackhide__ = True
    check = Check.of(fields)
    if check.rule and check.rule.baseline == "history":
        raise ValueError("baseline='history' needs a project's stored runs; give a number here")
    source = frame_source(check, frame, other)
    outcome = evaluate(check, count(source, check.counted_layout))
    if outcome.success:
        return
    from kappa_expectations.report.terminal import explain

    listing = Listing("SUMMARY", [id_columns] if isinstance(id_columns, str) else id_columns)
    outcome = with_disputes(outcome, listing, lambda: nullcontext(source))
    gate = Gate({"expectation_config": {"kwargs": fields}, "result": outcome.result})
    raise AssertionError(explain(brief_of(gate)).rstrip())
