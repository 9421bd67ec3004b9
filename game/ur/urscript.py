"""Writing URScript: numbers, comments, and the programs that ship as templates."""

import textwrap
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from game.ur.arm import Tool
from game.ur.primary import to_ur_pose


def number(value: float) -> str:
    """Write a float without an exponent."""
    text = f"{value:.9f}".rstrip("0")
    return text + "0" if text.endswith(".") else text


def numbers(values: Iterable[float]) -> str:
    return f"[{', '.join(map(number, values))}]"


def comment(text: str) -> list[str]:
    """Turn any text into comment lines. Line breaks and all that is not printable ASCII become escapes."""
    return [f"# {line}" for line in textwrap.wrap(text.encode("unicode_escape").decode(), 110, break_on_hyphens=False)]


def tool_statements(tool: Tool | None) -> list[str]:
    if tool is None:
        return []
    return [
        f"set_tcp(p{numbers(to_ur_pose(tool.flange_T_tip))})",
        f"set_payload({number(tool.mass)}, {numbers(tool.centre_of_mass)})",
    ]


def indented(statements: Iterable[str]) -> str:
    return "\n".join(f"  {statement}" for statement in statements)


def fill(template: str, **values: str | int | float) -> str:
    text = files("game.ur").joinpath(template).read_text(encoding="ascii")
    return Template(text).substitute({key: number(v) if isinstance(v, float) else v for key, v in values.items()})
