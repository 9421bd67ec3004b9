"""What the core says to the operator, and what it asks."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from game.control.snapshot import Message, Preview

Say = Callable[[str, bool], None]
"""Takes a text for the operator, and whether it is a refusal."""


@dataclass(frozen=True)
class Question:
    text: str
    on_yes: Callable[[], None]
    preview: Preview | None = None


class Dialogue:
    def __init__(self) -> None:
        self.time = 0.0
        self.messages: deque[Message] = deque(maxlen=8)
        self.question: Question | None = None
        self._requests: list[Future[Any]] = []

    def say(self, text: str, refusal: bool = False) -> None:
        text = text[:1].upper() + text[1:]
        if self.messages and self.messages[-1].text == text:
            self.messages.pop()
        self.messages.append(Message(self.time, text, refusal))

    def await_reply(self, request: Future[Any] | None) -> None:
        """Pass on what comes of a request to a controller."""
        if request:
            self._requests.append(request)

    def report_replies(self) -> None:
        for request in [request for request in self._requests if request.done()]:
            self._requests.remove(request)
            if (outcome := request.exception() or request.result()) and isinstance(outcome, str | Exception):
                self.say(str(outcome), isinstance(outcome, Exception))
