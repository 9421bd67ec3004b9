"""Typed values as plain data for JSON, and back. Type hints say what to rebuild, so a new field needs no code here."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import BaseModel

from game.arrays import Bools, Floats, Ints

_ARRAYS: dict[object, type] = {Floats: np.float64, Ints: np.int64, Bools: np.bool_}


def as_json(value: object) -> str:
    return _ENCODER.encode(value)


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {"type": type(value).__name__} | {name: getattr(value, name) for name in hints_of(value.__class__)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, frozenset | set):
        return sorted(value)
    raise TypeError(f"a {type(value).__name__} cannot be recorded")


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False)


@cache
def hints_of(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.init}


def rebuilt(hint: Any, data: Any) -> Any:
    """Make a value of the hinted type. Only types that the hint itself names are ever made."""
    origin, parts = get_origin(hint), get_args(hint)
    if data is None:
        return None
    if hint in _ARRAYS:
        return np.array(data, dtype=_ARRAYS[hint])
    if origin in (Union, UnionType):
        named = data.get("type") if isinstance(data, dict) else None
        options = [
            part
            for part in parts
            if is_dataclass(part) == bool(named) and named in (None, getattr(part, "__name__", None))
        ]
        return rebuilt(options[0], data) if options else None
    if origin is tuple and Ellipsis not in parts:
        return tuple(rebuilt(part, each) for part, each in zip(parts, data, strict=True))
    if origin in (dict, Mapping):
        return {parts[0](key): rebuilt(parts[1], each) for key, each in data.items()}
    if isinstance(data, list) and parts:
        return (origin if origin in (list, frozenset) else tuple)(rebuilt(parts[0], each) for each in data)
    if not isinstance(hint, type):
        return data
    if is_dataclass(hint):
        return hint(**arguments(hint, data))
    if issubclass(hint, Enum):
        return hint(data) if issubclass(hint, StrEnum) else hint[data]
    return hint.model_validate(data) if issubclass(hint, BaseModel) else data


def arguments(kind: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    """Rebuild a dataclass's fields. One that is newer than the data takes its default, or else is empty."""
    hints = hints_of(kind)
    required = [each.name for each in fields(kind) if each.init and each.default is each.default_factory is MISSING]
    blank = {name: _empty(hints[name]) for name in required if name not in data}
    return blank | {name: rebuilt(hint, data[name]) for name, hint in hints.items() if name in data}


def _empty(hint: Any) -> object:
    kind = get_origin(hint) or hint
    is_simple = kind in (bool, int, float, str, tuple, frozenset) and NoneType not in get_args(hint)
    return kind() if is_simple else None
