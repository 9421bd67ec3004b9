"""Panda3D's collision traverser over the capsules that `safety` judges. It lights things up, and gives no verdict."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from panda3d.core import (
    BitMask32,
    CollisionBox,
    CollisionCapsule,
    CollisionEntry,
    CollisionHandlerQueue,
    CollisionNode,
    CollisionRay,
    CollisionSegment,
    CollisionSolid,
    CollisionSphere,
    CollisionTraverser,
    NodePath,
    PandaNode,
    TransformState,
)

from game.arrays import Floats
from game.kinematics.frames import unit
from game.safety.geometry import IGNORED
from game.safety.instant import Instant
from game.safety.worksite import Worksite
from game.scenario.shapes import Box, Capsule, Shape
from game.view.convert import Node, matrix, point

LONGEST = 2.0
"""The traverser is single precision, and misjudges capsules much longer than this."""
RANGE = 5.0
"""From an arm's base; nothing farther away can be touched."""
NEAR = 0.02
"""The traverser is shown only what is this close to being touched, or to a ray. It is slow to pass over the rest."""

_LONGEST_RAY = 200.0
_ROUND, _FACES, _PICKED = (BitMask32.bit(bit) for bit in range(3))


class Traverser:
    """For one site. Its own scene graph is centred on the robot, which keeps the numbers small."""

    def __init__(self, site: Worksite, near: float = NEAR) -> None:
        self.site, self._near = site, near
        self._root: Node = NodePath("collision")
        self._world = self._root.attach_new_node("world")
        self._world.set_pos(-point(site.arms[0].world_T_base[:3, 3]))
        self._traverser, self._found = CollisionTraverser("contact"), CollisionHandlerQueue()
        self._targets: dict[int, PandaNode] = {}
        self._last: tuple[bytes, dict[tuple[int, int], Floats]] = b"", {}

    def touches(self, q: Floats) -> dict[tuple[int, int], Floats]:
        """Return each limb and installed solid that are within the margin, with a point near where they meet."""
        if self._last[0] != q.tobytes():
            instant = Instant(self.site, q)
            pairs = set(instant.pairs_within(self._touch, self._near))
            limbs = {limb: self.site.geometry.limb_at(limb, instant.limb_ends) for limb, _ in pairs}
            with_boxes = any(isinstance(self.site.solids[target].shape, Box) for _, target in pairs)
            colliders = [collider for limb in limbs.items() for collider in self._limb_colliders(*limb, with_boxes)]
            entries = self._traverse(colliders, {target for _, target in pairs})
            found = {(int(entry.from_node.name), int(entry.into_node.name)): entry for entry in entries}
            self._last = q.tobytes(), {pair: self._point_of(found[pair]) for pair in found if pair in pairs}
        return self._last[1]

    def pick(self, origin: Floats, direction: Floats) -> tuple[Floats, Floats] | None:
        """Return the first point of an installed part along a ray, and the surface's normal there."""
        geometry, way = self.site.geometry, Capsule(origin, origin + _LONGEST_RAY * unit(direction), 0.0)
        targets = len(geometry.limbs) + np.flatnonzero(geometry.gaps_to_installed(way) < self._near)
        ray = _collider(-1, [CollisionRay(point(origin), point(direction))], from_mask=_PICKED)
        for hit in self._traverse([ray], targets.tolist()):
            return self._point_of(hit), unit(np.array(hit.get_surface_normal(self._world)))
        return None

    @cached_property
    def _touch(self) -> Floats:
        return np.where(self.site.gap_floors > IGNORED, self.site.requirements.touch, IGNORED)

    def _traverse(self, colliders: Iterable[CollisionNode], targets: Iterable[int]) -> Sequence[CollisionEntry]:
        """Return what the colliders meet of these installed solids, the nearest first."""
        traverser, found = self._traverser, self._found
        traverser.clear_colliders()
        self._world.node().remove_all_children()
        shown = self._world.attach_new_node("targets")
        for index in targets:
            if index not in self._targets:
                self._targets[index] = self._new_target(index)
            shown.node().add_child(self._targets[index])
        for collider in colliders:
            traverser.add_collider(self._world.attach_new_node(collider), found)
        traverser.traverse(shown)
        found.sort_entries()
        return list(found.entries)

    def _point_of(self, entry: CollisionEntry) -> Floats:
        return np.array(entry.get_surface_point(self._world), dtype=float)

    def _limb_colliders(self, index: int, shape: Capsule, with_boxes: bool) -> Iterator[CollisionNode]:
        """A capsule meets a box if it meets an edge, or its axis or a ball at its end meets a face.

        Panda3D's own test of a capsule against a box errs by up to 0.4 radii at the edges.
        """
        radius = shape.radius + self.site.scenario.margin
        yield _collider(index, [_round(Capsule(shape.start, shape.end, radius))], from_mask=_ROUND)
        if with_boxes:
            start, end = point(shape.start), point(shape.end)
            balls: list[CollisionSolid] = [CollisionSphere(start, radius), CollisionSphere(end, radius)]
            yield _collider(index, [*balls, CollisionSegment(start, end)] if start != end else balls, from_mask=_FACES)

    def _new_target(self, index: int) -> PandaNode:
        shape, target = self.site.solids[index].shape, PandaNode("target")
        if not isinstance(shape, Box):
            for piece in self._within_range(shape):
                target.add_child(_collider(index, [_round(piece)], into_mask=_ROUND | _PICKED))
        elif self._is_in_range(shape):
            edges = [_round(piece) for edge in shape.wireframe() for piece in self._within_range(edge)]
            whole = CollisionBox(point(-shape.size / 2), point(shape.size / 2))
            faces = _collider(index, [whole], into_mask=_FACES | _PICKED)
            faces.set_transform(TransformState.make_mat(matrix(shape.pose)))
            target.add_child(_collider(index, edges, into_mask=_ROUND))
            target.add_child(faces)
        return target

    def _within_range(self, shape: Capsule) -> Iterator[Capsule]:
        if self._is_in_range(shape):
            cuts = np.linspace(0, 1, 2 + int(math.dist(shape.start, shape.end) / (LONGEST + 0.01)))
            yield from filter(self._is_in_range, (shape.slice(low, high) for low, high in pairwise(cuts)))

    def _is_in_range(self, shape: Shape) -> bool:
        start, end, radius = shape.axis()
        bases = (arm.world_T_base[:3, 3] for arm in self.site.arms)
        return any(math.dist(base, start) < RANGE + radius + math.dist(start, end) for base in bases)


def _round(shape: Capsule) -> CollisionSolid:
    start, end = point(shape.start), point(shape.end)
    is_ball = (end - start).length() < 1e-5
    return CollisionSphere(start, shape.radius) if is_ball else CollisionCapsule(start, end, shape.radius)


def _collider(
    solid: int, shapes: list[CollisionSolid], from_mask: BitMask32 | None = None, into_mask: BitMask32 | None = None
) -> CollisionNode:
    node = CollisionNode(str(solid))
    for shape in shapes:
        node.add_solid(shape)
    node.set_from_collide_mask(from_mask or BitMask32.all_off())
    node.set_into_collide_mask(into_mask or BitMask32.all_off())
    return node
