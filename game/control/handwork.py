"""Doing a job's step by hand: when its permit begins and ends, and what the trigger does."""

import math

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Task
from game.errors import PlanningError
from game.planning.by_hand import finishing, nearest_goal, next_visit
from game.planning.steps import hands_on_permit
from game.planning.visit import Stage, Visit, with_holds
from game.safety.worksite import Worksite
from game.scenario.job import MOTIONS

_TAKEN_WITHIN, _ENDED_BEYOND = 0.025, 0.04
"""Metres to spare, in the gaps that the permit for the work ahead eases, at which it begins and ends."""
_LEFT_BEYOND = 0.005
"""The same, at which the permit for drawing back from finished work ends."""


class Handwork:
    """What is left of one step in one state of the site. It leaves every change to whoever drives the arms."""

    def __init__(self, site: Worksite, q: Floats, index: int, triggered: bool = False) -> None:
        """`triggered` says that the trigger has just done a piece of this step's work."""
        step = site.scenario.spec.job[index]
        self.index, self.arm = index, site.scenario.arm_index(step.arm)
        self._step, self._free, self._problem = step, with_holds(site, site.state), ""
        self._visit: Visit | None = None
        try:
            # A motion leaves no trace in the site's state, so it is done once the trigger has put the tool at its end.
            self._visit = None if triggered and step.action in MOTIONS else next_visit(self._free, q, step)
        except PlanningError as error:
            self._problem = str(error)
        way_in = self._visit.way_in if self._visit else None
        self._near = with_holds(site, site.state, way_in.permit) if way_in else self._free
        self._hands_on = hands_on_permit(site, index)
        self._levers = site.geometry.levers.max(axis=0)
        self._measured: tuple[tuple[Worksite, float] | None, Floats, float] = None, q, 0.0

    def is_for(self, site: Worksite, index: int) -> bool:
        return index == self.index and site.state is self._free.state and site.scenario is self._free.scenario

    def is_done(self, site: Worksite) -> bool:
        return not (self._visit or self._problem) and (self._hands_on or site.permits == self._free.permits)

    def site_wanted(self, site: Worksite, q: Floats) -> Worksite:
        """Return `site`, or the one to change to: a permit lasts only while the tool is close to needing it."""
        free, near = self._free, self._near
        if site.permits != free.permits:
            beyond = _ENDED_BEYOND if site.permits == near.permits else _LEFT_BEYOND
            return free if self._has_room(site, q, beyond) else site
        return site if near is free or self._has_room(near, q, _TAKEN_WITHIN) else near

    def task(self, site: Worksite, q: Floats) -> Task:
        if self._visit is None:
            return Task(self.arm, self._problem[:1].upper() + self._problem[1:] or "Draw back, clear of the work")
        goal = nearest_goal(self._visit, site.tip_pose(self.arm, q))
        if goal.reached:
            return Task(self.arm, "Pull the trigger", goal.world_T_tip, ready=True)
        text = f"Bring the tool to the mark: {goal.distance * 1000:.0f} mm, {math.degrees(goal.angle):.0f}° to go"
        return Task(self.arm, text, goal.world_T_tip)

    def finish(self, site: Worksite, q: Floats) -> list[Stage]:
        """Return the stages that the trigger starts, not yet proved."""
        # Work that is done where the arm stands is for where it stands now.
        visit = next_visit(self._free, q, self._step) if self._visit else None
        goal = nearest_goal(visit, site.tip_pose(self.arm, q)) if visit else None
        if not (visit and goal and goal.reached):
            raise PlanningError(self.task(site, q).text)
        return finishing(self._near, q, self.arm, visit, goal)

    def _has_room(self, permitted: Worksite, q: Floats, metres: float) -> bool:
        """Tell whether the gaps that a permit eases have this much to spare without it."""
        seen, then, excess = self._measured
        if seen != (permitted, metres) or self._levers @ np.abs(q - then) > abs(excess):
            floors = self._free.requirements.floors
            eased = floors > permitted.requirements.floors
            excess = float((permitted.geometry.gaps(q)[eased] - floors[eased]).min(initial=np.inf)) - metres
            self._measured = (permitted, metres), q, excess
        return excess > 0
