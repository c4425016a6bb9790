"""A check's coefficient on one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kappa_expectations.diagnosis.evidence import Evidence
from kappa_expectations.gate.candidate import Candidacy
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.groups import Groups, measure_groups
from kappa_expectations.model.keys import rater_identity
from kappa_expectations.model.layouts import Long
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.result.candidate import Candidate
from kappa_expectations.model.states import State
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.resolve import resolve
from kappa_expectations.resolve.totals import row_of_totals
from kappa_expectations.stats.estimates import Estimate, Estimates
from kappa_expectations.stats.statistic import Statistic


@dataclass(frozen=True)
class Measurement:
    """Each part is computed when it is first asked for."""

    check: Check
    rated: Rated
    candidacy: Candidacy | None = None

    @classmethod
    def of(cls, check: Check, state: State) -> "Measurement":
        rated = resolve(state, check.layout, check.policy)
        if isinstance(check.layout, Long):
            check = _with_names_as_shown(check, rated.presence.raters)
        if check.method.candidate is None:
            return cls(check, rated)
        candidacy = Candidacy(check.method.candidate, rated)
        return cls(check, candidacy.compared, candidacy)

    @cached_property
    def obstacles(self) -> list[Problem]:
        """What keeps the coefficient from being computed."""
        rated, reference = self.rated, self.check.method.reference
        if rated.n_items and reference is not None and reference not in rated.raters:
            message = (
                f"the reference {quoted(reference)} rated nothing that another rater did; "
                f"the raters are {listed(rated.raters)}"
            )
            return [*rated.problems, Problem(Reason.MISSING_COLUMN, message)]
        return [*rated.problems, *row_of_totals(rated)]

    @property
    def is_measured(self) -> bool:
        return bool(self.rated.n_items) and not self.obstacles

    @cached_property
    def statistic(self) -> Statistic:
        method, rule = self.check.method, self.check.rule
        statistic = Statistic.of(
            self.check.coefficient,
            method.metric,
            self.rated.scale,
            method.confidence_level,
            rule.thresholds if rule else (),
            raters_sampled=method.raters_sampled,
        )
        return (
            replace(statistic, estimator=self.candidacy.estimator) if self.candidacy else statistic
        )

    @cached_property
    def _estimates(self) -> Estimates:
        return self.statistic(self.rated.sample) if self.is_measured else Estimates.undefined(1)

    @cached_property
    def estimate(self) -> Estimate:
        return self._estimates[0]

    @cached_property
    def candidate(self) -> Candidate | None:
        if not (self.candidacy and self.is_measured):
            return None
        return self.candidacy.result(self._estimates, self.statistic.distance, self.check.rule)

    @cached_property
    def groups(self) -> list[Groups]:
        if not self.is_measured:
            return []
        return list(measure_groups(self.rated, self.check.method.group_kinds, self.statistic))

    @cached_property
    def evidence(self) -> Evidence | None:
        """The ratings behind the estimate, unless an engine sent only their sums."""
        rated = self.rated
        if not self.is_measured or not isinstance(rated.sample, Ratings):
            return None
        return Evidence(
            ratings=rated.sample.unclustered[0],
            raters=rated.raters,
            labels=rated.scale.labels,
            statistic=self.statistic,
            estimate=self.estimate,
            reference=self.check.method.reference,
            is_cohen=self.check.method.coefficient == "cohen_kappa",
            is_clustered=rated.sample.cluster is not None,
        )


def _with_names_as_shown(check: Check, raters: Sequence[str]) -> Check:
    """An option may name a rater by any of their spellings."""
    method = check.method
    if not (method.reference or method.candidate):
        return check
    shown = {rater_identity(name): name for name in raters}
    reference, candidate = (
        name and shown.get(rater_identity(name), name)
        for name in (method.reference, method.candidate)
    )
    return replace(check, method=replace(method, reference=reference, candidate=candidate))
