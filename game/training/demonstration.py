"""The job as the planner does it: what the ghost shows, and what a trainee is measured against."""

from collections.abc import Iterator, Sequence

import numpy as np

from game.arrays import Floats
from game.control.core import STEP
from game.errors import InputError, PlanningError
from game.planning.steps import plan_job
from game.planning.visit import Stage
from game.recording.judging import Stretch
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario
from game.training.effort import Course, Effort


class Showing:
    """One step's stages, one after the other."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.stages = tuple(stages)
        self._starts = np.cumsum([0.0, *(stage.trajectory.duration for stage in stages)])
        self.seconds = float(self._starts[-1])

    def at(self, time: float) -> tuple[Worksite, Floats]:
        index = min(max(int(self._starts.searchsorted(time, "right")) - 1, 0), len(self.stages) - 1)
        stage = self.stages[index]
        since = min(max(time - self._starts[index], 0.0), stage.trajectory.duration)
        return stage.site, stage.trajectory.position(since)

    def stretches(self) -> Iterator[Stretch]:
        for start, stage in zip(self._starts, self.stages, strict=False):
            times = np.append(np.arange(0, stage.trajectory.duration, STEP), stage.trajectory.duration)
            yield Stretch(stage.site, start + times, stage.trajectory.position(times), continues=True)

    def effort(self) -> Effort:
        return Course(self.stretches()).effort(0.0, self.seconds)


def require_trainable(scenario: Scenario) -> None:
    path, job = scenario.path, scenario.spec.job
    if not job:
        raise InputError(f"{path}: has no job, so there is nothing to train")
    if planned := next((step for step in job if step.circle), None):
        raise InputError(f"{path}: cannot be trained: the step '{planned.name}' is a circle, which no hand can do")


def demonstrate(site: Worksite) -> tuple[Showing, ...]:
    try:
        return tuple(map(Showing, plan_job(site, site.start)))
    except PlanningError as error:
        raise InputError(f"{site.scenario.path}: cannot be trained, since it cannot be demonstrated: {error}") from None
