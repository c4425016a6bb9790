"""Why a gate fails: a code for programs and a message for people."""

from dataclasses import dataclass
from enum import Enum


class Reason(str, Enum):
    BELOW_MIN = "below_min"
    ABOVE_MAX = "above_max"
    UNDEFINED = "undefined"
    NO_ITEMS = "no_items"
    TOO_FEW_ITEMS = "too_few_items"
    LOW_COVERAGE = "low_coverage"
    UNKNOWN_LABELS = "unknown_labels"
    AMBIGUOUS_LABELS = "ambiguous_labels"
    UNORDERED_LABELS = "unordered_labels"
    DUPLICATE_RATINGS = "duplicate_ratings"
    DUPLICATE_KEYS = "duplicate_keys"
    MISSING_COLUMN = "missing_column"
    UNSUPPORTED_VALUES = "unsupported_values"
    LIMIT_EXCEEDED = "limit_exceeded"
    GROUP_FAILED = "group_failed"
    DROPPED = "dropped"
    SAME_SOURCE = "same_source"
    NO_BASELINE = "no_baseline"
    BEHIND_PANEL = "behind_panel"


@dataclass(frozen=True)
class Problem:
    """The message is a clause, with no capital or full stop, so that several make one sentence."""

    reason: Reason
    message: str


class DataError(ValueError):
    """The data cannot be measured. `reason` is the first code that applies; `reasons` has all."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems
        self.reasons = list(dict.fromkeys(problem.reason.value for problem in problems))
        self.reason = self.reasons[0]

    def __str__(self) -> str:
        return "; ".join(f"{problem.reason.value}: {problem.message}" for problem in self.problems)


def data_error(reason: Reason, message: str) -> DataError:
    return DataError(Problem(reason, message))
