"""Parses URScript and translates it to Python generators, which yield whenever a controller cycle has to pass.

Walking the tree at 500 Hz would cost ten times as much. No script text reaches Python as code: every name gets a
prefix, literals are written anew, and the grammar has no attribute access, so a script can call only the library.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

from lark import Lark, Tree, UnexpectedInput

from game.ur.emulator.values import ScriptError

Node = Tree[Any]
FILENAME = "<urscript>"
_OPERATORS = {"and": "&", "or": "|", "xor": "^"}  # URScript evaluates both sides.
_JUMPS = {"halt": "halt()", "enter_critical": "pass", "exit_critical": "pass"}  # Threads never switch mid-cycle.


@dataclass(frozen=True)
class Script:
    code: CodeType
    """Defines the generator function `main`."""
    lines: tuple[int, ...]
    """For each line of the code, the line of the script that it came from."""


@cache
def parser() -> Lark:
    return Lark.open_from_package("game.ur.emulator", "urscript.lark", parser="lalr", propagate_positions=True)


def compile_script(text: str, blocking: Collection[str]) -> Script:
    """Compile one `def` or `sec` program, or bare statements. `blocking` names the library functions that take time."""
    try:
        tree: Any = parser().parse(text + "\n")
        if len(tree.children) == 1 and tree.children[0].data == "function":
            tree = tree.children[0].children[2]
        lines = list(_Translator(tree, blocking).main(tree))
        code = compile("\n".join(source for source, _ in lines), FILENAME, "exec")
    except UnexpectedInput as error:
        raise ScriptError(f"syntax error on line {error.line}, column {error.column}", error.line) from None
    except SyntaxError as error:
        raise ScriptError(f"compile error: {error.msg}") from None
    except (RecursionError, MemoryError, ValueError):
        raise ScriptError("compile error: the program is nested too deeply, or a number is too long") from None
    return Script(code, tuple(line for _, line in lines))


def _assignments(block: Node) -> Iterator[tuple[str, str]]:
    """Yield scope and name of what a block assigns to, leaving out the functions defined in it."""
    for child in block.children:
        if isinstance(child, Tree) and child.data == "assignment":
            yield _word(child.children[0]) if child.children[0] else "", str(child.children[1])
        elif isinstance(child, Tree) and child.data in ("branch", "loop", "block"):
            yield from _assignments(child)


def _word(node: Node) -> str:
    return str(node.children[0])


class _Translator:
    def __init__(self, program: Node, blocking: Collection[str]) -> None:
        self._blocking = blocking
        self._functions = {_word(function) for function in program.find_data("function")}
        self._globals = {name for _, name in _assignments(program)} | {
            name for block in program.find_data("block") for scope, name in _assignments(block) if scope == "global"
        }

    def main(self, program: Node) -> Iterator[tuple[str, int]]:
        yield "def main():", 0
        yield from self._body(program, self._globals, " ")

    def _body(self, block: Node, shared: set[str], indent: str) -> Iterator[tuple[str, int]]:
        if names := [f"v_{name}" for name in shared] + [f"f_{name}" for name in self._functions]:
            yield f"{indent}global {', '.join(names)}", 0
        yield f"{indent}if False: yield", 0
        yield from self._block(block, indent)

    def _block(self, block: Node, indent: str) -> Iterator[tuple[str, int]]:
        yield f"{indent}pass", 0
        for statement in block.children:
            yield from self._statement(statement, indent)

    def _statement(self, node: Node, indent: str) -> Iterator[tuple[str, int]]:
        line, inner = getattr(node.meta, "line", 0), indent + " "
        match node.data, node.children:
            case "function", [name, parameters, block]:
                pairs = [parameter.children for parameter in parameters.children] if parameters else []
                signature = (f"v_{key}" + (f"={self._value(default)}" if default else "") for key, default in pairs)
                own = {key for key, _ in pairs} | {key for scope, key in _assignments(block) if scope == "local"}
                yield f"{indent}def f_{name}({', '.join(signature)}):", line
                yield from self._body(block, self._globals - own, inner)
            case "branch", [*arms, otherwise]:
                for index, (condition, block) in enumerate(zip(arms[::2], arms[1::2], strict=True)):
                    yield f"{indent}{'elif' if index else 'if'} {self._value(condition)}:", line
                    yield from self._block(block, inner)
                if otherwise:
                    yield f"{indent}else:", line
                    yield from self._block(otherwise, inner)
            case "loop", [condition, block]:
                yield f"{indent}while {self._value(condition)}:", line
                yield f"{inner}if out_of_time(): yield", line
                yield from self._block(block, inner)
            case _:
                yield indent + self._simple_statement(node), line

    def _simple_statement(self, node: Node) -> str:
        match node.data, node.children:
            case "assignment", [_, name, None, value]:
                return f"v_{name} = {self._value(value)}"
            case "assignment", [_, name, index, value]:
                return f"v_{name} = v_{name}.replaced({self._value(index)}, {self._value(value)})"
            case "give_back", values:
                return f"return {self._values(values)}"
            case "kill", [thread]:
                return f"if kill({self._value(thread)}): yield"
            case "join", [thread]:
                return f"yield from join({self._value(thread)})"
            case "jump", [word]:
                return _JUMPS.get(str(word), str(word))
            case _:
                return self._values(node.children)

    def _values(self, nodes: list[Node]) -> str:
        return ", ".join(map(self._value, nodes))

    def _value(self, node: Node) -> str:
        match node.data, node.children:
            case "number", [str(text)]:
                return repr(int(text) if text.isdecimal() else min(float(text), 1e308))
            case "string", [str(text)]:
                return repr(str(text[1:-1]))
            case "constant", [word]:
                return str(word)
            case "variable", [name]:
                return f"v_{name}"
            case "vector", items:
                return f"Vector([{self._values(items)}])"
            case "subscript", [base, index]:
                return f"{self._value(base)}[checked_index({self._value(index)})]"
            case "subscript", [Tree(data="variable", children=["p"]), *items] if len(items) == 6:
                return f"Pose([{self._values(items)}])"
            case "binary", [left, operator, right]:
                a, word, b = self._value(left), _word(operator), self._value(right)
                return f"remainder({a}, {b})" if word == "%" else f"({a} {_OPERATORS.get(word, word)} {b})"
            case "invert", [operand]:
                return f"(not {self._value(operand)})"
            case "negate", [operand]:
                return f"(-1 * {self._value(operand)})"
            case "launch", [name]:
                return f"launch(f_{name}())"
            case "call", [str(name), *arguments]:
                return self._call(name, arguments)
            case _:
                raise ScriptError("compile error: a list takes one index, and a pose six numbers", node.meta.line)

    def _call(self, name: str, arguments: list[Node]) -> str:
        own = name in self._functions
        written = [
            f"**{{{'v_' * own + _word(argument)!r}: {self._value(argument.children[1])}}}"
            if argument.data == "keyword"
            else self._value(argument)
            for argument in arguments
        ]
        call = f"{'f' if own else 'b'}_{name}({', '.join(written)})"
        return f"(yield from {call})" if own or name in self._blocking else call
