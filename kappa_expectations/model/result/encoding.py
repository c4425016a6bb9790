"""Typed results as strict JSON."""

from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any


def as_json(part: Any) -> Any:
    """A field whose default is None is there only where it applies. Any other None is a null."""
    if is_dataclass(part):
        values = ((each, getattr(part, each.name)) for each in fields(part))
        return {
            each.name: as_json(value)
            for each, value in values
            if value is not None or each.default is not None
        }
    if isinstance(part, list | tuple):
        # Findings and groups are JSON already, and there may be 100,000 groups.
        return [each if isinstance(each, dict) else as_json(each) for each in part]
    if isinstance(part, dict):
        return {name: as_json(each) for name, each in part.items()}
    return part.value if isinstance(part, Enum) else part
