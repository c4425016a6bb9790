"""Find the batch of another asset that goes with the batch being validated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kappa_expectations.gx.compat.batches import Split, context_of, parameters_of
from kappa_expectations.model.reasons import DataError, Problem, Reason, data_error
from kappa_expectations.model.wording import listed, quoted


@dataclass(frozen=True)
class OtherFeed:
    """Where a feed is. Messages put `prefix` before a field's name, as the expectation does."""

    asset: str
    data_source: str | None = None
    batch_definition: str | None = None
    batch_parameters: dict[str, Any] | None = None
    prefix: str = "its "

    def __str__(self) -> str:
        return f"the other feed {quoted(self.asset)}"


def matching_batches(batch: Any, others: Sequence[OtherFeed]) -> list[Any]:
    """Raises one DataError that names every feed that is not there."""
    found = []
    problems = list(_half_read(Split.of(batch), batch, "the batch"))
    for other in others:
        try:
            found.append(_matching_batch(batch, other))
        except DataError as error:
            problems += error.problems
    if problems:
        raise DataError(*problems)
    return found


def _matching_batch(batch: Any, other: OtherFeed) -> Any:
    parameters, chosen = parameters_of(batch), other.batch_parameters or {}
    split = _split(_asset(batch, other), other, set(parameters))
    accepted = split.parameter_names
    parameters = {name: value for name, value in parameters.items() if name in accepted} | chosen
    if "path" in chosen:
        parameters = chosen
    elif unknown := sorted(accepted - parameters.keys()):
        # GX would take the latest, which need not be the one that goes with this batch.
        raise _not_found(
            f"{other} is split by {listed(unknown)} and this batch is not; "
            f"say which part to compare with in {other.prefix}batch_parameters"
        )
    if (found := split.load(parameters)) is None:
        raise data_error(Reason.NO_ITEMS, f"{other} has no batch for {parameters}")
    if "path" not in chosen and (problems := list(_half_read(split, found, str(other)))):
        raise DataError(*problems)
    return found


def _half_read(split: Split, batch: Any, name: str) -> Iterator[Problem]:
    """The files may be parts of the batch or revisions of it, and only their owner knows which."""
    if unread := split.passed_over(batch):
        yield Problem(
            Reason.LOW_COVERAGE,
            f"{name} matches {len(unread) + 1:,} files and GX reads only the last, leaving out "
            f"{listed(unread)}; merge them, or use a batch definition that matches one",
        )


def _asset(batch: Any, other: OtherFeed) -> Any:
    source = batch.datasource
    if other.data_source is not None:
        sources = context_of(batch).data_sources.all()
        if other.data_source not in sources:
            raise _not_found(
                f"the data source of {other}, {quoted(other.data_source)}, is not among "
                f"{listed(list(sources))}"
            )
        source = sources[other.data_source]
    names = sorted(source.get_asset_names())
    if other.asset not in names:
        raise _not_found(
            f"{other} is not among the assets of {quoted(source.name)}: {listed(names)}; "
            f"say where it is in {other.prefix}data_source"
        )
    asset = source.get_asset(other.asset)
    if asset.type == "dataframe":
        raise _not_found(
            f"{other} is a dataframe asset, which holds no data of its own; "
            "use a file or table asset, or compare frames with kx.agreement"
        )
    return asset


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
            f"name one of its batch definitions ({names}) in {other.prefix}batch_definition"
        )
    return Split.by(definitions[0])


def _not_found(message: str) -> DataError:
    return data_error(Reason.MISSING_COLUMN, message)
