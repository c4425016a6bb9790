"""Python lists and dicts for the runs of an array, made in bulk. Run i is ends[i]:ends[i + 1]."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kappa_expectations.model.arrays import Ints, combined_ids, count_keys
from kappa_expectations.model.collector import no_collections


def as_lists(values: Any, ends: Ints) -> Any:
    """
    >>> as_lists(np.array(["a", "b", "c"]), np.array([0, 2, 2, 3])).tolist()
    [['a', 'b'], [], ['c']]
    """
    lists = np.empty(len(ends) - 1, object)
    with no_collections():
        for runs, places in _by_length(ends):
            lists[runs] = np.fromiter(values[places].tolist(), object, len(runs))
    return lists


def as_counts(names: Any, name: Ints, times: Ints, ends: Ints) -> Any:
    """Few runs differ, and copying a dict is quicker than making one.

    >>> as_counts(np.array(["a", "b"]), np.array([1, 0]), np.array([3, 1]), np.array([0, 0, 2]))
    array([{}, {'b': 3, 'a': 1}], dtype=object)
    """
    dicts, most = np.empty(len(ends) - 1, object), int(times.max(initial=0)) + 1
    for runs, places in _by_length(ends):
        entries = [
            (name[at].astype(np.int64) * most + times[at], len(names) * most) for at in places.T
        ]
        kind, examples = combined_ids([(runs * 0, 1), *entries])
        keys, counts = names[name[places[examples]]].tolist(), times[places[examples]].tolist()
        made = np.fromiter(map(dict, map(zip, keys, counts)), object)
        dicts[runs] = np.fromiter(map(dict.copy, made[kind]), object, len(runs))
    return dicts


def _by_length(ends: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The runs of each length, and a row of places for each of them."""
    lengths = np.diff(ends)
    for length in count_keys(lengths)[0]:
        runs = (lengths == length).nonzero()[0]
        yield runs, ends[runs, None] + np.arange(length)
