"""Every piece of work that one arm could do next, whatever the job says."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from game.arrays import Floats
from game.errors import PlanningError
from game.planning.aim_kernel import nearest_pose
from game.planning.by_hand import next_visit
from game.safety.worksite import Worksite
from game.scenario.job import Step
from game.scenario.movables import Held, Seated, SiteState
from game.scenario.progress import intended_states
from game.scenario.scenario import Scenario

_METRES_PER_RADIAN = 0.12
_WITHIN = 0.4
"""How far off a piece of work may be, in metres with the turn counted in, to be taken as what the operator is at."""


class Choices:
    """They hold for one state of the site."""

    def __init__(self, site: Worksite, q: Floats, arm: int, present: Step | None) -> None:
        """`present` is the job's step, if it is this arm's."""
        self.state, self.scenario, self.present = site.state, site.scenario, present
        self._marks: list[tuple[Step, Floats | None]] = []
        for step in (*([present] if present else []), *possible_steps(site.scenario, site.state, arm)):
            with suppress(PlanningError):
                if visit := next_visit(site, q, step, careless=True):
                    in_place = visit.way_in is None and not (step.move or step.line)
                    self._marks.append((step, None if in_place else visit.tips))

    def nearest(self, world_T_tip: Floats) -> tuple[Step | None, float]:
        """Return the work that the tool is at, and how far off it is. The job's step wins unless it is twice as far."""
        found = [(step, 0.0 if tips is None else _offset(tips, world_T_tip)) for step, tips in self._marks]
        near = [(step, offset) for step, offset in found if offset < _WITHIN or step is self.present]
        return min(near, key=lambda each: each[1] / (2 if each[0] is self.present else 1), default=(self.present, 0.0))


def _offset(tips: Floats, world_T_tip: Floats) -> float:
    _, distance, angle = nearest_pose(tips, world_T_tip, _METRES_PER_RADIAN)
    return distance + _METRES_PER_RADIAN * angle


def possible_steps(scenario: Scenario, state: SiteState, arm: int) -> Iterator[Step]:
    """Yield steps for the planner to refuse or accept."""
    site, held = scenario.inventory, state.held_by(arm)

    def step(action: str, target: str) -> Step:
        return Step.model_validate({"name": action, "arm": scenario.arms[arm].name, action: target})

    if held and isinstance(place := state.places[held], Held) and place.seat:
        is_tight = site.seats[place.seat].nut is not None and place.seat not in state.unbolted
        yield step("release" if is_tight else "take", held)
    elif held:
        kind = scenario.kind_of(held)
        yield from (step("put", seat) for seat, kinds in _kinds_by_seat(scenario).items() if not kinds or kind in kinds)
    else:
        for thing, at in state.places.items():
            if isinstance(at, Seated):
                is_tight = site.seats[at.seat].nut is not None and at.seat not in state.unbolted
                is_tool = thing in site.items and site.items[thing].tip is not None
                yield step("change_tool" if is_tool else "hold" if is_tight else "take", thing)
        for name, seat in site.seats.items():
            if seat.nut is not None:
                yield step("bolt" if name in state.unbolted else "unbolt", name)
            if seat.sheathed:
                yield step("strip", name)
        yield from (step("close" if name in state.open_switches else "open", name) for name in site.switches)


@lru_cache(maxsize=4)
def _kinds_by_seat(scenario: Scenario) -> dict[str, set[str]]:
    """A seat takes the kinds that it is made for or that the job puts on it. With none of those, it takes any."""
    kinds = {name: {seat.fits} if seat.fits else set() for name, seat in scenario.inventory.seats.items()}
    for state in intended_states(scenario):
        for thing, place in state.places.items():
            if isinstance(place, Seated | Held) and place.seat:
                kinds[place.seat].add(scenario.kind_of(thing))
    return kinds
