"""A short cut past the label rules, for a large vocabulary to which none of them applies."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kappa_expectations.model.arrays import example_rows
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.rated import Scale
from kappa_expectations.resolve.labels import MISSING, Labelled, Written
from kappa_expectations.resolve.spellings import NULL_AMONG_NUMBERS, Speller

_FEWEST_WORDS = 1000
# No number, list or error code, with no separator and no outer space.
_PLAIN = r"^[A-Za-z]([A-Za-z0-9_ .-]*[A-Za-z0-9_.-])?$"
_MAY_BE_RESERVED = r"^[A-Za-z]{1,5}$"


def plain_words(written: Written, policy: Policy) -> Labelled | None:
    """None unless each value is a word of its own, which the rules would take as it stands."""
    values: Sequence[Any] = written.values
    options = policy.labels, policy.renames, policy.missing_values, policy.label_separator
    if len(values) < _FEWEST_WORDS or policy.reading is not Reading.NAME or policy.compound:
        return None
    if any(options) or written.orders or not set(map(type, values)) <= {str, type(None)}:
        return None
    if not "".join(filter(None, values)).isascii():
        return None
    words = pa.array(values, pa.string())
    if not pc.all(pc.match_substring_regex(words, _PLAIN)).as_py():
        return None
    rank = pc.rank(pc.ascii_lower(words), tiebreaker="dense").to_numpy().astype(np.int64) - 1
    given = words.is_valid().to_numpy(zero_copy_only=False)
    labels = words.take(example_rows(rank, int(rank.max()) + 1)).drop_null()
    if len(labels) < given.sum():
        return None
    speller = Speller(policy)
    for word in labels.filter(pc.match_substring_regex(labels, _MAY_BE_RESERVED)).to_pylist():
        read = speller.read(word, None)
        if read is None or read.means != word.lower() or read.means in NULL_AMONG_NUMBERS:
            return None
    return Labelled(Scale(labels.to_pylist()), np.where(given, rank, MISSING)[written.codes], [])
