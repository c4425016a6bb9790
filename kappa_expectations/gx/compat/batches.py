"""A batch's parameters, and the other batches of its asset."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from great_expectations.datasource.fluent.interfaces import Batch
from great_expectations.exceptions.exceptions import NoAvailableBatchesError

from kappa_expectations.series.dates import Period, periods_in, rewritten

Parameters: TypeAlias = Mapping[str, Any]

# These say where one asset's own data is, and not which part of it.
_PLACES = ("path", "dataframe")
_DATE_PARTS = ("year", "month", "day")


def context_of(batch: Any) -> Any:
    return batch.datasource.data_context


def parameters_of(batch: Any) -> dict[str, Any]:
    """Which part of its asset the batch is, also where GX chose the latest by itself."""
    return _comparable(batch.batch_request.options)


class Split(NamedTuple):
    """An asset, and the way in which a batch definition cuts it into batches."""

    asset: Any
    partitioner: Any = None

    @classmethod
    def of(cls, batch: Any) -> "Split":
        return cls(batch.data_asset, batch.batch_request.partitioner)

    @classmethod
    def by(cls, definition: Any) -> "Split":
        return cls(definition.data_asset, definition.partitioner)

    @property
    def has_paths(self) -> bool:
        return "path" in self.asset.get_batch_parameters_keys()

    @property
    def is_listed(self) -> bool:
        """A folder that Spark reads whole does not say which dates it has."""
        return not self.asset.type.startswith("directory")

    @property
    def parameter_names(self) -> set[str]:
        if self.partitioner is None:
            return set()
        return set(self.asset.get_batch_parameters_keys(self.partitioner)) - set(_PLACES)

    def files(self, parameters: Parameters) -> list[dict[str, Any]]:
        """The path and parameters of each file whose name matches. GX reads only the last."""
        if not hasattr(self.partitioner, "regex"):
            return []
        wanted = _comparable(parameters).items()
        return [each for each in self._listed() if wanted <= _comparable(each).items()]

    def passed_over(self, batch: Any) -> list[str]:
        """The files that match the batch as well as the one that GX took for being the last."""
        *unread, last = [each["path"] for each in self.files(parameters_of(batch))] or [None]
        return unread if last == batch.batch_request.options.get("path") else []

    def typed(self, parameters: Parameters) -> dict[str, Any]:
        """As GX compares them: a column's values as numbers, and a file name's parts as spelled."""
        if not hasattr(self.partitioner, "regex"):
            return {name: _number_or_text(value) for name, value in parameters.items()}
        *_, spelled = {}, *self.files(parameters)
        return {
            name: spelled.get(name, str(value)) if name in _DATE_PARTS else value
            for name, value in parameters.items()
        }

    def before(self, parameters: Parameters) -> list[dict[str, Any]]:
        """The parameters of each batch that differs only by an earlier date, latest first."""
        today, rest = _dated(parameters)
        if today is None:
            return []
        found = ((*_dated(each), _comparable(each)) for each in self._listed())
        days = {day: each for day, others, each in found if day and day < today and others == rest}
        return [days[day] for day in sorted(days, reverse=True)]

    def load(self, parameters: Parameters) -> Batch | None:
        """The batch that is being validated stays the active one."""
        if hasattr(self.partitioner, "regex") and "path" not in parameters:
            if not (files := self.files(parameters)):
                return None
            parameters = {"path": files[-1]["path"]}
        else:
            parameters = {**parameters, **_comparable(parameters)}
        try:
            batch: Batch = self.asset.get_batch(self._request(parameters))
        except NoAvailableBatchesError:
            return None
        return batch

    def _listed(self) -> list[dict[str, Any]]:
        # A table's batches are listed with the asset's own metadata.
        names = {*self.parameter_names, "path"}
        listed = self.asset.get_batch_identifiers_list(self._request({}))
        return [{name: each[name] for name in each if name in names} for each in listed]

    def _request(self, parameters: Parameters) -> Any:
        options = dict(parameters) or None
        return self.asset.build_batch_request(options, partitioner=self.partitioner)


def _comparable(parameters: Parameters) -> dict[str, Any]:
    """The same for a table as for files, in any version of GX.

    >>> _comparable({"path": "eu_2027-03.csv", "year": "2027", "month": "03", "region": "01"})
    {'year': 2027, 'month': 3, 'region': '01'}
    """
    return {
        name: _number_or_text(value) if name in _DATE_PARTS else value
        for name, value in parameters.items()
        if name not in _PLACES and value is not None
    }


def _dated(parameters: Parameters) -> tuple[Period | None, Parameters]:
    """A batch's date, and its parameters with the date hidden."""
    own = _comparable(parameters)
    return max(periods_in(own), default=None), rewritten(own, lambda period: period.unit)


def _number_or_text(value: object) -> object:
    return int(value) if isinstance(value, str) and value.isdecimal() else value
