"""One attempt, from its start to its end: the core under a mode's rules, with its recording."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import IntEnum
from math import dist
from pathlib import Path
from random import Random

from game.control import commands as ask
from game.control.core import Core
from game.control.snapshot import Snapshot
from game.errors import LivelineError
from game.planning.steps import plan_step
from game.recording.recorder import Recorder, recording
from game.scenario.job import MOTIONS, Step
from game.scenario.movables import Held
from game.scenario.progress import dropped
from game.training.demonstration import Showing
from game.training.exercise import Exercise, trainee_name
from game.training.instructor import Instructor
from game.training.lesson import Lesson
from game.training.modes import Ending, Mode, Note
from game.training.results import new_recording
from game.training.schedule import Trouble

CONTROLS = (ask.Stop, ask.Jog, ask.MoveJoint, ask.MoveHand, ask.PullTrigger, ask.SetGripper, ask.Retreat)
"""All that a trainee may ask of the core. The rest would do the work for them, or change the exercise."""
AT_THE_WORK = 0.12
"""Metres from a mark within which it is shown without a hint: it then aligns the tool, and tells nothing of the job."""
LONGEST_FRAME = 1.0
"""A computer that stalls, or sleeps, costs the trainee no more seconds than this."""
LINGER = 3.0
"""Seconds for which the end of an attempt stays in view."""


class Help(IntEnum):
    NONE = 0
    STEP = 1
    """Its name, its reason and its mark."""
    GHOST = 2


class Session:
    """A source of snapshots. It takes no arms from its caller, so they can only ever be simulated."""

    def __init__(self, lesson: Lesson, exercise: Exercise, recorder: Recorder) -> None:
        self.lesson, self.exercise, self.mode, self.recorder = lesson, exercise, exercise.mode, recorder
        # With a seed, everyone who sits that exam meets the same troubles at the same times.
        self.instructor = Instructor(lesson.schedule, Random(lesson.seed or None), recorder.mark)
        self.ending: Ending | None = None
        self.help = Help.NONE
        self.showing: Showing | None = None
        """What the ghost is to do."""
        self.let_fall: list[str] = []
        self.faulted = False
        """These two hold until the step is tried again, or another is done."""
        self.emergency = False
        self._time = self._ended_at = 0.0
        self._now: float | None = None
        self._core = Core(lesson.site, observer=recorder)
        self._orders: list[ask.Command] = []
        self._checkpoint = ask.Restore(lesson.site.state, lesson.site.start, 0)
        self.snapshot = self._core.advance(0.0, [] if self.mode is Mode.LEARN else [ask.SetGuard(False)])
        self._begin_step()
        self.snapshot = self._shown(self.snapshot)

    @property
    def step(self) -> Step | None:
        steps, index = self.lesson.site.scenario.spec.job, self.snapshot.job.done
        return steps[index] if index < len(steps) else None

    @property
    def left_out(self) -> list[int]:
        completed = self.snapshot.job.completed
        return [index for index in range(max(completed, default=0)) if index not in completed]

    @property
    def over(self) -> bool:
        wait = LINGER if self.ending in (Ending.DONE, Ending.FAULT, Ending.TIME_UP) else 0.0
        return self.ending is not None and self.snapshot.time >= self._ended_at + wait

    def advance(self, now: float, commands: Iterable[ask.Command] = ()) -> Snapshot:
        before, own, self._orders = self.snapshot, self._orders, []
        if not self.ending:
            own += [*self.instructor.commands(before), *(each for each in commands if isinstance(each, CONTROLS))]
        self._time += 0.0 if self._now is None else min(now - self._now, LONGEST_FRAME)
        self._now = now
        self.snapshot = self._core.advance(self._time, own)
        if not self.ending:
            self._follow(before, self.snapshot, own)
        self.snapshot = self._shown(self.snapshot)
        return self.snapshot

    def hint(self) -> None:
        """Give more help with this step: first what and why, then a ghost that sets out from where the arms are."""
        if self.mode is Mode.EXAM or self.ending or self.step is None:
            return
        self.help = Help(min(self.help + 1, Help.GHOST))
        self.recorder.mark(Note.HINT, {"text": "Hint", "step": self.snapshot.job.done})
        if self.help is Help.GHOST:
            index = self.snapshot.job.done
            self.showing = self.lesson.showings[index]
            with suppress(LivelineError):
                self.showing = Showing(plan_step(self.snapshot.site, self.snapshot.q, index))

    def retry(self) -> None:
        if self.mode is not Mode.EXAM and not self.ending:
            self.recorder.mark(Note.RETRY, {"text": "Try the step again", "step": self.snapshot.job.done})
            self._orders.append(self._checkpoint)

    def end(self, how: Ending) -> None:
        if not self.ending:
            self.ending, self._ended_at, self.showing = how, self.snapshot.time, None
            self._orders = [ask.Stop()]
            self.recorder.mark(Note.END, {"how": how.value})
            self.recorder.flush()

    def _begin_step(self) -> None:
        self.help = Help.GHOST if self.mode is Mode.LEARN else Help.NONE
        self.showing = self.lesson.showings[self.snapshot.job.done] if self.help and self.step else None
        # Only in free work does an arm run away for a `stop` step.
        self._orders.append(ask.SetFreeWork(self.mode is not Mode.LEARN or bool(self.step and self.step.stop)))

    def _follow(self, before: Snapshot, now: Snapshot, commands: list[ask.Command]) -> None:
        retried = any(isinstance(command, ask.Restore) for command in commands)
        if now.job.done != before.job.done or retried:
            self._begin_step()
        if len(now.job.completed) > len(before.job.completed) or retried:
            self.let_fall, self.faulted = [], False
        self._keep_checkpoint(now)
        if ask.Stop() in commands:
            self.instructor.end(Trouble.EMERGENCY)
        emergency = now.runaway or Trouble.EMERGENCY in self.instructor.acting
        if emergency and not self.emergency:
            self.recorder.mark(Note.EMERGENCY, {})
        self.emergency = emergency
        if now.site.state is not before.site.state and not retried:
            self.let_fall += dropped(before.site.state, now.site.state)
        if any(event.hazard.kind.is_fault for event in now.new_events) and not self.faulted:
            self.faulted = True
            self._orders.append(ask.Stop())
        limit = self.exercise.time_limit
        if self.faulted and self.mode is Mode.EXAM:
            self.end(Ending.FAULT)
        elif len(now.job.completed) == now.job.done == len(now.job.steps) and not (now.moving or emergency):
            self.end(Ending.DONE)
        elif limit is not None and now.time >= limit:
            self.end(Ending.TIME_UP)

    def _keep_checkpoint(self, now: Snapshot) -> None:
        """A step is tried again from the first moment after the one before at which all was well."""
        done = len(now.job.completed)
        if done <= self._checkpoint.done or set(now.job.completed) != set(range(done)):
            return
        is_amiss = self.faulted or self.let_fall or not all(hazard.permitted for hazard in now.hazards)
        if not is_amiss and _has_drawn_back(now):
            self._checkpoint = ask.Restore(now.site.state, now.q, done)

    def _shown(self, snapshot: Snapshot) -> Snapshot:
        """Without help, withhold what comes next. A motion's end stays marked: nothing else says where it is."""
        task, step = snapshot.task, self.step
        if self.help or task is None or step is None or step.action in (*MOTIONS, "stop"):
            return snapshot
        tip = snapshot.site.tip_pose(task.arm, snapshot.q)
        is_there = task.mark is not None and dist(tip[:3, 3], task.mark[:3, 3]) < AT_THE_WORK
        return snapshot if is_there else replace(snapshot, task=None)


def _has_drawn_back(snapshot: Snapshot) -> bool:
    """Tell whether no permit is left, other than to hold a thing on its seat."""
    state = snapshot.site.state
    return len(snapshot.site.permits) <= sum(isinstance(at, Held) and bool(at.seat) for at in state.places.values())


@contextmanager
def attempt(lesson: Lesson, trainee: str, mode: Mode, folder: Path) -> Iterator[Session]:
    """Whatever ends it, its recording stays in the folder."""
    efforts = tuple(showing.effort() for showing in lesson.showings)
    exercise = Exercise(trainee_name(trainee), mode, lesson.seed, lesson.marking, efforts)
    with recording(lesson.site, new_recording(folder, exercise.trainee), exercise.about()) as recorder:
        session = Session(lesson, exercise, recorder)
        yield session
        session.end(Ending.QUIT)
