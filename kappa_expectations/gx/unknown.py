"""Stand in for a saved expectation of an unknown type, which GX would skip and then erase."""

from typing import Any

from great_expectations.expectations.expectation import Expectation

from kappa_expectations.gx.compat.names import (
    ExpectationConfiguration,
    list_registered_expectation_implementations,
    register_expectation,
)
from kappa_expectations.model.wording import quoted


class UnknownExpectation(Expectation):
    """It keeps its arguments, so that the suite can be saved again, and it cannot pass."""

    class Config:
        extra = "allow"

    @classmethod
    def is_abstract(cls) -> bool:
        """GX would register it under a type made from the name of its class."""
        return True

    @property
    def configuration(self) -> ExpectationConfiguration:
        stored: Any = {**super().configuration.to_json_dict(), "type": self.expectation_type}
        return ExpectationConfiguration(**stored)

    def _validate(self, *arguments: Any, **options: Any) -> Any:
        raise LookupError(
            f"the saved expectation {quoted(self.expectation_type)} could not be loaded; correct "
            "its type in the suite, or import the module that defines it"
        )


def stand_in_for(kind: str) -> None:
    """Importing the real class later replaces the stand-in."""
    if kind not in list_registered_expectation_implementations():

        class StandIn(UnknownExpectation):
            pass

        StandIn.expectation_type = kind
        register_expectation(StandIn)
