"""Stand in for a saved expectation of an unknown type, which GX would skip and then erase."""

from typing import Any

from great_expectations.expectations.expectation import Expectation

from kappa_expectations.gx.compat.names import list_registered_expectation_implementations
from kappa_expectations.model.wording import quoted


class UnknownExpectation(Expectation):
    """It keeps its arguments, so that the suite can be saved again, and it cannot pass."""

    class Config:
        extra = "allow"

    @classmethod
    def is_abstract(cls) -> bool:
        return cls.__name__ == "UnknownExpectation"

    def _validate(self, *arguments: Any, **options: Any) -> Any:
        raise LookupError(
            f"the saved expectation {quoted(type(self).__name__)} could not be loaded; correct "
            "its type in the suite, or import the module that defines it"
        )


def stand_in_for(kind: str) -> None:
    """Importing the real class later replaces the stand-in."""
    if kind not in list_registered_expectation_implementations():
        type(kind, (UnknownExpectation,), {"__module__": __name__})
