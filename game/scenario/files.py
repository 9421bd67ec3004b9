"""Finding YAML files and reading them into a schema, with errors that name the file, the line and the cause."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from game.errors import InputError, unknown_name
from game.storage import read_bytes, write_bytes

LARGEST_FILE = 10_000_000
MOST_VALUES = 1_000_000
DEEPEST_NESTING = 32

KeyPath = tuple[str | int, ...]


class Schema(BaseModel):
    """The base of everything read from a file: no unknown keys, no NaN, and no change after loading."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _suggest_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                problem = unknown_name("key", str(key), known)
                if str(key).lower() in known:
                    problem = f"unknown key '{key}'; did you mean '{str(key).lower()}'?"
                elif str(key).isdigit():
                    problem = f"'{key}' stands alone after a comma; write decimals with a point"
                raise PydanticCustomError("unknown_key", "{problem}", {"problem": problem, "key": key})
        if isinstance(data, dict) and str(data.get("format")).isdecimal():  # Like any number, it may be quoted.
            return {**data, "format": int(data["format"])}
        return data


Loaded = TypeVar("Loaded", bound=Schema)


class PlacedError(ValueError):
    """A fault that shows only once a file is read as a whole, and the keys that lead to it."""

    def __init__(self, place: KeyPath, problem: str) -> None:
        super().__init__(problem)
        self.place = place


def shipped(folder: str) -> dict[str, Path]:
    """Return the files of one folder of config/, by name."""
    return {path.stem: path for path in sorted(Path(str(files("game.config") / folder)).glob("*.yaml"))}


def locate(kind: str, folder: str, name: str | Path, beside: Path = Path()) -> Path:
    """Resolve a shipped name, or else a path relative to `beside`."""
    known = shipped(folder)
    if isinstance(name, str) and name in known:
        return known[name]
    path = beside / name
    if path.suffix or len(Path(name).parts) > 1 or path.is_file():
        return path
    raise InputError(unknown_name(kind, str(name), known))


def write_yaml(path: Path, data: Any, heading: str = "") -> None:
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
    write_bytes(path, ("".join(f"# {line}\n" for line in heading.splitlines()) + text).encode())


class _Loader(yaml.CSafeLoader):
    """Reads only plain decimal numbers as numbers. YAML 1.1 would make 045 into 37, 1:30 into 90 and 'no' false."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern, _initials in (
    ("null", "~|null|Null|NULL|", ["", *"~nN"]),
    ("bool", "true|True|TRUE|false|False|FALSE", "tTfF"),
    ("float", r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?", "-+0123456789"),
    ("int", "[-+]?(0|[1-9][0-9]{0,17})", "-+0123456789"),
    ("merge", "<<", "<"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), _initials)


class Document:
    """One YAML file."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        content = read_bytes(path, LARGEST_FILE) if content is None else content
        try:
            self._refuse_excess(content)
            loader = _Loader(content)
            self._root = loader.get_single_node()
            if self._root is None:
                raise InputError(f"{path}: is empty")
            self._refuse_repeated_keys(self._root)
            self.data: Any = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(
                f"{path}{line}: is not valid YAML: {error.problem} {error.context or ''}".strip()
            ) from None
        except yaml.reader.ReaderError as error:
            raise InputError(f"{path}, byte {error.position}: is not UTF-8 text; save it as UTF-8") from None
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{path}: is not valid YAML: {error}") from None

    def read(self, schema: type[Loaded]) -> Loaded:
        try:
            return schema.model_validate(self.data)
        except ValidationError as error:
            raise self.complaint(*explained(error.errors()[0])) from None

    def complaint(self, place: KeyPath, problem: str) -> InputError:
        node = self._root
        assert node is not None
        line = node.start_mark.line
        for key in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                node = node.value[key]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                for name, value in node.value:
                    if name.value == key:
                        node, line = value, name.start_mark.line
        return InputError(f"{self.path}, line {line + 1}: {spelt(place, problem)}")

    def _refuse_excess(self, content: bytes) -> None:
        depth = 0
        for count, event in enumerate(yaml.parse(content, yaml.CSafeLoader)):
            if count > MOST_VALUES:
                raise self._too_many_values()
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST_NESTING:
                raise InputError(f"{self.path}: is nested deeper than the limit of {DEEPEST_NESTING} levels")

    def _refuse_repeated_keys(self, root: yaml.Node) -> None:
        waiting = [root]
        for _ in range(MOST_VALUES):
            if not waiting:
                return
            node = waiting.pop()
            if isinstance(node, yaml.SequenceNode):
                waiting += node.value
            elif isinstance(node, yaml.MappingNode):
                seen = set()
                for key, value in node.value:
                    if str(key.value) in seen:
                        raise InputError(f"{self.path}, line {key.start_mark.line + 1}: '{key.value}' is given twice")
                    seen.add(str(key.value))
                    waiting.append(value)
        raise self._too_many_values()

    def _too_many_values(self) -> InputError:
        return InputError(f"{self.path}: holds more than the limit of {MOST_VALUES:,} values")


def spelt(place: KeyPath, problem: str) -> str:
    keys = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place).lstrip(".")
    return f"{keys}: {problem}" if keys else problem


def explained(error: ErrorDetails) -> tuple[KeyPath, str]:
    place, context = error["loc"], error.get("ctx", {})
    match error["type"]:
        case "unknown_key":
            return (*place, context["key"]), error["msg"]
        case "missing" if isinstance(place[-1], int):
            return place[:-1], f"needs more than {place[-1]} values"
        case "missing":
            return place[:-1], f"'{place[-1]}' is missing"
        case "value_error":
            return place, str(context["error"])
        case "model_type" | "dict_type":
            return place, "should be a set of 'key: value' pairs"
        case "tuple_type" | "frozen_set_type":
            return place, "should be a list"
        case "too_long" | "too_short":
            limit = (
                f"at most {context['max_length']}" if "max_length" in context else f"at least {context['min_length']}"
            )
            return place, f"should have {limit} entries, not {context['actual_length']}"
    if error["input"] is None:
        return place, "has no value"
    return place, f"{error['msg'].removeprefix('Input ')}, not {str(error['input'])[:40]!r}"
