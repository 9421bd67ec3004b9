"""The site as a flat list of solids: one shape each, with what is needed to judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

import numpy as np

from game.kinematics.arm import LINK_NAMES
from game.scenario import dimensions
from game.scenario.catalogue import HEAD, INSULATING, METAL
from game.scenario.layout import Placement, Standing
from game.scenario.movables import SiteState
from game.scenario.parts import Piece, Potential
from game.scenario.platform import INSULATED_BOOM, STEEL_BOOM
from game.scenario.scenario import Scenario
from game.scenario.shapes import Capsule, Shape

Conductor = tuple[str, str]
"""Names one piece of metal: a part and its terminal."""

ROBOT: Conductor = ("", "robot")
FLANGE = 6


class Role(IntEnum):
    """Which of the rules' distances a solid keeps."""

    INSTALLED = auto()
    """Judged against the robot, never against other installed parts."""
    BODY = auto()
    """Arms, grippers and platform keep the approach distance."""
    TOOL = auto()
    """A rod's head, and held or loose parts, keep the flashover distance."""
    ROD = auto()
    STEEL_BOOM = auto()
    INSULATED_BOOM = auto()


@dataclass(frozen=True, eq=False)
class Solid:
    shape: Shape
    """In DH frame `frame` of arm `arm`, or in the world if `arm` is None."""
    part: str
    """An arm's link is the part `left.forearm`."""
    role: Role
    declared: Potential
    conductor: Conductor
    standing: Standing | None = None
    """None for an arm's link."""
    arm: int | None = None
    frame: int = 0
    tethered: bool = False
    """The capsule's start is in the world, although its end moves with the arm."""
    encloses: bool = False
    covered: bool = False

    @property
    def link(self) -> str:
        return LINK_NAMES[self.frame] if self.standing is None else self.part

    @property
    def moves(self) -> bool:
        return self.arm is not None and self.frame > 0

    @property
    def is_metal(self) -> bool:
        return self.declared is not INSULATING


def arm_conductor(scenario: Scenario, arm: int) -> Conductor:
    return (scenario.arms[arm].name, "arm") if scenario.arms[arm].insulated else ROBOT


def tip_conductor(scenario: Scenario, state: SiteState, arm: int) -> Conductor:
    """Return the metal that touches the work: a rod's head, or else the arm itself."""
    tool = state.tool_of(arm)
    if tool and any(piece.terminal == HEAD for piece in scenario.inventory.items[tool].part.pieces):
        return tool, HEAD
    return arm_conductor(scenario, arm)


def build_solids(scenario: Scenario, state: SiteState, placements: Sequence[Placement]) -> list[Solid]:
    solids = [
        Solid(
            shape,
            f"{arm.name}.{LINK_NAMES[frame]}",
            Role.BODY,
            METAL,
            arm_conductor(scenario, index),
            None,
            index,
            frame,
        )
        for index, arm in enumerate(scenario.arms)
        for frame, shapes in enumerate(arm.type.capsules)
        for shape in shapes
    ]
    for placement in placements:
        solids += _solids_of(scenario, state, placement)
    return solids


def _solids_of(scenario: Scenario, state: SiteState, placement: Placement) -> Iterator[Solid]:
    name, arm = placement.part.name, placement.carrier
    for piece in placement.part.pieces:
        role, conductor, declared = _nature(scenario, state, placement, piece)
        if declared.is_live and scenario.spec.dead:
            declared = Potential.EARTH
        frame = 0 if arm is None else FLANGE
        solid = Solid(
            piece.shape, name, role, declared, conductor, placement.standing, arm, frame, encloses=piece.encloses
        )
        if placement.sweep:
            yield from (replace(solid, shape=shape) for shape in placement.sweep)
        else:
            yield solid
    if placement.tether:
        start, end = (np.asarray(point) for point in placement.tether)
        yield replace(solid, shape=Capsule(start, end, dimensions.Lead.RADIUS), tethered=True)


def _nature(
    scenario: Scenario, state: SiteState, placement: Placement, piece: Piece
) -> tuple[Role, Conductor, Potential]:
    name, arm = placement.part.name, placement.carrier
    own = (name, piece.terminal)
    match placement.standing:
        case Standing.INSTALLED:
            return Role.INSTALLED, own, piece.potential
        case Standing.PLATFORM if name in (STEEL_BOOM, INSULATED_BOOM):
            return Role.STEEL_BOOM if name == STEEL_BOOM else Role.INSULATED_BOOM, own, piece.potential
        case Standing.PLATFORM:
            return Role.BODY, own if placement.lead else ROBOT, piece.potential
        case Standing.TOOL if arm is not None:
            if piece.potential is INSULATING:
                return Role.ROD, own, INSULATING
            return (
                (Role.TOOL, own, METAL) if piece.terminal == HEAD else (Role.BODY, arm_conductor(scenario, arm), METAL)
            )
        case Standing.HELD if arm is not None and not placement.lead:
            # Anything with metal in it joins the gripper whole: an arrester's housing is no rated insulation.
            has_metal = any(other.potential is not INSULATING for other in placement.part.pieces)
            return Role.TOOL, tip_conductor(scenario, state, arm), METAL if has_metal else INSULATING
    return Role.TOOL, own, piece.potential
