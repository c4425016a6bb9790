"""A check on files, as the expectation that GX would have for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kappa_expectations.engines.files import FileSource
from kappa_expectations.gate.documents import expectation_type
from kappa_expectations.gx.base import AgreementExpectation
from kappa_expectations.gx.compat.names import get_expectation_impl


@dataclass(frozen=True)
class FileGate:
    """`fields` are the expectation's."""

    name: str
    fields: Mapping[str, Any]
    source: FileSource
    id_columns: Sequence[str]

    @property
    def source_names(self) -> list[str]:
        """Each file has a data source of its own, which holds an asset named after the file."""
        others = [feed["data_source"] for feed in self.fields.get("feeds", ())]
        return [self.name, *filter(None, [self.fields.get("other_data_source")]), *others]

    def expectation(self, **changes: Any) -> AgreementExpectation:
        kind: Any = get_expectation_impl(expectation_type(self.fields))
        expectation: AgreementExpectation = kind(**{**self.fields, **changes})
        return expectation
