"""The shape of all work on a part: travel near it, close in slowly under a permit, act, and draw back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from game.arrays import Floats
from game.errors import PlanningError
from game.kinematics.frames import shifted
from game.kinematics.trajectory import Trajectory, standing
from game.planning.direct import around, proved, straight_to
from game.planning.planner import plan_to_any, require_clear, solutions
from game.safety.potentials import Permit
from game.safety.proof import first_approach, is_clear
from game.safety.worksite import Worksite
from game.scenario.movables import Held, SiteState

GRIP_SECONDS = 0.6
_STANDOFFS = (0.04, 0.06, 0.09, 0.12, 0.16, 0.2, 0.25, 0.3, 0.36, 0.43, 0.5, 0.6, 0.7)
_ROOM = 0.01
"""How far beyond every required distance the arm is when a permit begins or ends, in metres."""
_COMFORT = 0.003
"""Ways that keep less than this to spare come last: a real arm's small errors would show as hazards."""
_CRAMPED = np.radians(10)
"""So do those this near to the end of a joint's range, where a real arm would have no room to stop."""


@dataclass(frozen=True, eq=False)
class Stage:
    """One motion, and the site as it is while that runs."""

    site: Worksite
    trajectory: Trajectory
    grip: tuple[int, float] | None = None
    """An arm, and the opening that its gripper goes to as the stage begins."""
    pen: int | None = None
    strained: int | None = None
    """An arm whose tool works against a seized nut."""


@dataclass(frozen=True, eq=False)
class Passage:
    """A slow, straight way in or out."""

    permit: Permit
    outwards: Floats | None = None
    """The direction away from the work. By default it is back along the tool."""


@dataclass(frozen=True, eq=False)
class Stroke:
    """An arc that the tip follows as the work itself, under the permit for the way out."""

    state: SiteState
    centre: Floats
    axis: Floats
    angle: float


@dataclass(frozen=True, eq=False)
class Visit:
    options: Sequence[tuple[Floats, SiteState]]
    """Poses of the tip that would each do, with the state of the site afterwards."""
    way_in: Passage | None
    """None if the arm is there already."""
    way_out: Passage | None
    """None if the arm stays."""
    opening: float | None = None
    seconds: float = GRIP_SECONDS
    stroke: Stroke | None = None
    strains: bool = False

    @cached_property
    def tips(self) -> Floats:
        return np.array([tip for tip, _ in self.options])

    @property
    def permit(self) -> Permit | None:
        """The one under which the work begins."""
        passage = self.way_in or (self.way_out if self.stroke else None)
        return passage.permit if passage else None

    def stages(self, near: Worksite, q: Floats, arm: int) -> list[Stage]:
        """Return the work itself, not yet proved."""
        grip = None if self.opening is None else (arm, self.opening)
        stages = [Stage(near, standing(q, self.seconds), grip, strained=arm if self.strains else None)]
        if stroke := self.stroke:
            site, turns = with_holds(near, stroke.state, *near.permits), abs(stroke.angle) > 1e-6
            arc = around(site, q, arm, stroke.centre, stroke.axis, stroke.angle) if turns else standing(q)
            stages.append(Stage(site, arc))
        return stages


def with_holds(site: Worksite, state: SiteState, *permits: Permit) -> Worksite:
    """Return the site in a state, with some permits. A thing that is held on its seat may go on touching it."""
    scenario = site.scenario
    holds = [
        Permit(place.arm, scenario.part_of(thing), scenario.support_of(scenario.inventory.seats[place.seat], state))
        for thing, place in state.places.items()
        if isinstance(place, Held) and place.seat
    ]
    wanted = tuple(dict.fromkeys([*holds, *permits]))
    return site if state is site.state and wanted == site.permits else site.changed(state, wanted)


def plan_visit(site: Worksite, q: Floats, arm: int, visit: Visit, seed: int) -> list[Stage]:
    """Try every option and inverse solution, nearest first. A refusal names what stopped the one that got furthest."""
    near = with_holds(site, site.state, visit.permit) if visit.permit else site
    require_clear(site if visit.way_in else near, q, "the start")

    @cache
    def sites_after(state: SiteState) -> tuple[Worksite, Worksite]:
        free = with_holds(site, state)
        return with_holds(free, state, visit.way_out.permit) if visit.way_out else free, free

    def work_at(at: Floats, state: SiteState) -> list[Stage]:
        require_clear(near, at, "the working position")
        leaving, free = sites_after(state)
        stages = visit.stages(near, at, arm)
        for stroke in stages[1:]:
            proved(stroke.site, stroke.trajectory)
        end = stages[-1].trajectory.end
        way_out = _way_out(leaving, free, end, arm, visit.way_out) if visit.way_out else standing(end)
        stages.append(Stage(leaving, proved(leaving, way_out)))
        if visit.way_in:
            outside = _way_out(near, site, at, arm, visit.way_in).end
            stages.insert(0, Stage(near, proved(near, straight_to(near, outside, arm, near.tip_pose(arm, at)))))
        return stages

    def reached(stages: list[Stage], patient: bool) -> list[Stage]:
        if visit.stroke and not visit.way_in:
            return stages
        return [Stage(site, plan_to_any(site, q, stages[0].trajectory.start[None], seed, patient)), *stages]

    refusals, tight, unreached = [], [], []
    for at, state in _candidates(near, q, arm, visit):
        try:
            stages = work_at(at, state)
            if any(first_approach(stage.site, stage.trajectory, _COMFORT) is not None for stage in stages):
                tight.append(stages)
                continue
            unreached.append(stages)
            return reached(stages, patient=False)
        except PlanningError as error:
            refusals.append((is_clear(near, standing(at)), error))
    for stages in tight:
        with suppress(PlanningError):
            return reached(stages, patient=False)
    if unreached or tight:
        return reached([*unreached, *tight][0], patient=True)
    raise max(refusals, key=lambda refusal: refusal[0])[1]


def _candidates(site: Worksite, q: Floats, arm: int, visit: Visit) -> Iterator[tuple[Floats, SiteState]]:
    if visit.way_in is None:
        yield from ((q, state) for _, state in visit.options)
        return
    found, refusal = [], None
    for tip, state in visit.options:
        try:
            found += [(goal, state) for goal in solutions(site, q, arm, tip)]
        except PlanningError as error:
            refusal = error
    if refusal and not found:
        raise refusal
    weights = np.maximum(site.geometry.levers.max(axis=0), 0.3)

    def cost(goal: Floats) -> tuple[bool, float]:
        is_cramped = (np.abs(site.joint_limits - goal[:, None])[goal != q] < _CRAMPED).any()
        return bool(is_cramped), float(np.linalg.norm(weights * (goal - q)))

    yield from sorted(found, key=lambda option: cost(option[0]))


def _way_out(permitted: Worksite, free: Worksite, q: Floats, arm: int, passage: Passage) -> Trajectory:
    """Draw back in a straight line until the permit is no longer needed."""
    tip = permitted.tip_pose(arm, q)
    outwards = -tip[:3, 2] if passage.outwards is None else passage.outwards
    for distance in _STANDOFFS:
        motion = straight_to(permitted, q, arm, shifted(tip, distance * outwards))
        require_clear(permitted, motion.end, f"{distance:g} m back from the work, the arm")
        if is_clear(free, standing(motion.end)) and _has_room(permitted, free, motion.end):
            return motion
    require_clear(free, motion.end, f"{distance:g} m back from the work, the arm")
    return motion


def _has_room(permitted: Worksite, free: Worksite, q: Floats) -> bool:
    """Tell whether ending the permit leaves room, or at least takes none away."""
    with_permit, without = (
        float((site.geometry.gaps(q) - site.requirements.floors).min()) for site in (permitted, free)
    )
    return without >= min(_ROOM, with_permit)
