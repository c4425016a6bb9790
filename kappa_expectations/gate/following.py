"""Run a check as one of a series: read its past, judge the batch, and record the run."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from functools import cached_property
from typing import Any

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.inputs import FIELDS, inputs_among, parse
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gate.outcome import Outcome
from kappa_expectations.model.reasons import Reason
from kappa_expectations.series.folder import Folder
from kappa_expectations.series.identity import Identity, Stream, Terms, identify
from kappa_expectations.series.past import Past, Store
from kappa_expectations.series.run import Run, StoreError

Judge = Callable[[Past | None], Outcome]
# The batches before a date, other than those of some dates: oldest first, with their dates.
EarlierBatches = Callable[[str, Collection[str]], Iterable[tuple[str, Judge]]]

MOST_MEASURED = 7

_SELECTION = ("row_condition", "as_of", "feeds")
_WHERE_KEPT = ("history", "series")


def is_followed(check: Check) -> bool:
    return check.rule is not None and (check.rule.baseline, check.rule.history) != (None, None)


def selects_data(name: str) -> bool:
    """These fields may hold dates that move with the batch's."""
    return name in _SELECTION or name.startswith("other_")


def terms_of(kwargs: Mapping[str, Any]) -> Terms:
    """The same for an expectation's fields however they were spelled, and whenever stored."""
    defaults = {name: option.default for name, option in OPTIONS.items()}
    # Another plugin's result may look like ours, and name no ratings.
    with suppress(ValueError):
        defaults["coefficient"] = inputs_among(kwargs).coefficient
    given = {name: _parsed(name, value) for name, value in kwargs.items()}
    given = {name: value for name, value in given.items() if value != defaults.get(name)}
    selection = {name: given.pop(name) for name in list(given) if selects_data(name)}
    judging = {name for name, option in OPTIONS.items() if not option.changes_value}
    return Terms(
        selection,
        {name: given[name] for name in (given.keys() & FIELDS) - judging},
        {name: given[name] for name in (given.keys() & judging).difference(_WHERE_KEPT)},
        given.get("series"),
    )


@dataclass(frozen=True)
class Following:
    """`config` is the expectation's, as JSON, and `batch` names the batch for people."""

    check: Check
    config: Mapping[str, Any]
    stream: Stream
    batch: str
    time: datetime = field(default_factory=lambda: datetime.now(timezone.utc))

    @cached_property
    def identity(self) -> Identity:
        return identify(self.stream, terms_of(self.config["kwargs"]), self.time)

    def judged(
        self, judge: Judge, store: Store | None = None, earlier: EarlierBatches | None = None
    ) -> Outcome:
        """`store` is used unless the rule names a history. Failing to use either fails the gate."""
        rule = self.check.rule
        assert rule is not None
        folder = Folder(rule.history) if rule.history else None
        past = Past.before(self.identity, self.time, rule.baseline_since)
        try:
            if (kept := folder or store) and rule.baseline is not None:
                past = past.read_from(kept)
            if rule.baseline == "history":
                if earlier and self.identity.date and past.dated().baseline() is None:
                    past = self._measured(past.dated(), earlier) or past
                if folder and not past.runs and not rule.series:
                    past = replace(past, namesakes=folder.namesakes(self.identity.series))
            outcome = judge(past)
            if folder:
                folder.add(self._run(self.identity, outcome))
        except StoreError as error:
            return judge(replace(past, obstacle=str(error)))
        return outcome

    def _measured(self, past: Past, earlier: EarlierBatches) -> Past | None:
        """Each is judged against those before it, so that a fall does not become the baseline."""
        dropped = (run for run in past.runs if Reason.DROPPED in run.reasons)
        runs: list[Run] = []
        known = {run.position for run in dropped if past.is_of_this_level(run)}
        for date, judge in earlier(past.position, known):
            if date >= (past.since or ""):
                identity = replace(self.identity, date=date)
                outcome = judge(Past(identity, date, past.since, tuple(runs)))
                runs.append(self._run(identity, outcome))
        by_date = {run.position: run for run in (*past.runs, *runs)}
        in_order = [by_date[at] for at in sorted(by_date)]
        return replace(past, runs=in_order, measured=len(runs)) if runs else None

    def _run(self, identity: Identity, outcome: Outcome) -> Run:
        result = {"success": outcome.success, "result": outcome.result}
        return Run.of(
            identity, self.time, self.batch, {**result, "expectation_config": self.config}
        )


def _parsed(name: str, value: Any) -> Any:
    """A stored value that would be refused today stays as it is."""
    with suppress(ValueError):
        return parse(name, value) if name in FIELDS else value
    return value
