"""A cell that holds a list travels as its JSON text, which every engine can count."""

import json

import numpy as np

from kappa_expectations.model.values import UnsupportedValueError, plain

LISTS = (list, tuple, set, frozenset, np.ndarray)


def list_as_text(cell: object) -> object:
    """Any other cell stays as it is.

    >>> list_as_text({"b", "a"}), list_as_text(np.array([[0, 4]])), list_as_text([])
    ('["a", "b"]', '[[0, 4]]', '[]')
    """
    try:
        return _encode(cell) if isinstance(cell, LISTS) else cell
    except (TypeError, ValueError):
        return _unsupported(cell)


def _member(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    try:
        return plain(value)
    except UnsupportedValueError:
        return _unsupported(value)


def _unsupported(value: object) -> object:
    """As a mapping it is refused where it is read, with the column's name."""
    return {"unsupported": repr(value)}


_encode = json.JSONEncoder(ensure_ascii=False, default=_member).encode
