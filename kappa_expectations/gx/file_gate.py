"""A check on files, as the expectation that GX would have for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kappa_expectations.engines.files import FileSource
from kappa_expectations.gx.documents import comparison, expectation_type, row_condition
from kappa_expectations.io import DataFile

if TYPE_CHECKING:
    from kappa_expectations.gx.base import AgreementExpectation

__all__ = ["FileGate", "asset_name", "comparison", "row_condition"]


@dataclass(frozen=True)
class FileGate:
    """`fields` are the expectation's, apart from the row condition and the other asset."""

    name: str
    fields: Mapping[str, Any]
    source: FileSource
    id_columns: Sequence[str]

    @property
    def source_names(self) -> list[str]:
        """Each file has a data source of its own, which holds an asset named after the file."""
        return [self.name, f"{self.name}_other"][: len(self.source.files)]

    @property
    def all_fields(self) -> dict[str, Any]:
        tests = [comparison(*condition) for condition in self.source.keep.conditions]
        fields = {**self.fields, **row_condition([tests])}
        for other in self.source.files[1:]:
            fields |= {"other_asset": asset_name(other), "other_data_source": self.source_names[1]}
        return fields

    def expectation(self, **changes: Any) -> "AgreementExpectation":
        from great_expectations.expectations.registry import get_expectation_impl

        fields = self.all_fields | changes
        kind: Any = get_expectation_impl(expectation_type(fields))
        expectation: AgreementExpectation = kind(**fields)
        return expectation


def asset_name(file: DataFile) -> str:
    return file.path.absolute().name
