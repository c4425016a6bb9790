"""Get at what the gates of a run measured, which GX's results do not hold."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from kappa_expectations.gate.options import RULE_OPTIONS
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.gx.compat.origins import meta_of
from kappa_expectations.model.states import Source
from kappa_expectations.report import phrases
from kappa_expectations.report.results import Validation


class Validated(NamedTuple):
    """`open_source` reads the very batch that was judged, even if a later one has since arrived."""

    expectation: Any
    batch: Any
    outcome: Outcome
    id_columns: Sequence[str]
    open_source: Callable[[], AbstractContextManager[Source]]

    @property
    def name(self) -> str:
        config = self.expectation.configuration.to_json_dict()
        subject = phrases.subject(config["kwargs"]) + phrases.where(config["kwargs"])
        batch = Validation.of({"meta": meta_of(self.batch)}).title
        return f"{batch}: {config.get('description') or subject}"

    def measures_like(self, other: "Validated") -> bool:
        """Whether the two gates differ only in what they let pass."""
        ours, theirs = (
            each.expectation.dict(include=set(each.expectation.success_keys) - set(RULE_OPTIONS))
            | each.expectation.domain()
            for each in (self, other)
        )
        return self.batch is other.batch and ours == theirs


_seen: ContextVar[list[Validated]] = ContextVar("validated")


@contextmanager
def watching() -> Iterator[list[Validated]]:
    """The list holds each gate's batch in memory for as long as it is kept."""
    token = _seen.set([])
    try:
        yield _seen.get()
    finally:
        _seen.reset(token)


def report_to_watcher(validated: Validated) -> None:
    _seen.get([]).append(validated)
