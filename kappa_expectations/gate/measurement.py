"""A check's coefficient on one batch."""

from dataclasses import dataclass
from functools import cached_property

from kappa_expectations.diagnosis.evidence import Evidence
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.groups import Groups, measure_groups
from kappa_expectations.model.rated import Rated
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Problem, Reason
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

    @classmethod
    def of(cls, check: Check, state: State) -> "Measurement":
        return cls(check, resolve(state, check.layout, check.policy))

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
        return Statistic.of(
            self.check.coefficient,
            method.weights or method.level,
            self.rated.scale,
            method.confidence_level,
            rule.thresholds if rule else (),
        )

    @cached_property
    def estimate(self) -> Estimate:
        if not self.is_measured:
            return Estimates.undefined(1)[0]
        return self.statistic(self.rated.sample)[0]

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
            ratings=rated.sample.compressed(keep_raters=True),
            raters=rated.raters,
            labels=rated.scale.labels,
            statistic=self.statistic,
            estimate=self.estimate,
            reference=self.check.method.reference,
            is_cohen=self.check.method.coefficient == "cohen_kappa",
        )
