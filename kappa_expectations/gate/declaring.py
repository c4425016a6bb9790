"""How an option is declared. Expectations' fields and the command's flags follow from it."""

from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any

from kappa_expectations.gate.constraints import Constraint


class Job(Enum):
    """What an option is for, in the order of the manual."""

    COEFFICIENT = "What to measure"
    LABELS = "Labels"
    ROWS = "Rows and repeats"
    THRESHOLDS = "What passes"
    GROUPS = "Groups and raters"
    DRIFT = "Drift"


@dataclass(frozen=True)
class Option:
    """`changes_value` is whether the whole batch's coefficient depends on it."""

    name: str
    type: Any
    default: Any
    takes: Constraint
    job: Job
    help: str
    changes_value: bool

    def parse(self, value: object) -> Any:
        unset = value is None and self.default is None
        return None if unset else self.takes.parse(self.name, value)


def option(
    default: Any, takes: Constraint, job: Job, help: str, *, changes_value: bool = False
) -> Any:
    declared = {"takes": takes, "job": job, "help": help, "changes_value": changes_value}
    return field(default=default, metadata=declared)


def declared_on(*classes: Any) -> dict[str, Option]:
    return {
        each.name: Option(each.name, each.type, each.default, **each.metadata)
        for kind in classes
        for each in fields(kind)
    }
