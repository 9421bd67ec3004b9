"""Doing one piece of work by hand: when its permit begins and ends, and what the trigger does."""

import math
from collections.abc import Sequence

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Task
from game.errors import PlanningError
from game.kinematics.frames import shifted
from game.planning.by_hand import finishing, nearest_goal, next_visit
from game.planning.visit import Stage, Visit, with_holds
from game.safety.potentials import Permit
from game.safety.worksite import Worksite
from game.scenario.job import Step

_TAKEN_WITHIN, _ENDED_BEYOND = 0.025, 0.04
"""Metres to spare, in the gaps that the permit for the work ahead eases, at which it begins and ends."""
_LEFT_BEYOND = 0.005
"""The same, at which the permit for drawing back from finished work ends."""


class Handwork:
    """What is left of one step in one state of the site. It leaves every change to whoever drives the arms."""

    def __init__(self, site: Worksite, q: Floats, arm: int, step: Step | None, careless: bool = False) -> None:
        """With no step, there is only drawing back. `careless` work may drop things, and both arms may be at it."""
        self.arm, self.step, self._careless, self._problem = arm, step, careless, ""
        self._kept = self._of_others(site)
        self._free = with_holds(site, site.state, *self._kept)
        self._visit: Visit | None = None
        try:
            self._visit = next_visit(self._free, q, step, careless) if step else None
        except PlanningError as error:
            self._problem = str(error)
        self._near_site: Worksite | None = None
        self._levers = site.geometry.levers.max(axis=0)
        self._measured: tuple[tuple[Worksite, float] | None, Floats, float] = None, q, 0.0

    def is_for(self, site: Worksite, step: Step | None) -> bool:
        same_site = site.state is self._free.state and site.scenario is self._free.scenario
        return step is self.step and same_site and self._of_others(site) == self._kept

    @property
    def is_done(self) -> bool:
        return not (self._visit or self._problem)

    def is_under_permit(self, site: Worksite) -> bool:
        return set(site.permits) != set(self._free.permits)

    def site_wanted(self, site: Worksite, q: Floats) -> Worksite:
        """Return `site`, or the one to change to: a permit lasts only while the tool is close to needing it."""
        free, near = self._free, self._near
        if self.is_under_permit(site):
            beyond = _ENDED_BEYOND if set(site.permits) == set(near.permits) else _LEFT_BEYOND
            return free if self._has_room(site, q, beyond) else site
        return site if near is free or self._has_room(near, q, _TAKEN_WITHIN) else near

    def task(self, site: Worksite, q: Floats, error: Sequence[float] = (0, 0, 0)) -> Task:
        """`error` is how far the marks are from the real parts."""
        if self._visit is None:
            return Task(self.arm, self._problem[:1].upper() + self._problem[1:] or "Draw back, clear of the work")
        tip = site.tip_pose(self.arm, q)
        goal = nearest_goal(self._visit, tip)
        mark = shifted(goal.world_T_tip, error) if self._visit.way_in and any(error) else goal.world_T_tip
        if goal.reached:
            return Task(self.arm, "Pull the trigger", mark, ready=True)
        distance = math.dist(mark[:3, 3].tolist(), tip[:3, 3].tolist())
        text = f"Bring the tool to the mark: {distance * 1000:.0f} mm, {math.degrees(goal.angle):.0f}° to go"
        return Task(self.arm, text, mark)

    def finish(self, site: Worksite, q: Floats) -> list[Stage]:
        """Return the stages that the trigger starts, not yet proved."""
        # Work that is done where the arm stands is for where it stands now.
        visit = next_visit(self._free, q, self.step, self._careless) if self._visit and self.step else None
        goal = nearest_goal(visit, site.tip_pose(self.arm, q)) if visit else None
        if not (visit and goal and goal.reached):
            raise PlanningError(self.task(site, q).text)
        return finishing(self._near, q, self.arm, visit, goal, self._kept)

    @property
    def _near(self) -> Worksite:
        if self._near_site is None:
            free, permit = self._free, self._visit.permit if self._visit else None
            self._near_site = with_holds(free, free.state, *self._kept, permit) if permit else free
        return self._near_site

    def _of_others(self, site: Worksite) -> tuple[Permit, ...]:
        return tuple(permit for permit in site.permits if permit.arm != self.arm and self._careless)

    def _has_room(self, permitted: Worksite, q: Floats, metres: float) -> bool:
        """Tell whether the gaps that a permit eases have this much to spare without it."""
        seen, then, excess = self._measured
        if seen != (permitted, metres) or self._levers @ np.abs(q - then) > abs(excess):
            floors = self._free.requirements.floors
            eased = floors > permitted.requirements.floors
            excess = float((permitted.geometry.gaps(q)[eased] - floors[eased]).min(initial=np.inf)) - metres
            self._measured = (permitted, metres), q, excess
        return excess > 0
