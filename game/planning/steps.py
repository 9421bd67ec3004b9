"""Turning a job's steps into proved stages."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from game.arrays import Floats
from game.errors import PlanningError
from game.kinematics.frames import inverted, pose
from game.kinematics.trajectory import standing
from game.planning.direct import proved
from game.planning.line_work import blade_visit, stripping_visit
from game.planning.moves import motion_of
from game.planning.planner import require_clear
from game.planning.visit import Passage, Stage, Visit, plan_visit, with_holds
from game.safety.potentials import Permit
from game.safety.worksite import Worksite
from game.scenario import dimensions
from game.scenario.falling import let_fall
from game.scenario.job import Step
from game.scenario.movables import Dropped, Held, Loose, Mounted, Seat, Seated, SiteState, Skill

_TURNING_A_NUT = 2.0
"""Seconds that the socket rests on the nut."""
_ROLLS = np.radians([0, 180, 90, -90, 45, -45, 135, -135])


def plan_job(site: Worksite, q: Floats, seed: int = 0) -> Iterator[list[Stage]]:
    """Yield the stages of each step of the site's job in turn."""
    for index in range(len(site.scenario.spec.job)):
        stages = plan_step(site, q, index, seed)
        site, q = stages[-1].site, stages[-1].trajectory.end
        yield stages


def plan_step(site: Worksite, q: Floats, index: int, seed: int = 0) -> list[Stage]:
    """Return the stages of one step, or raise PlanningError.

    What the site's state shows to be done already is left out, so an interrupted step can be planned again.
    """
    step = site.scenario.spec.job[index]
    planner = StepPlanner(with_holds(site, site.state), q, site.scenario.arm_index(step.arm), seed)
    try:
        planner.do(step)
        if not hands_on_permit(site, index):
            planner.site = with_holds(planner.site, planner.state)
        require_clear(planner.site, planner.q, "once its permit has ended, the arm")
    except PlanningError as error:
        raise type(error)(f"the step '{step.name}' cannot be done: {error}") from None
    return [*planner.stages, Stage(planner.site, standing(planner.q))]


def hands_on_permit(site: Worksite, index: int) -> bool:
    """Tell whether the next step takes over this one's permit. Otherwise a permit ends with its step."""
    step, *later = site.scenario.spec.job[index : index + 2]
    return bool(step.permit and later and (later[0].arm, later[0].permit) == (step.arm, step.permit))


def require_free(site: Worksite, arm: int) -> None:
    thing = site.state.held_by(arm)
    place = site.state.places[thing] if thing else None
    if isinstance(place, Held) and place.seat:
        raise PlanningError(f"the {site.arms[arm].name} arm holds {thing}, which is still on its seat")


@dataclass
class StepPlanner:
    site: Worksite
    q: Floats
    arm: int
    seed: int
    careless: bool = False
    """Work that lets something fall is done, and not refused."""

    def __post_init__(self) -> None:
        self.stages: list[Stage] = []
        self.inventory = self.site.scenario.inventory
        self.name = f"the {self.site.arms[self.arm].name} arm"

    @property
    def state(self) -> SiteState:
        return self.site.state

    def do(self, step: Step) -> None:
        if step.hold:
            self._hold(step.hold)
        elif step.take:
            self._hold(step.take, then_lift=True)
        elif step.put:
            self._put(self.inventory.seats[step.put])
        elif step.release:
            self._release(step.release)
        elif step.unbolt or step.bolt:
            self._turn_nut(self.inventory.seats[step.unbolt or step.bolt or ""], undo=bool(step.unbolt))
        elif step.change_tool:
            self._change_tool(step.change_tool)
        elif blade := step.open or step.close:
            self._work_blade(blade, bool(step.open))
        elif step.strip:
            self._strip(self.inventory.seats[step.strip])
        else:
            made = {index for index, each in enumerate(self.site.scenario.spec.job) if each is step}
            if not made & self.state.reached:
                self._move(step, replace(self.state, reached=self.state.reached | made))

    def _move(self, step: Step, after: SiteState) -> None:
        require_free(self.site, self.arm)
        site = with_holds(self.site, self.state, self._permit(step.permit)) if step.permit else self.site
        motion = proved(site, motion_of(site, self.q, step, self.seed))
        self.stages.append(Stage(site, motion, pen=self.arm if step.pen else None))
        self.site, self.q = with_holds(site, after, *site.permits), motion.end

    def _permit(self, part: str, state: SiteState | None = None) -> Permit:
        """Permit what is foremost on the arm: the thing that it holds, or else its tool."""
        state = state or self.state
        thing = state.held_by(self.arm) or state.tool_of(self.arm)
        return Permit(self.arm, self.site.scenario.part_of(thing) if thing else None, part)

    def _passage(self, part: str, state: SiteState | None = None) -> Passage:
        return Passage(self._permit(part, state))

    def _support(self, seat: Seat) -> str:
        return self.site.scenario.support_of(seat, self.state)

    def _visit(self, visit: Visit) -> None:
        stages = plan_visit(self.site, self.q, self.arm, visit, self.seed)
        self.stages += stages
        self.site, self.q = with_holds(stages[-1].site, stages[-1].site.state), stages[-1].trajectory.end

    def _require_empty_handed(self) -> None:
        if held := self.state.held_by(self.arm):
            raise PlanningError(f"{self.name} still holds {held}")

    def _hold(self, thing: str, then_lift: bool = False) -> None:
        place = self.state.places[thing]
        in_hand = isinstance(place, Held) and place.arm == self.arm
        if in_hand and not (then_lift and isinstance(place, Held) and place.seat):
            return
        if not in_hand:
            self._require_empty_handed()
        if isinstance(place, Dropped):
            raise PlanningError(f"{thing} has been dropped")
        if not isinstance(place, Seated | Held) or not place.seat or not (in_hand or isinstance(place, Seated)):
            raise PlanningError(f"{thing} is {'hanging loose' if place == Loose() else 'on an arm'}, not on a seat")
        seat, part = self.inventory.seats[place.seat], self.site.scenario.part_of(thing)
        if then_lift and seat.nut is not None and seat.name not in self.state.unbolted:
            raise PlanningError(f"{thing} is still bolted to {seat.name}")
        if then_lift and (riders := self.site.scenario.riders(seat.name, self.state)):
            raise PlanningError(f"{riders[0]} is still on {thing}")
        self._require_can_grip(thing)
        tips = [self.site.tip_pose(self.arm, self.q)] if in_hand else self._grips(thing, seat.pose)
        holds = (Held(self.arm, inverted(tip) @ seat.pose, None if then_lift else seat.name) for tip in tips)
        options = [(tip, self.state.with_place(thing, held)) for tip, held in zip(tips, holds, strict=True)]
        lift = Passage(Permit(self.arm, part, self._support(seat)), seat.lift) if then_lift else None
        self._visit(
            Visit(options, None, lift, seconds=0.0) if in_hand else Visit(options, self._passage(part), lift, 0.0)
        )

    def _can(self, skill: Skill) -> bool:
        tool = self.state.tool_of(self.arm)
        return tool is not None and self.inventory.items[tool].skill is skill

    def _require_can_grip(self, thing: str) -> None:
        if self.site.arms[self.arm].has_coupler and not self._can(Skill.GRIP):
            raise PlanningError(f"{self.name} has no tool that can grip {thing}")
        for lead in self.inventory.leads:
            if thing in lead.ends and not all(
                isinstance(self.state.places[end], Seated) for end in lead.ends if end != thing
            ):
                raise PlanningError(f"the other end of {lead.name} is not secured")

    def _grips(self, thing: str, world_T_thing: Floats) -> list[Floats]:
        """A tool can hold an item two ways round, and a clamp's eye at any roll."""
        if item := self.inventory.items.get(thing):
            return [world_T_thing @ item.grip @ pose(rpy=(0, 0, roll)) for roll in _ROLLS[:2]]
        return [world_T_thing @ pose((0, 0, -dimensions.Lead.CLAMP_LENGTH), (0, 0, roll)) for roll in _ROLLS]

    def _put(self, seat: Seat) -> None:
        thing, occupant = self.state.held_by(self.arm), self.state.occupant(seat.name)
        if occupant and thing in (None, occupant):
            return
        if thing is None or occupant:
            raise PlanningError(f"{seat.name} is taken by {occupant}" if occupant else f"{self.name} holds nothing")
        if seat.sheathed and seat.name not in self.state.stripped:
            raise PlanningError(f"the conductor has not been stripped at {seat.name}")
        require_free(self.site, self.arm)
        held, is_clamp = self.state.places[thing], thing not in self.inventory.items
        assert isinstance(held, Held)
        # On a bolted seat the arm holds on until the nut is tight.
        after = self.state.with_place(thing, Seated(seat.name) if seat.nut is None else replace(held, seat=seat.name))
        if seat.nut is not None:
            after = replace(after, unbolted=after.unbolted | {seat.name})
        tips = [
            seat.pose @ pose(rpy=(0, 0, roll)) @ inverted(held.tip_T_thing) for roll in (_ROLLS if is_clamp else [0])
        ]
        options, way_in = [(tip, after) for tip in tips], Passage(self._permit(self._support(seat)), seat.lift)
        if seat.nut is None:
            self._visit(Visit(options, way_in, self._passage(self.site.scenario.part_of(thing), after), 1.0))
        else:
            self._visit(Visit(options, way_in, None))

    def _release(self, thing: str) -> None:
        place = self.state.places[thing]
        if isinstance(place, Seated):
            return
        if not isinstance(place, Held) or place.arm != self.arm or not place.seat:
            raise PlanningError(f"{self.name} does not hold {thing} on a seat")
        if place.seat in self.state.unbolted:
            raise PlanningError(f"{thing} is not bolted to {place.seat}, and would fall")
        after = self.state.with_place(thing, Seated(place.seat))
        way_out = self._passage(self.site.scenario.part_of(thing), after)
        self._visit(Visit([(self.site.tip_pose(self.arm, self.q), after)], None, way_out, 1.0))

    def _turn_nut(self, seat: Seat, undo: bool) -> None:
        if undo == (seat.name in self.state.unbolted):
            return
        if not self._can(Skill.TURN_NUTS):
            raise PlanningError(f"{self.name} has no tool that turns a nut")
        occupant = self.state.occupant(seat.name)
        falling = occupant if undo and occupant and not isinstance(self.state.places[occupant], Held) else None
        if falling and not self.careless:
            raise PlanningError(f"{falling} would fall: the other arm must hold it first")
        assert seat.nut is not None
        tips = [seat.nut @ pose(rpy=(0, 0, roll)) for roll in np.radians(np.r_[0:181:30, -150:0:30])]
        passage = self._passage(self._support(seat))
        for left in reversed(range(self.state.seized.get(seat.name, 0) * undo)):
            after = replace(self.state, seized={**self.state.seized, seat.name: left})
            self._visit(Visit([(tip, after) for tip in tips], passage, passage, None, _TURNING_A_NUT, strains=True))
        after = replace(self.state, unbolted=self.state.unbolted ^ {seat.name})
        if falling:
            after = let_fall(self.site.scenario, after, falling, seat.pose[:3, 3])
        self._visit(Visit([(tip, after) for tip in tips], passage, passage, seconds=_TURNING_A_NUT))

    def _work_blade(self, name: str, to_open: bool) -> None:
        if to_open == (name in self.state.open_switches) and name not in self.state.swinging:
            return
        if not self._can(Skill.HOOK):
            raise PlanningError(f"{self.name} has no tool that hooks a blade")
        switch, tip = self.inventory.switches[name], self.site.tip_pose(self.arm, self.q)
        self._visit(blade_visit(name, switch, self.state, self.arm, to_open, tip, self._passage(name)))

    def _strip(self, seat: Seat) -> None:
        if seat.name in self.state.stripped:
            return
        if not self._can(Skill.STRIP):
            raise PlanningError(f"{self.name} has no tool that strips a conductor")
        self._visit(stripping_visit(seat, self.state, self._passage(self._support(seat))))

    def _change_tool(self, wanted: str) -> None:
        present, place = self.state.tool_of(self.arm), self.state.places[wanted]
        if present == wanted:
            return
        self._require_empty_handed()
        if not isinstance(place, Seated) or not self.site.arms[self.arm].has_coupler:
            raise PlanningError(
                f"{wanted} is not on a seat" if self.site.arms[self.arm].has_coupler else f"{self.name} has no coupler"
            )
        if present:
            self._stow(present)
        seat = self.inventory.seats[place.seat]
        after = self.state.with_place(wanted, Mounted(self.arm))
        lift = Passage(Permit(self.arm, wanted, self._support(seat)), seat.lift)
        self._visit(Visit([(seat.pose, after)], self._passage(wanted), lift))

    def _stow(self, tool: str) -> None:
        racks = [
            seat for seat in self.inventory.seats.values() if seat.keeps == tool and not self.state.occupant(seat.name)
        ]
        if not racks:
            raise PlanningError(f"no free seat 'keeps' {tool}")
        seat, tip = racks[0], self.inventory.items[tool].tip
        assert tip is not None
        after = self.state.with_place(tool, Seated(seat.name))
        way_in = Passage(self._permit(self._support(seat)), seat.lift)
        self._visit(Visit([(seat.pose @ tip, after)], way_in, self._passage(tool, after)))
