"""Going from attempt to debrief to the next attempt, in a window that is already open."""

from collections.abc import Sequence
from pathlib import Path

from direct.showbase.ShowBase import ShowBase

from game.control.warm_up import warm_up
from game.errors import InputError
from game.recording.playback import Playback
from game.recording.player import Player
from game.recording.reading import open_recording
from game.training.lesson import Lesson
from game.training.modes import Mode
from game.training.results import RESULTS, Attempt, marked
from game.training.session import attempt
from game.view.graphics import Graphics
from game.view.splash import show_progress
from game.view.training.debrief import DebriefScreen
from game.view.training.screen import TrainingScreen
from game.view.window import Extra, operate
from game.view.wording import say


def train(
    base: ShowBase,
    lesson: Lesson,
    trainee: str,
    mode: Mode = Mode.LEARN,
    results: Path = RESULTS,
    with_instructor: bool = False,
    graphics: Graphics = Graphics.AUTO,
    extras: Sequence[Extra] = (),
    seconds: float | None = None,
) -> list[Attempt]:
    """Run until the trainee closes a debrief, or the window. Returns the attempts that were made."""
    show_progress(base, say("Preparing the demonstration …"))
    warm_up(lesson.site)
    attempts: list[Attempt] = []
    wanted: Mode | None = mode
    while wanted:
        with attempt(lesson, trainee, wanted, results) as session:
            operate(base, session, TrainingScreen(session, with_instructor), None, seconds, graphics, extras)
            has_left = not session.over
        if session.recorder.alarm:
            raise InputError(session.recorder.alarm)
        if not has_left:
            show_progress(base, say("Marking the attempt …"))
        attempts.append(marked(session.recorder.path))
        wanted = None if has_left else debrief(base, attempts[-1], True, graphics, extras, seconds)
    return attempts


def debrief(
    base: ShowBase,
    made: Attempt,
    may_go_on: bool = False,
    graphics: Graphics = Graphics.AUTO,
    extras: Sequence[Extra] = (),
    seconds: float | None = None,
) -> Mode | None:
    """Show an attempt's debrief. Returns the mode of the next attempt, if one is asked for."""
    with open_recording(made.recording) as recorded:
        screen = DebriefScreen(Player(Playback(recorded)), made.assessment, may_go_on)
        operate(base, screen.player, screen, None, seconds, graphics, extras)
    return screen.next_mode
