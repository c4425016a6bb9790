"""Derive the JSON Schema of `details` from the typed result. `make schema` writes it."""

import json
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from importlib.resources import files
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from kappa_expectations.model.result.result import Result

SHIPPED = files("kappa_expectations") / "details.schema.json"
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def of_details():
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "details"}
    return head | _of(Result)


def _of(kind):
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return {}
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    if origin is Literal:
        return {"enum": list(parts)}
    if origin in (Union, UnionType):
        return _any_of(parts)
    if origin is not None:
        if len(parts) == 2 and parts[0] is str:
            return {"type": "object", "additionalProperties": _of(parts[1])}
        return {"type": "array", "items": _of(parts[0])}
    if is_typeddict(kind):
        properties = {name: _of(hint) for name, hint in get_type_hints(kind).items()}
        required = sorted(kind.__required_keys__)
        return {"type": "object", "properties": properties, "required": required}
    if is_dataclass(kind):
        return _of_record(kind)
    assert issubclass(kind, Enum), kind
    return {"enum": [each.value for each in kind]}


def _any_of(kinds):
    if len(kinds) == 1:
        return _of(kinds[0])
    if all(kind in _SCALARS for kind in kinds):
        return {"type": [_SCALARS[kind] for kind in kinds]}
    return {"anyOf": [_of(kind) for kind in kinds]}


def _of_record(kind):
    hints, properties = get_type_hints(kind), {}
    for each in fields(kind):
        hint = hints[each.name]
        present = [part for part in get_args(hint) if part is not NoneType]
        properties[each.name] = _any_of(present) if each.default is None and present else _of(hint)
    required = [each.name for each in fields(kind) if each.default is MISSING]
    return {"type": "object", "properties": properties, "required": required}


if __name__ == "__main__":
    SHIPPED.write_text(json.dumps(of_details(), indent=1) + "\n")
