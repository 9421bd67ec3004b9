"""Which of a job's steps the site's states show to be done, in whatever order the work came.

The job takes each subject (a thing, a nut, a blade, an arm's coupler) through a course of conditions. A step is done
once its subject has come to its place in that course. It stays done as the subject goes on, and not if it goes back.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.scenario.job import Step
from game.scenario.movables import Dropped, Held, Loose, Mounted, Seated, SiteState
from game.scenario.scenario import Scenario

Subject = tuple[str, str | int]
Course = list[tuple[Hashable, int | None]]
"""Each condition in turn, with the step whose purpose it is."""


@dataclass(frozen=True, eq=False)
class Progress:
    scenario: Scenario
    order: tuple[int, ...]
    """The indices of the steps that are done, as they were completed."""
    _at: Mapping[Subject, int]
    _lost: frozenset[Subject] = frozenset()

    @classmethod
    def of(cls, scenario: Scenario, done: int = 0) -> "Progress":
        """Begin at the start, or after the first `done` steps."""
        progress = cls(scenario, (), dict.fromkeys(_courses(scenario), 0))
        for state in intended_states(scenario)[: done + 1]:
            progress = progress.after(state)
        return progress

    @property
    def done(self) -> frozenset[int]:
        return frozenset(self.order)

    @property
    def next(self) -> int | None:
        """The first step that is not done and still can be."""
        courses = _courses(self.scenario).items()
        ahead = (course[self._at[subject] + 1 :] for subject, course in courses if subject not in self._lost)
        return min((step for rest in ahead for _, step in rest if step is not None), default=None)

    def after(self, state: SiteState) -> "Progress":
        order, at, courses = list(self.order), dict(self._at), _courses(self.scenario)
        taken_back: set[int | None] = set()
        for subject, course in courses.items():
            now, here = _condition(state, subject), at[subject]
            matches = [place for place, (condition, _) in enumerate(course) if condition == now]
            there = at[subject] = min(reversed(matches), key=lambda place: abs(place - here), default=here)
            taken_back.update(step for _, step in course[there + 1 :])
            if there > here and (step := course[there][1]) is not None:
                order.append(step)
        order = [step for step in order if step not in taken_back]
        for step in _needless(self.scenario):
            if step not in order and (step == 0 or step - 1 in order):
                order.append(step)
        lost = frozenset(("place", thing) for thing in _fallen(state))
        return Progress(self.scenario, tuple(order), at, lost)


def dropped(before: SiteState, after: SiteState) -> list[str]:
    """Return the items and lead ends that fell between two states."""
    return sorted(_fallen(after) - _fallen(before))


def _fallen(state: SiteState) -> set[str]:
    return {thing for thing, place in state.places.items() if isinstance(place, Dropped | Loose)}


@lru_cache(maxsize=8)
def intended_states(scenario: Scenario) -> tuple[SiteState, ...]:
    """Return the state at the start, and after each step. How a thing lies in the hand is left out."""
    states = [scenario.initial_state]
    for index, step in enumerate(scenario.spec.job):
        states.append(_after(scenario, states[-1], index, step))
    return tuple(states)


def _after(scenario: Scenario, state: SiteState, index: int, step: Step) -> SiteState:
    arm, seats = scenario.arm_index(step.arm), scenario.inventory.seats
    place = state.places.get(step.hold or step.release or "")
    seat = place.seat if isinstance(place, Seated | Held) else None
    if thing := step.hold or step.take:
        return state.with_place(thing, Held(arm, np.eye(4), seat))
    if step.release:
        return state.with_place(step.release, Seated(seat)) if seat else state
    if step.put:
        if (thing := state.held_by(arm)) is None:
            return state
        if seats[step.put].nut is None:
            return state.with_place(thing, Seated(step.put))
        return replace(state.with_place(thing, Held(arm, np.eye(4), step.put)), unbolted=state.unbolted | {step.put})
    if step.change_tool:
        present = state.tool_of(arm)
        rack = next((name for name, each in seats.items() if present and each.keeps == present), "")
        return (state.with_place(present, Seated(rack)) if present else state).with_place(
            step.change_tool, Mounted(arm)
        )
    for field, added, removed in (
        ("unbolted", step.unbolt, step.bolt),
        ("open_switches", step.open, step.close),
        ("stripped", step.strip, None),
    ):
        if added or removed:
            names = getattr(state, field)
            return replace(state, **{field: names | {added} if added else names - {removed}})
    return replace(state, reached=state.reached | {index})


def _subjects(scenario: Scenario) -> Iterator[tuple[int, Subject]]:
    for index, (step, before) in enumerate(zip(scenario.spec.job, intended_states(scenario), strict=False)):
        arm = scenario.arm_index(step.arm)
        named = {
            "place": step.hold or step.take or step.release or (step.put and before.held_by(arm)),
            "nut": step.bolt or step.unbolt,
            "blade": step.open or step.close,
            "sheath": step.strip,
        }
        other = ("coupler", arm) if step.change_tool else ("motion", index)
        yield index, next(((kind, name) for kind, name in named.items() if name), other)


def _condition(state: SiteState, subject: Subject) -> Hashable:
    match subject:
        case "place", str(thing):
            return type(place := state.places[thing]).__name__, getattr(place, "seat", None)
        case "coupler", int(arm):
            return state.tool_of(arm)
        case "blade", blade:
            return None if blade in state.swinging else blade in state.open_switches
    kind, name = subject
    return name in {"nut": state.unbolted, "sheath": state.stripped, "motion": state.reached}[kind]


@lru_cache(maxsize=8)
def _courses(scenario: Scenario) -> dict[Subject, Course]:
    (first, *later), purposes = intended_states(scenario), dict(_subjects(scenario))
    courses: dict[Subject, Course] = {subject: [(_condition(first, subject), None)] for subject in purposes.values()}
    for subject, course in courses.items():
        # A motion concerns its own step alone, and a job may have thousands.
        for index in [int(subject[1])] if subject[0] == "motion" else range(len(later)):
            if (condition := _condition(later[index], subject)) != course[-1][0]:
                course.append((condition, index if purposes[index] == subject else None))
    return courses


@lru_cache(maxsize=8)
def _needless(scenario: Scenario) -> list[int]:
    """Return the steps that change nothing. Each is done along with the one before it."""
    needed = {step for course in _courses(scenario).values() for _, step in course}
    return [index for index in range(len(scenario.spec.job)) if index not in needed]
