"""The arms, with their tools and what they hold."""

import math
import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from game.arrays import Floats
from game.kinematics.arm import LINK_NAMES
from game.kinematics.frames import pose
from game.modelling.shapes import bare_surfaces
from game.safety.worksite import Worksite
from game.scenario.dimensions import Gripper
from game.scenario.parts import Look, Part
from game.view.convert import Node, matrix, place
from game.view.library import Library


class Figure:
    def __init__(self, parent: Node, library: Library, site: Worksite) -> None:
        self.root = parent.attach_new_node("arms")
        self.arms = [self.root.attach_new_node(arm.name) for arm in site.arms]
        self.frames = [[arm.attach_new_node(link) for link in LINK_NAMES] for arm in self.arms]
        self._library = library
        self._links: dict[str, Node] = {}
        for arm, frames in zip(site.arms, self.frames, strict=True):
            for number, frame in enumerate(frames):
                self._links[f"{arm.name}.{frame.name}"] = library.copy_of(f"{arm.model.name}-{number}", frame)
        self._carried = [Movables(frames[-1], library) for frames in self.frames]
        self._fingers: list[tuple[int, Node]] = []
        self._openings: Sequence[float] = ()
        self._dressed_for: object = None

    def nodes_of(self, part: str) -> list[Node]:
        nodes = (self._links, *(carried.nodes for carried in self._carried))
        return [by_name[part] for by_name in nodes if part in by_name]

    def dress(self, site: Worksite) -> None:
        """Show what the arms carry in this site."""
        if self._dressed_for is site.placements:
            return
        for _, finger in self._fingers:
            finger.get_parent().remove_node()
        self._dressed_for, self._fingers, self._openings = site.placements, [], ()
        for arm, carried in enumerate(self._carried):
            parts = [placement.part for placement in site.placements if placement.carrier == arm]
            carried.show(parts, with_fingers=False)
            for look in finger_looks([look for part in parts for look in part.looks], opening=0.0):
                slide = self.frames[arm][-1].attach_new_node("slide")
                slide.set_mat(matrix(look.pose))
                self._fingers.append((arm, self._library.copy_of(look.model, slide)))

    def pose(self, world_T_frames: Floats, openings: Sequence[float]) -> None:
        place(chain(*self.frames), world_T_frames)
        self.open_grippers(openings)

    def open_grippers(self, openings: Sequence[float]) -> None:
        if openings != self._openings:
            self._openings = openings
            for arm, finger in self._fingers:
                finger.set_y(openings[arm] * Gripper.OPENING / 2)


class Movables:
    """One node for each named part, built again only when that part has moved."""

    def __init__(self, parent: Node, library: Library) -> None:
        self.nodes: dict[str, Node] = {}
        self._parent, self._library = parent, library
        self._shown: dict[str, object] = {}

    def show(self, parts: Iterable[Part], with_fingers: bool = True) -> None:
        by_name = defaultdict(list)
        for part in parts:
            by_name[part.name].append(part)
        wanted = {name: fingerprint(group) for name, group in by_name.items()}
        for name in [name for name in self.nodes if wanted.get(name) != self._shown[name]]:
            self.nodes.pop(name).remove_node()
        for name in wanted.keys() - self.nodes.keys():
            looks = [look for part in by_name[name] for look in part.looks]
            fingers = finger_looks(looks, opening=1.0) if with_fingers else []
            self.nodes[name] = self._library.model([*looks, *fingers], bare_surfaces(by_name[name]))
            self.nodes[name].reparent_to(self._parent)
        self._shown = dict(wanted)


def finger_looks(looks: Sequence[Look], opening: float) -> list[Look]:
    out = pose((0, opening * Gripper.OPENING / 2, 0))
    grippers = [look.pose for look in looks if look.model == "gripper"]
    return [Look("gripper-finger", at @ pose(rpy=(0, 0, turn)) @ out) for at in grippers for turn in (0, math.pi)]


def fingerprint(parts: Sequence[Part]) -> bytes:
    """Parts with the same fingerprint look the same."""
    return pickle.dumps(parts)
