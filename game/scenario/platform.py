"""The truck, the boom and the platform that carry the arms."""

import math
from collections.abc import Sequence

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along, transformed
from game.scenario.catalogue import INSULATING, METAL
from game.scenario.dimensions import Boom, Platform, Truck
from game.scenario.files import PlacedError
from game.scenario.inventory import Inventory
from game.scenario.parts import Look, Part, Piece, Potential
from game.scenario.schema import PlatformSpec, TruckSpec
from game.scenario.shapes import box, capsule

PLATFORM, STEEL_BOOM, INSULATED_BOOM, TRUCK = "platform", "steel-boom", "insulated-boom", "truck"


def platform_pose(spec: PlatformSpec) -> Floats:
    return pose(spec.xyz, np.radians([*spec.tilt_deg, spec.yaw_deg]))


def arm_mounts(spec: PlatformSpec, count: int) -> list[Floats]:
    """Return the arms' standard places in the platform's frame, from left to right."""
    return [pose((0, spec.arm_spacing * ((count - 1) / 2 - index), 0)) for index in range(count)]


def add_platform(site: Inventory, spec: PlatformSpec, mounts: Sequence[Floats]) -> None:
    # Only capsules are measured from, so the deck is a raft of them, close enough to hold the slab.
    middle, half = Platform.DECK_TOP - Platform.DECK_THICKNESS / 2, Platform.DECK_WIDTH / 2
    stations, pitch = np.linspace(Platform.DECK_BACK, Platform.DECK_FRONT, 10, retstep=True)
    radius = math.hypot(Platform.DECK_THICKNESS / 2, pitch / 2)
    shapes = [capsule((x, -half, middle), (x, half, middle), radius) for x in stations]
    shapes.append(capsule(Platform.BOOM_AT, Platform.BOOM_AT, Platform.BOOM_MOUNT_RADIUS))
    pedestal = capsule((0, 0, Platform.DECK_TOP), (0, 0, -0.06), Platform.PEDESTAL_RADIUS)
    shapes += [pedestal.moved(mount) for mount in mounts]
    looks = (Look("platform"), *(Look("pedestal", mount) for mount in mounts))
    world_T_platform = platform_pose(spec)
    site.platform.append(Part(PLATFORM, tuple(Piece(shape, METAL) for shape in shapes), looks).moved(world_T_platform))
    if spec.truck:
        _add_truck(site, spec.truck, transformed(world_T_platform, Platform.BOOM_AT))


def _add_truck(site: Inventory, spec: TruckSpec, boom_tip: Floats) -> None:
    length = Truck.FRONT - Truck.BACK
    body = box((Truck.FRONT - length / 2, 0, Truck.HEIGHT / 2), (length, Truck.WIDTH, Truck.HEIGHT))
    world_T_truck = pose((*spec.xy, 0), (0, 0, math.radians(spec.yaw_deg)))
    site.parts.append(Part(TRUCK, (Piece(body, Potential.EARTH),), (Look("truck"),)).moved(world_T_truck))
    pivot = np.array([*spec.xy, Truck.BOOM_PIVOT_HEIGHT])
    steel_length = math.dist(pivot, boom_tip) - Boom.INSULATED_LENGTH
    if steel_length <= 0:
        raise PlacedError(("platform", "truck"), "stands too near the platform for the boom's insulated section")
    steel = pose_along(pivot, boom_tip - pivot)
    for name, model, start, length, radius, potential in (
        (STEEL_BOOM, "boom-steel", 0.0, steel_length, Boom.STEEL_RADIUS, Potential.EARTH),
        (INSULATED_BOOM, "boom-insulated", steel_length, Boom.INSULATED_LENGTH, Boom.INSULATED_RADIUS, INSULATING),
    ):
        section = Part(
            name, (Piece(capsule((0, 0, 0), (0, 0, length), radius), potential),), (Look(model, stretch=length),)
        )
        site.platform.append(section.moved(steel @ pose((0, 0, start))))
