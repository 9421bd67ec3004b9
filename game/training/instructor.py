"""Starting and ending disturbances, by the schedule or at the instructor's word."""

import math
from collections.abc import Callable, Mapping
from random import Random

from game.control.commands import Command
from game.control.snapshot import Snapshot
from game.scenario.files import Document, shipped
from game.training.modes import Note
from game.training.schedule import TITLES, Disturbance, Schedule, Trouble, command_for


class Instructor:
    def __init__(self, schedule: Schedule, chance: Random, mark: Callable[[str, Mapping[str, object]], None]) -> None:
        self.triggers = {
            each.trouble: each for each in Document(shipped("training")["triggers"]).read(Schedule).disturbances
        }
        self.acting: dict[Trouble, Disturbance] = {}
        self._waiting = [(each.at_s + chance.uniform(0, each.within_s), each) for each in schedule.disturbances]
        self._came_up: dict[str | None, float] = {None: 0.0}
        self._until: dict[Trouble, float] = {}
        self._changed: list[Trouble] = []
        self._mark, self._time = mark, 0.0

    @property
    def light(self) -> float:
        """The share of daylight."""
        dim = self.acting.get(Trouble.LIGHT)
        return dim.light or 1.0 if dim else 1.0

    def trigger(self, trouble: Trouble) -> None:
        """Begin a trouble at its usual strength or, if it is acting, end it."""
        if trouble in self.acting:
            self.end(trouble)
        else:
            self._begin(self.triggers[trouble])

    def end(self, trouble: Trouble) -> None:
        if self.acting.pop(trouble, None):
            self._changed.append(trouble)
            self._mark(Note.DISTURBANCE, {trouble.value: None})

    def commands(self, snapshot: Snapshot) -> list[Command]:
        """Return what the core has to be told in this frame."""
        self._time, job = snapshot.time, snapshot.job
        if job.done < len(job.steps):
            self._came_up.setdefault(job.steps[job.done], self._time)
        for trouble in [trouble for trouble in self.acting if self._until[trouble] <= self._time]:
            self.end(trouble)
        due = [
            (wait, each)
            for wait, each in self._waiting
            if self._came_up.get(each.at_step, math.inf) + wait <= self._time
        ]
        for entry in due:
            self._waiting.remove(entry)
            self._begin(entry[1])
        changed, self._changed = dict.fromkeys(self._changed), []
        return [command for trouble in changed if (command := command_for(trouble, self.acting))]

    def _begin(self, disturbance: Disturbance) -> None:
        trouble = disturbance.trouble
        self.acting[trouble], self._until[trouble] = disturbance, self._time + (disturbance.for_s or math.inf)
        self._changed.append(trouble)
        self._mark(Note.DISTURBANCE, {"text": TITLES[trouble], trouble.value: getattr(disturbance, trouble)})
