"""Doing the job's steps by hand: when a step's permit begins and ends, and what the trigger does."""

from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Task
from game.errors import PlanningError
from game.kinematics.trajectory import standing
from game.planning.by_hand import finishing, nearest_goal, next_visit
from game.planning.visit import Stage, Visit, with_holds
from game.safety.proof import is_clear
from game.safety.worksite import Worksite
from game.scenario.job import MOTIONS, Step

_TAKEN_WITHIN, _ENDED_BEYOND = 0.02, 0.04
"""Metres to spare, in the gaps that a permit eases, at which it begins and ends."""


class Handwork:
    """One step. It says which site should hold, and leaves the change to whoever drives the arms."""

    def __init__(self, site: Worksite, q: Floats, step: Step) -> None:
        self.step, self.arm = step, site.scenario.arm_index(step.arm)
        self._look(site, q)

    def is_done(self, site: Worksite) -> bool:
        return self._visit is None and site.permits == self._free.permits

    def site_wanted(self, site: Worksite, q: Floats) -> Worksite:
        """Return `site`, or the one to change to: a permit lasts only while the tool is close to needing it."""
        if site.state is not self._free.state or (site is self._finished and site is not self._seen):
            self._look(site, q, moved=site is self._finished)
        gaps = site.geometry.gaps(q)
        permitted = site.permits != self._free.permits
        other = self._free if permitted else self._near
        if other is site or other.permits == site.permits:
            return site
        floors = self._free.requirements.floors
        eased = floors > (site if permitted else other).requirements.floors
        room = float((gaps[eased] - floors[eased]).min(initial=np.inf))
        due = room > _ENDED_BEYOND if permitted else room < _TAKEN_WITHIN
        if permitted and site.permits != self._near.permits and self._visit and room <= _ENDED_BEYOND:
            other, due = self._near, self.task(site, q).ready  # The next piece of work can be that close to the last.
        return other if due and is_clear(other, standing(q)) else site

    def task(self, site: Worksite, q: Floats) -> Task:
        if self._visit is None:
            return Task(self.arm, "Draw back, clear of the work")
        goal = nearest_goal(self._visit, site.tip_pose(self.arm, q))
        if goal.reached:
            return Task(self.arm, "Pull the trigger", goal.world_T_tip, ready=True)
        text = f"Bring the tool to the mark: {goal.distance * 1000:.0f} mm, {np.degrees(goal.angle):.0f}° to go"
        return Task(self.arm, text, goal.world_T_tip)

    def finish(self, site: Worksite, q: Floats) -> list[Stage]:
        """Return the stages that the trigger starts, not yet proved."""
        visit = self._visit and next_visit(site, q, self.step)
        goal = nearest_goal(visit, site.tip_pose(self.arm, q)) if visit else None
        if not (visit and goal and goal.reached):
            raise PlanningError(self.task(site, q).text.lower())
        *stages, last = finishing(site, q, self.arm, visit, goal)
        # A site of its own, by which the end of the work is known even if it changes nothing.
        self._finished: Worksite | None = last.site.changed(permits=last.site.permits)
        return [*stages, replace(last, site=self._finished)]

    def _look(self, site: Worksite, q: Floats, moved: bool = False) -> None:
        self._seen, self._finished, self._free = site, None, with_holds(site, site.state)
        self._visit: Visit | None = None if moved and self.step.action in MOTIONS else next_visit(site, q, self.step)
        way_in = self._visit.way_in if self._visit else None
        self._near = with_holds(site, site.state, way_in.permit) if way_in else self._free
