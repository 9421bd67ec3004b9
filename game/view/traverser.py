"""Panda3D's collision traverser over the capsules that `safety` judges. It lights things up, and gives no verdict."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from panda3d.core import (
    BitMask32,
    CollisionBox,
    CollisionCapsule,
    CollisionHandlerQueue,
    CollisionNode,
    CollisionRay,
    CollisionSegment,
    CollisionSolid,
    CollisionSphere,
    CollisionTraverser,
    NodePath,
)

from game.arrays import Floats
from game.kinematics.frames import transformed, unit
from game.safety.geometry import IGNORED
from game.safety.worksite import Worksite
from game.scenario.shapes import Box, Capsule, Shape
from game.view.convert import Node, matrix, point

LONGEST = 2.0
"""The traverser is single precision, and misjudges capsules much longer than this."""
RANGE = 5.0
"""From an arm's base; nothing farther away can be touched."""

_LEAVES = 6
_ROUND, _FACES, _PICKED = (BitMask32.bit(bit) for bit in range(3))


class Traverser:
    """Built for one site. Its own scene graph is centred on the robot, which keeps the numbers small."""

    def __init__(self, site: Worksite) -> None:
        self.site = site
        self._root: Node = NodePath("collision")
        self._world = self._root.attach_new_node("world")
        self._world.set_pos(-point(site.arms[0].world_T_base[:3, 3]))
        self._frames = [[self._world.attach_new_node("frame") for _ in range(7)] for _ in site.arms]
        self._traverser, self._found = CollisionTraverser("contact"), CollisionHandlerQueue()
        self._tethered: dict[int, list[Node]] = {}
        self._last: tuple[bytes, dict[tuple[int, int], Floats]] = b"", {}
        self._targets_root = self._world.attach_new_node("targets")
        installed = range(len(site.geometry.limbs), len(site.solids))
        _hang_by_place([target for index in installed for target in self._targets(index)], self._targets_root)
        for index in site.arm_limbs.tolist():
            limb = site.solids[index]
            assert limb.arm is not None and isinstance(limb.shape, Capsule)
            if limb.tethered:
                self._tethered[index] = []
            else:
                self._add_limb(index, limb.shape, self._frames[limb.arm][limb.frame])

    def touches(self, q: Floats) -> dict[tuple[int, int], Floats]:
        """Return each limb and installed solid that are within the margin, with a point near where they meet."""
        if self._last[0] != q.tobytes():
            self._pose(q)
            self._traverser.traverse(self._targets_root)
            found = {(int(entry.from_node.name), int(entry.into_node.name)): entry for entry in self._found.entries}
            judged = (pair for pair in found if self.site.requirements.touch[pair] > IGNORED)
            self._last = q.tobytes(), {pair: np.array(found[pair].get_surface_point(self._world)) for pair in judged}
        return self._last[1]

    def pick(self, origin: Floats, direction: Floats) -> tuple[Floats, Floats] | None:
        """Return the first point of an installed part along a ray, and the surface's normal there."""
        ray = _collider(self._world, -1, [CollisionRay(point(origin), point(direction))], from_mask=_PICKED)
        picker, found = CollisionTraverser("pick"), CollisionHandlerQueue()
        picker.add_collider(ray, found)
        picker.traverse(self._root)
        ray.remove_node()
        found.sort_entries()
        for hit in found.entries:
            return np.array(hit.get_surface_point(self._world), dtype=float), unit(
                np.array(hit.get_surface_normal(self._world))
            )
        return None

    def _pose(self, q: Floats) -> None:
        frames = self.site.geometry.frames(q[None])[0]
        for nodes, poses in zip(self._frames, frames, strict=True):
            for node, world_T_frame in zip(nodes, poses, strict=True):
                node.set_mat(matrix(world_T_frame))
        for index, colliders in self._tethered.items():
            for collider in colliders:
                self._traverser.remove_collider(collider)
                collider.remove_node()
            limb = self.site.solids[index]
            start, end, radius = limb.shape.axis()
            stretched = Capsule(start, transformed(frames[limb.arm, limb.frame], end), radius)
            colliders[:] = self._add_limb(index, stretched, self._world)

    def _add_limb(self, index: int, shape: Capsule, frame: Node) -> list[Node]:
        """A capsule meets a box if it meets an edge, or its axis or a ball at its end meets a face.

        Panda3D's own test of a capsule against a box errs by up to 0.4 radii at the edges.
        """
        start, end, radius = point(shape.start), point(shape.end), shape.radius + self.site.scenario.margin
        against_faces: list[CollisionSolid] = [CollisionSphere(start, radius), CollisionSphere(end, radius)]
        against_faces += [CollisionSegment(start, end)] if start != end else []
        colliders = [
            _collider(frame, index, [_round(Capsule(shape.start, shape.end, radius))], from_mask=_ROUND),
            _collider(frame, index, against_faces, from_mask=_FACES),
        ]
        for collider in colliders:
            self._traverser.add_collider(collider, self._found)
        return colliders

    def _targets(self, index: int) -> Iterator[tuple[Floats, Node]]:
        """Yield the nodes of one installed solid, each with its centre."""
        shape, nowhere = self.site.solids[index].shape, NodePath("unplaced")
        if not isinstance(shape, Box):
            for piece in self._within_range(shape):
                yield (
                    (piece.start + piece.end) / 2,
                    _collider(nowhere, index, [_round(piece)], into_mask=_ROUND | _PICKED),
                )
        elif self._is_in_range(shape):
            edges = [_round(piece) for edge in shape.wireframe() for piece in self._within_range(edge)]
            yield shape.pose[:3, 3], _collider(nowhere, index, edges, into_mask=_ROUND)
            whole = CollisionBox(point(-shape.size / 2), point(shape.size / 2))
            faces = _collider(nowhere, index, [whole], into_mask=_FACES | _PICKED)
            faces.set_mat(matrix(shape.pose))
            yield shape.pose[:3, 3], faces

    def _within_range(self, shape: Capsule) -> Iterator[Capsule]:
        if self._is_in_range(shape):
            cuts = np.linspace(0, 1, 2 + int(math.dist(shape.start, shape.end) / (LONGEST + 0.01)))
            yield from filter(self._is_in_range, (shape.slice(low, high) for low, high in pairwise(cuts)))

    def _is_in_range(self, shape: Shape) -> bool:
        start, end, radius = shape.axis()
        bases = (arm.world_T_base[:3, 3] for arm in self.site.arms)
        return any(math.dist(base, start) < RANGE + radius + math.dist(start, end) for base in bases)


def _hang_by_place(targets: list[tuple[Floats, Node]], parent: Node) -> None:
    """Halve the targets again and again, so that the traverser passes over whole branches by their bounds."""
    if len(targets) <= _LEAVES:
        for _, node in targets:
            node.reparent_to(parent)
        return
    axis = int(np.ptp([centre for centre, _ in targets], axis=0).argmax())
    ordered, half = sorted(targets, key=lambda target: target[0][axis]), len(targets) // 2
    for side in (ordered[:half], ordered[half:]):
        _hang_by_place(side, parent.attach_new_node("branch"))


def _round(shape: Capsule) -> CollisionSolid:
    if math.dist(shape.start, shape.end) < 1e-5:
        return CollisionSphere(point(shape.start), shape.radius)
    return CollisionCapsule(point(shape.start), point(shape.end), shape.radius)


def _collider(
    parent: Node,
    solid: int,
    shapes: list[CollisionSolid],
    from_mask: BitMask32 | None = None,
    into_mask: BitMask32 | None = None,
) -> Node:
    node = CollisionNode(str(solid))
    for shape in shapes:
        node.add_solid(shape)
    node.set_from_collide_mask(from_mask or BitMask32.all_off())
    node.set_into_collide_mask(into_mask or BitMask32.all_off())
    return parent.attach_new_node(node)
