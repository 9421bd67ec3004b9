"""Putting what a recording did into another scenario, or under other rules."""

from dataclasses import replace
from functools import lru_cache

from game.errors import InputError
from game.recording.history import History
from game.recording.judging import Stretch
from game.safety.worksite import Worksite
from game.scenario.loading import build_scenario
from game.scenario.movables import Held, Mounted, Place
from game.scenario.scenario import Scenario


class Transplant:
    """The scenario wins. The recording gives the motion, the arms' calibrations, and what changed while it ran."""

    def __init__(self, history: History, scenario: Scenario) -> None:
        self._own, self._other = history.scenario, scenario
        recorded = [arm.name for arm in self._own.arms]
        if absent := [arm.name for arm in scenario.arms if arm.name not in recorded]:
            raise InputError(
                f"{history.path}: has no arm '{absent[0]}', which {scenario.path} has; it has {', '.join(recorded)}"
            )
        self._arms = [recorded.index(arm.name) for arm in scenario.arms]
        self._joints = [6 * arm + joint for arm in self._arms for joint in range(6)]
        self._scenario, self._site = lru_cache(4)(self._new_scenario), lru_cache(8)(self._new_site)
        self.left_out = {name for name in recorded if recorded.index(name) not in self._arms}
        """The arms and things that the recording moves, and that the scenario has no place for."""

    def __call__(self, stretch: Stretch) -> Stretch:
        return Stretch(self._site(stretch.site), stretch.times, stretch.q.take(self._joints, axis=1), stretch.continues)

    def _new_scenario(self, recorded: Scenario) -> Scenario:
        scenario = self._other
        if changes := {key: value for key, value in recorded.spec if value != getattr(self._own.spec, key)}:
            spec, files = scenario.spec.model_copy(update=changes), {**recorded.files, **scenario.files}
            scenario = build_scenario(scenario.path, spec, scenario.rules, files)
        pairs = zip(scenario.arms, (recorded.arms[index].model for index in self._arms), strict=True)
        arms = (
            replace(arm, model=model) if model.is_calibrated and model.name == arm.model.name else arm
            for arm, model in pairs
        )
        return replace(scenario, arms=tuple(arms))

    def _new_site(self, recorded: Worksite) -> Worksite:
        scenario, state, first = self._scenario(recorded.scenario), recorded.state, recorded.scenario.initial_state
        places, seats = dict(scenario.initial_state.places), scenario.inventory.seats
        for thing, place in state.places.items():
            if not _same(place, first.places.get(thing)):
                arm, seat = getattr(place, "arm", None), getattr(place, "seat", None)
                if thing not in places or seat not in (None, *seats) or arm not in (None, *self._arms):
                    self.left_out.add(thing)
                else:
                    places[thing] = self._renumbered(place)
        toggled = state.open_switches ^ first.open_switches
        opened = (scenario.initial_state.open_switches - toggled) | (state.open_switches & toggled)
        state = replace(
            state,
            places=places,
            unbolted=frozenset(state.unbolted & seats.keys()),
            open_switches=frozenset(opened & scenario.inventory.switches.keys()),
        )
        parts = scenario.inventory.part_names()
        permits = [
            replace(permit, arm=self._arms.index(permit.arm))
            for permit in recorded.permits
            if permit.arm in self._arms and permit.part in parts
        ]
        return Worksite(scenario, state, permits)

    def _renumbered(self, place: Place) -> Place:
        return replace(place, arm=self._arms.index(place.arm)) if isinstance(place, Held | Mounted) else place


def _same(place: Place, other: Place | None) -> bool:
    if isinstance(place, Held) and isinstance(other, Held):
        return (place.arm, place.seat) == (other.arm, other.seat) and bool(
            (place.tip_T_thing == other.tip_T_thing).all()
        )
    return place == other
