"""Merge the raters' labels into one for each item."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kappa_expectations.functions.frames import check_on_frames
from kappa_expectations.gate.consensus import METHODS, find_consensus
from kappa_expectations.model.wording import listed, quoted

if TYPE_CHECKING:
    import pandas as pd


def consensus(
    frame: Any = None,
    other: Any = None,
    *,
    method: str = "majority",
    id_columns: Sequence[str] = (),
    **fields: Any,
) -> "pd.DataFrame":
    """A row for each item, with its merged label. It merges and does not gate.

    Args:
        frame, other, fields: Where the ratings are and how to read them, as for `agreement`.
        method: "majority" takes the most given label. "dawid_skene", for crowds, learns how each
            rater errs and takes the likeliest; the frame's `attrs` then hold its `rounds`, and
            whether it `converged`.
        id_columns: With a column per rater, the items' ids. The default is the frame's index.

    Returns:
        The ids, then `label` (None on a tie), `status` ("agreed", "majority", "tie", "single" or
        "unrated"), `confidence` (the label's share of the votes, or its probability), `votes`
        (each label's count) and `dissenters` (the raters who gave another label).

    Raises:
        DataError: A column is missing, a label is ambiguous, or repeated ratings conflict.
        ValueError: An option is wrong.

    >>> panel = {"a": ["x", "x", "x"], "b": ["x", "y", "y"], "c": ["x", "y", None]}
    >>> consensus(panel, column_list=["a", "b", "c"])
       index label    status  confidence             votes dissenters
    0      0     x    agreed    1.000000          {'x': 3}         []
    1      1     y  majority    0.666667  {'y': 2, 'x': 1}        [a]
    2      2  None       tie    0.500000  {'x': 1, 'y': 1}         []
    """
    if method not in METHODS:
        raise ValueError(f"method must be one of {listed(METHODS)}, not {quoted(method)}")
    check, source = check_on_frames(frame, other, fields)
    names = [id_columns] if isinstance(id_columns, str) else id_columns
    [merged] = find_consensus(check, source, names, method)
    return merged.to_frame()
