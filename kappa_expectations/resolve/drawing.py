"""How the items were drawn: the cluster and the sampling weight of each."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kappa_expectations.model.arrays import Bools, Ints, Reals, combined_ids, example_rows
from kappa_expectations.model.layouts import Layout
from kappa_expectations.model.ratings import Ratings
from kappa_expectations.model.reasons import Reason, data_error
from kappa_expectations.model.states import Coded, ItemTally
from kappa_expectations.model.values import LARGEST_NUMBER, Label, meaning
from kappa_expectations.model.wording import counted, listed, quoted
from kappa_expectations.resolve.segments import distinct_values


def weighs_something(traits: Mapping[str, Coded], layout: Layout) -> Bools | bool:
    """An item whose weight is 0 stands for nothing, and so is not there."""
    if layout.weight is None:
        return True
    codes, values = distinct_values(layout.weight, traits[layout.weight])
    return np.asarray(_numbers(values)[codes] != 0)


def as_drawn(ratings: Ratings, traits: Mapping[str, Coded], rows: Ints, layout: Layout) -> Ratings:
    """With clusters and sampling weights, which `rows` of the traits give for the units."""
    if layout.clusters:
        columns = [_cluster_ids(name, traits[name].take(rows)) for name in layout.clusters]
        ratings = replace(ratings, cluster=combined_ids(columns)[0])
    if layout.weight is not None:
        weights = _weights(layout.weight, traits[layout.weight].take(rows))
        ratings = replace(ratings, sampling=weights)
    return ratings


def traits_of_items(tally: ItemTally, layout: Layout) -> dict[str, Coded]:
    """Each item's cluster and weight, on which its rows must agree."""
    traits = {}
    for name in layout.draws:
        example = example_rows(tally.unit, len(tally.items))
        codes, values = distinct_values(name, tally.traits[name])
        same = (
            np.unique(_numbers(values), return_inverse=True)[1] if name == layout.weight else None
        )
        cell = codes if same is None else same[codes]
        if len(torn := np.unique(tally.unit[cell != cell[example][tally.unit]])):
            held = [values[at] for at in np.unique(codes[np.isin(tally.unit, torn)]).tolist()]
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"column {quoted(name)} differs between the rows of "
                f"{counted(tally.items[torn].sum(), 'item')}, where it holds {listed(held)}; "
                "an item has one cluster and one weight, so give all its rows the same",
            )
        traits[name] = Coded(codes[example], values)
    return traits


def _cluster_ids(name: str, column: Coded) -> tuple[Ints, int]:
    codes, values = distinct_values(name, column)
    if None in values[-1:]:
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"cluster_by column {quoted(name)} is empty for some items; give each its cluster, "
            "or a cluster of its own",
        )
    return codes, len(values)


def _weights(name: str, column: Coded) -> Reals:
    codes, values = distinct_values(name, column)
    weights = _numbers(values)
    if len(invalid := (~((weights >= 0) & (weights <= LARGEST_NUMBER))).nonzero()[0]):
        raise data_error(
            Reason.UNSUPPORTED_VALUES,
            f"weight_column {quoted(name)} holds {listed([values[at] for at in invalid])}; "
            "each item needs a finite weight, zero or more",
        )
    return np.asarray(weights[codes])


def _numbers(values: list[Label | None]) -> Reals:
    """NaN for what is no number."""
    meanings = ("" if each is None or isinstance(each, bool) else meaning(each) for each in values)
    return np.array([np.nan if isinstance(each, str) else float(each) for each in meanings])
