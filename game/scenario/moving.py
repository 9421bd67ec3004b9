"""Putting parts, and the platform, where a sensor has seen them."""

from collections.abc import Mapping

import numpy as np

from game.arrays import Floats
from game.errors import InputError, unknown_name
from game.kinematics.frames import inverted
from game.scenario.conductors import conductors_of
from game.scenario.geometry_schema import PoseSpec
from game.scenario.job import Step
from game.scenario.loading import revised
from game.scenario.movables import Held, Seated, SiteState
from game.scenario.platform import PLATFORM, platform_pose
from game.scenario.pole_schema import ConductorSpec
from game.scenario.scenario import Scenario


def movable_poses(scenario: Scenario, state: SiteState) -> dict[str, Floats]:
    """Return the world pose of all that `with_poses` can move."""
    site = scenario.inventory
    poses = site.origins()
    poses |= {item: poses[at.seat] for item, at in state.places.items() if isinstance(at, Seated) and at.seat in poses}
    return poses | ({PLATFORM: platform_pose(scenario.spec.platform)} if scenario.spec.platform else {})


def with_poses(scenario: Scenario, state: SiteState, poses: Mapping[str, Floats]) -> Scenario:
    """An item takes its seat along. A pole's conductor only shifts across and up, with all that hangs on it."""
    spec, known = scenario.spec, movable_poses(scenario, state)
    platform, pole, moved = spec.platform, spec.pole, dict(spec.moved)
    conductors = {each.name: each for each in conductors_of(pole)} if pole else {}
    for name, world_T_part in poses.items():
        place = state.places.get(name)
        if name not in known:
            raise InputError(unknown_name("part", name, known))
        if platform and name == PLATFORM:
            platform = platform.at(PoseSpec.of(world_T_part))
        elif pole and (conductor := conductors.get(name)):
            across, _, up = (world_T_part[:3, 3] - conductor.described).tolist()
            if max(abs(across), abs(up)) > 1:
                raise InputError(f"{name} cannot be more than 1 m from where the pole's layout has it")
            own = ConductorSpec(shift=(across, up), sag=conductor.sag)
            pole = pole.model_copy(update={"conductors": {**pole.conductors, conductor.phase: own}})
        else:
            key = place.seat if isinstance(place, Seated) else name
            moved.pop(key, None)  # The latest is applied last, after whatever it rests on.
            moved[key] = PoseSpec.of(world_T_part)
    return revised(scenario, platform=platform, pole=pole, moved=moved)


def targets_moved(before: Scenario, after: Scenario, state: SiteState, step: Step) -> bool:
    """Tell whether what a step aims at is somewhere else, as its arm sees it."""
    if step.move and step.move.joints_deg:
        return False
    place = state.places.get(step.hold or step.take or step.release or step.change_tool or "")
    seat = place.seat if isinstance(place, Seated | Held) else step.put or step.bolt or step.unbolt or step.strip

    def seen_from_arm(scenario: Scenario) -> Floats:
        site = scenario.inventory
        target = (
            site.seats[seat].pose
            if seat
            else site.origins().get(step.permit or step.open or step.close or "", np.eye(4))
        )
        return inverted(scenario.arms[scenario.arm_index(step.arm)].world_T_base) @ target

    return not np.allclose(seen_from_arm(before), seen_from_arm(after), atol=1e-4)
