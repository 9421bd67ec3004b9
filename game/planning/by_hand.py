"""What a job step still needs from an operator who does it by hand. The step planner says what that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from game.arrays import Floats
from game.errors import PlanningError
from game.kinematics.trajectory import standing
from game.planning.aim_kernel import nearest_pose
from game.planning.direct import straight_to
from game.planning.moves import goal_of
from game.planning.steps import StepPlanner
from game.planning.visit import Stage, Visit, with_holds
from game.safety.potentials import Permit
from game.safety.worksite import Worksite
from game.scenario.job import Step
from game.scenario.movables import SiteState

NEAR, ALIGNED = 0.03, math.radians(15)
"""How close the tip must be to a grip or a seat for the trigger to finish the work."""


@dataclass(frozen=True, eq=False)
class Goal:
    world_T_tip: Floats
    after: SiteState
    distance: float
    angle: float

    @property
    def reached(self) -> bool:
        return self.distance < NEAR and self.angle < ALIGNED


class _Lookout(StepPlanner):
    """Notes a step's first visit in place of planning it."""

    found: Visit | None = None

    def _visit(self, visit: Visit) -> None:
        self.found = self.found or visit

    def _move(self, step: Step, after: SiteState) -> None:
        target = step.move or step.line
        if step.stop and self.careless:
            raise PlanningError("be ready to stop the arm")
        if target is None:
            raise PlanningError(f"the step '{step.name}' follows a set path, so it has to be run as planned")
        passage = self._passage(step.permit) if step.permit else None
        self._visit(Visit([(goal_of(self.site, self.q, self.arm, target)[1], after)], passage, passage, seconds=0.0))


def next_visit(site: Worksite, q: Floats, step: Step, careless: bool = False) -> Visit | None:
    """Return what has to be done next, or None if the site's state shows that the step is done."""
    lookout = _Lookout(site, q, site.scenario.arm_index(step.arm), 0, careless)
    lookout.do(step)
    return lookout.found


def nearest_goal(visit: Visit, world_T_tip: Floats) -> Goal:
    best, distance, angle = nearest_pose(visit.tips, world_T_tip, NEAR / ALIGNED)
    return Goal(*visit.options[best], distance, angle)


def finishing(near: Worksite, q: Floats, arm: int, visit: Visit, goal: Goal, kept: Sequence[Permit]) -> list[Stage]:
    """Return the stages, not yet proved, that close the last millimetres, do the work and change the site.

    `near` is the site with the permit for the way in. `kept` are the other arms' permits.
    """
    is_there = goal.distance + goal.angle < 1e-6
    closing = standing(q) if is_there else straight_to(near, q, arm, goal.world_T_tip)
    leaving = with_holds(near, goal.after, *kept, *([visit.way_out.permit] if visit.way_out else []))
    work = visit.stages(near, closing.end, arm)
    return [Stage(near, closing), *work, Stage(leaving, standing(work[-1].trajectory.end))]
