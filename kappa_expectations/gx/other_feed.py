"""Find the batch of another asset that goes with the batch being validated."""

from typing import Any, NamedTuple

from great_expectations.datasource.fluent.interfaces import Batch

from kappa_expectations.gx.compat.batches import Split, context_of, parameters_of
from kappa_expectations.model.layouts import Join
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.wording import listed, quoted


class OtherFeed(NamedTuple):
    asset: str
    data_source: str | None
    batch_definition: str | None
    batch_parameters: dict[str, Any] | None


def matching_batch(batch: Any, other: OtherFeed, layout: Join) -> Batch:
    asset = _asset(batch, other)
    parameters = parameters_of(batch)
    if asset.type == "dataframe":
        raise _not_found(
            f"the other feed {quoted(other.asset)} is a dataframe asset, which holds no data of "
            "its own; use a file or table asset, or compare two frames with kx.agreement"
        )
    split = _split(asset, other, set(parameters))
    accepted = split.parameter_names
    parameters = {name: value for name, value in parameters.items() if name in accepted}
    parameters |= other.batch_parameters or {}
    if unknown := sorted(accepted - parameters.keys()):
        # GX would take the latest, which need not be the one that goes with this batch.
        raise _not_found(
            f"the other feed {quoted(other.asset)} is split by {listed(unknown)} and this batch "
            "is not; say which part to compare with in other_batch_parameters"
        )
    if (found := split.load(parameters)) is None:
        raise data_error(
            Reason.NO_ITEMS, f"the other feed {quoted(other.asset)} has no batch for {parameters}"
        )
    if (
        layout.batch == layout.other
        and found.id == batch.id
        and found.batch_spec == batch.batch_spec
    ):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            "the other feed is this same batch and column, which would always agree; "
            "name another in other_asset or other_batch_parameters",
        )
    return found


def _asset(batch: Batch, other: OtherFeed) -> Any:
    source: Any = batch.datasource
    if other.data_source is not None:
        sources = context_of(batch).data_sources.all()
        if other.data_source not in sources:
            raise _not_found(
                f"other_data_source {quoted(other.data_source)} is not among "
                f"{listed(list(sources))}"
            )
        source = sources[other.data_source]
    names = sorted(source.get_asset_names())
    if other.asset not in names:
        raise _not_found(
            f"other_asset {quoted(other.asset)} is not among the assets of {quoted(source.name)}: "
            f"{listed(names)}; name its data source in other_data_source"
        )
    return source.get_asset(other.asset)


def _split(asset: Any, other: OtherFeed, parameters: set[str]) -> Split:
    """The named definition, else the only one, else the one that splits as the batch's does."""
    definitions = list(asset.batch_definitions)
    names = listed([definition.name for definition in definitions]) or "none"
    if other.batch_definition is not None:
        definitions = [each for each in definitions if each.name == other.batch_definition]
    elif not definitions and not Split(asset).has_paths:
        return Split(asset)
    elif len(definitions) > 1:
        definitions = [each for each in definitions if Split.by(each).parameter_names == parameters]
    if len(definitions) != 1:
        raise _not_found(
            f"it is not clear which batch of {quoted(other.asset)} to compare with; "
            f"name one of its batch definitions ({names}) in other_batch_definition"
        )
    return Split.by(definitions[0])


def _not_found(message: str) -> DataError:
    return data_error(Reason.MISSING_COLUMN, message)
