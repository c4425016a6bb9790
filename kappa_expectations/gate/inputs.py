"""The ways of saying where the ratings are."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from kappa_expectations.gate.constraints import COLUMNS, FEEDS, NAME, PANEL, Constraint
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.model.wording import joined


class Inputs(NamedTuple):
    """The fields that name the ratings, and the coefficient that they get by default."""

    required: Mapping[str, Constraint]
    coefficient: str
    optional: Mapping[str, Constraint] = {}


_KEYED = {"column": NAME, "key_columns": COLUMNS}
_FORMS = (
    Inputs({"column_A": NAME, "column_B": NAME}, "cohen_kappa"),
    Inputs({"column_list": PANEL}, "fleiss_kappa"),
    Inputs({"item_columns": COLUMNS, "rater_column": NAME, "label_column": NAME}, "fleiss_kappa"),
    Inputs({**_KEYED, "feeds": FEEDS}, "fleiss_kappa"),
    Inputs(_KEYED, "cohen_kappa", {"other_column": NAME, "other_key_columns": COLUMNS}),
)
_REQUIRED = {name: takes for form in _FORMS for name, takes in form.required.items()}
_OPTIONAL = {name: takes for form in _FORMS for name, takes in form.optional.items()}
FIELDS = {*_REQUIRED, *_OPTIONAL, *OPTIONS}


def inputs_among(names: Collection[str]) -> Inputs:
    for form in _FORMS:
        if set(form.required) <= set(names):
            return form
    forms = ", or ".join(joined(list(form.required)) for form in _FORMS)
    raise ValueError(f"say where the ratings are: {forms}")


def parse(name: str, value: object) -> Any:
    """One of `FIELDS` in plain JSON types. Raises a ValueError that names it."""
    if name in OPTIONS:
        return OPTIONS[name].parse(value)
    if name in _OPTIONAL and value is None:
        return None
    return (_REQUIRED | _OPTIONAL)[name].parse(name, value)
