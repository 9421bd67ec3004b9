"""A running URScript program. In each controller cycle, each of its threads runs until it needs time to pass."""

import inspect
import traceback
from collections.abc import Callable, Generator, Mapping
from typing import Any

from game.ur.emulator import values
from game.ur.emulator.compiler import FILENAME, compile_script
from game.ur.emulator.values import ScriptError

Steps = Generator[None, None, None]
"""Yields once for each controller cycle that it takes."""

LOOPS_PER_CYCLE = 500
MOST_THREADS = 50
_MAIN = 1


class _Halt(Exception):
    pass


class Program:
    def __init__(self, text: str, library: Mapping[str, Callable[..., Any]]) -> None:
        """Compile a program, or raise ScriptError."""
        blocking = {name for name, function in library.items() if inspect.isgeneratorfunction(function)}
        self._script = compile_script(text, blocking)
        names: dict[str, Any] = {f"b_{name}": function for name, function in library.items()}
        names |= {name: getattr(values, name) for name in ("Vector", "Pose", "checked_index", "remainder")}
        names |= {name: getattr(self, f"_{name}") for name in ("launch", "kill", "join", "halt", "out_of_time")}
        names["__builtins__"] = {}
        exec(self._script.code, names)
        self._threads: dict[int, Steps] = {_MAIN: names["main"]()}
        self._newest = self._newest_before = self._current = _MAIN
        self._loops = 0

    @property
    def finished(self) -> bool:
        return _MAIN not in self._threads

    def step(self) -> None:
        """Run one cycle, or raise ScriptError. A thread that is started during it takes part in it."""
        self._current, self._newest_before = 0, self._newest
        try:
            while not self.finished and (handle := next((h for h in self._threads if h > self._current), 0)):
                self._current, self._loops = handle, 0
                if next(self._threads[handle], False) is False:
                    self._threads.pop(handle, None)
        except _Halt:
            self._threads.clear()
        except NameError as error:
            kind, name = str(error).split("'")[1].split("_", 1)
            problem = f"the emulator has no function '{name}'" if kind == "b" else f"'{name}' is not defined"
            raise ScriptError(problem, self._line_of(error)) from None
        except Exception as error:  # Whatever a script does wrong ends that script, never the controller.
            raise ScriptError(f"runtime error: {error}", self._line_of(error)) from None

    def _line_of(self, error: Exception) -> int:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
        return self._script.lines[lines[-1] - 1] if lines else 0

    def _launch(self, thread: Steps) -> int:
        self._newest += 1
        self._threads[self._newest] = thread
        if max(len(self._threads), self._newest - self._newest_before) > MOST_THREADS:
            raise ScriptError("too many threads")
        return self._newest

    def _kill(self, handle: int) -> bool:
        """Return whether the thread has killed itself."""
        self._threads.pop(handle, None)
        return handle == self._current

    def _join(self, handle: int) -> Steps:
        while handle in self._threads:
            yield

    def _halt(self) -> None:
        raise _Halt

    def _out_of_time(self) -> bool:
        self._loops += 1
        return self._loops > LOOPS_PER_CYCLE
