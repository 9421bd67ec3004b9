"""Every piece of English that can reach an operator. Run it to list those that have no Chinese."""

import ast
import re
from pathlib import Path

import yaml

from game.language.catalogue import catalogue_of
from game.language.choice import Language

ROOT = Path(__file__).parents[2]
SPEAKING = (
    "control/*.py",
    "planning/*.py",
    "safety/*.py",
    "kinematics/cartesian.py",
    "recording/recorder.py",
    *(f"ur/{name}.py" for name in ("admission", "arm", "dashboard", "endpoint", "follower", "gripper", "link")),
    *(f"ur/{name}.py" for name in ("network", "pilot", "readings", "requests", "setpoints", "stream")),
)
"""Modules whose messages are shown in the window."""
NOT_SHOWN = {
    "control/authority.py": ["arms that are not simulated must tell"],
    "planning/placement.py": [""],
    "planning/planner.py": ["a pose is a 4 x 4 matrix"],
    "safety/potentials.py": [""],
    "safety/worksite.py": [""],
    "ur/follower.py": ["sec liveline_tool", "is in remote control"],
    "ur/link.py": ["ower", "rake releas", "rotective stop", "gripper's opening", "a tool", "a centre", "connected arm"],
    "ur/gripper.py": ["ACT ", "POS ", "GET ", "SET "],
}
"""What only a programmer, a scenario's author or a controller gets to read."""


def said():
    """Yield the literal phrases that are given to `say`, in code and in pages."""
    for path in sorted((ROOT / "game").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id="say"), args=[ast.Constant(value=phrase), *_]):
                    yield phrase
    for path in sorted((ROOT / "game").rglob("*.html")):
        for literal in re.findall(r"""\bsay\(\s*("[^"]*"|'[^']*')""", path.read_text(encoding="utf-8")):
            yield literal[1:-1]


def written():
    """Yield the words of the shipped scenarios and tables of keys."""
    for path in sorted((ROOT / "config" / "scenarios").glob("*.yaml")):
        spec = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        yield from filter(None, [spec.get("title"), spec.get("summary")])
        yield from (step[key] for step in spec.get("job", ()) for key in ("name", "why") if key in step)
    for path in sorted((ROOT / "config").rglob("*bindings.yaml")):
        table = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        for name, rows in [*table["groups"].items(), ("Jogging", table.get("jog", ()))]:
            yield from (name, *(row["help"] for row in rows))


def composed():
    """Yield each string of words in the lower floors, as the pieces between its fields."""
    for path in sorted(path for pattern in SPEAKING for path in (ROOT / "game").glob(pattern)):
        hidden = NOT_SHOWN.get(path.relative_to(ROOT / "game").as_posix(), [])
        for pieces in _strings(ast.parse(path.read_bytes())):
            text = "{}".join(pieces)
            if " " in text and re.search("[a-z]{2}", text) and not any(each in text for each in hidden):
                yield pieces


def _strings(node):
    if isinstance(node, ast.JoinedStr):
        yield [part.value for part in node.values if isinstance(part, ast.Constant)]
        children = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
    elif isinstance(node, ast.Constant):
        yield from [[node.value]] * isinstance(node.value, str)
        children = []
    else:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        children = [] if is_docstring else ast.iter_child_nodes(node)
    for child in children:
        yield from _strings(child)


def untranslated():
    catalogue = catalogue_of(Language.CHINESE)
    lacking = [phrase for phrase in said() if catalogue.phrase(phrase) is phrase]
    lacking += [text for text in written() if catalogue.reading(text).unknown or catalogue.reading(text).text == text]
    known = "\n".join(catalogue.entries).lower()
    for pieces in composed():
        clauses = [clause.strip().lower() for piece in pieces for clause in re.split("[:?]| is not clear", piece)]
        lacking += ["{}".join(pieces)] * any(clause not in known for clause in clauses)
    return list(dict.fromkeys(lacking))


if __name__ == "__main__":
    print(*untranslated(), sep="\n")
