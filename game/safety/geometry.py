"""The site's solids, ordered and packed for the kernels."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from game.arrays import Bools, Floats, Ints
from game.kinematics.arm import ArmModel
from game.safety.gap_kernel import FAR, gap_matrix
from game.safety.measuring import box_table, capsule_gaps, capsule_table
from game.safety.scene_kernel import Scene, all_gaps, frames_and_limbs, write_gaps
from game.safety.solids import Role, Solid
from game.safety.sweep_kernel import Checks
from game.scenario.scenario import SiteArm
from game.scenario.shapes import Box, Capsule, Shape, capsule

IGNORED = -FAR
"""The floor of a pair that is not judged."""


class Geometry:
    """Holds `solids` with the limbs first: the capsules of the robot and of what it carries or has let loose."""

    def __init__(self, arms: Sequence[SiteArm], solids: Sequence[Solid]) -> None:
        limbs = [solid for solid in solids if solid.role is not Role.INSTALLED]
        limbs.sort(key=lambda solid: (solid.moves, solid.arm or 0, solid.frame, solid.tethered))
        installed = [solid for solid in solids if solid.role is Role.INSTALLED]
        bases = [capsule(arm.world_T_base[:3, 3], arm.world_T_base[:3, 3], 0.0) for arm in arms]
        from_bases = capsule_gaps(bases, [solid.shape for solid in installed])
        # Nearest first, so that each limb can leave out the tail that it never reaches.
        order = np.lexsort((from_bases.min(axis=0), [isinstance(solid.shape, Box) for solid in installed]))
        self.limbs = tuple(limbs)
        self.solids = (*limbs, *(installed[index] for index in order))
        self._limb_shapes = [limb.shape for limb in limbs if isinstance(limb.shape, Capsule)]
        self.scene = self._packed(arms)
        self.levers = np.zeros((len(limbs), 6 * len(arms)))
        """How far each limb's axis can be from each joint's axis."""
        reaches = np.full((len(limbs), 1), FAR)
        for index, (limb, shape) in enumerate(zip(limbs, self._limb_shapes, strict=True)):
            if limb.arm is not None:
                ends = [shape.end] if limb.tethered else [shape.start, shape.end]
                *levers, reach = map(
                    max, zip(*(_levers(arms[limb.arm].model, limb.frame, *end.tolist()) for end in ends), strict=True)
                )
                self.levers[index, 6 * limb.arm : 6 * limb.arm + 6] = levers
                reaches[index] = FAR if limb.tethered else reach + shape.radius
        self._least_gaps = from_bases[:, order][[limb.arm or 0 for limb in limbs]] - reaches
        """From each limb to each installed solid, whatever the joints do."""
        self._still_gaps = all_gaps(self.scene, np.zeros(6 * len(arms)))[: self.scene.arm_limbs[0]]
        self._least_gaps[: len(self._still_gaps)] = self._still_gaps[:, len(limbs) :]

    def _packed(self, arms: Sequence[SiteArm]) -> Scene:
        chains = np.concatenate([[arm.world_T_base @ arm.model.chain[0], *arm.model.chain[1:]] for arm in arms])
        world = len(chains)
        frames = [world if limb.arm is None else 7 * limb.arm + limb.frame for limb in self.limbs]
        moved_by = [limb.arm if limb.moves else -1 for limb in self.limbs]
        installed = [solid.shape for solid in self.solids[len(self.limbs) :]]
        return Scene(
            chains,
            np.array(
                [(world if limb.tethered else frame, frame) for limb, frame in zip(self.limbs, frames, strict=True)]
            ),
            np.array([(*shape.start, *shape.end, shape.radius) for shape in self._limb_shapes], dtype=float),
            np.searchsorted(np.array(moved_by), np.arange(len(arms) + 1)).astype(np.int64),
            capsule_table([shape for shape in installed if isinstance(shape, Capsule)]),
            box_table([shape for shape in installed if isinstance(shape, Box)]),
        )

    def gaps(self, q: Floats) -> Floats:
        """Return the gap from each limb to each solid before it, and to each installed one."""
        gaps = np.empty((len(self.limbs), len(self.solids)))
        gaps[: len(self._still_gaps)] = self._still_gaps
        write_gaps(self.scene, q, len(self._still_gaps), gaps)
        return gaps

    def gaps_to_installed(self, shape: Capsule) -> Floats:
        gaps: Floats = gap_matrix(capsule_table([shape]), self.scene.capsules, self.scene.boxes)[0]
        return gaps

    def frames(self, q: Floats) -> Floats:
        """Return DH frames 0 to 6 of each arm in the world, shaped (n, arm, 7, 4, 4) for n rows of joints."""
        return frames_and_limbs(self.scene, q)[0][:, :-16].reshape(len(q), -1, 7, 4, 4)

    def limb_ends(self, q: Floats) -> Floats:
        """Return both ends of each limb's axis in the world, shaped (n, limb, 2, 3) for n rows of joints."""
        return frames_and_limbs(self.scene, q)[1]

    def shape_at(self, index: int, ends: Floats) -> Shape:
        """Return a solid's shape in the world, given one row of `limb_ends`."""
        return self.limb_at(index, ends) if index < len(self.limbs) else self.solids[index].shape

    def limb_at(self, index: int, ends: Floats) -> Capsule:
        return Capsule(ends[index, 0], ends[index, 1], self._limb_shapes[index].radius)

    def checks(self, floors: Floats, watch_within: float = 0.0) -> Checks:
        """Group the judged pairs for a walk, leaving out parts that stay `watch_within` beyond their floors."""
        ranges, with_installed, levers = self._all_groups
        limbs, first, beyond = ranges.T
        counts = self._within_reach(floors, watch_within)[limbs] * with_installed[:, None]
        judged_before = np.pad(np.cumsum(floors[:, : len(self.limbs)] > IGNORED, axis=1), ((0, 0), (1, 0)))
        needed = counts.any(axis=1) | (judged_before[limbs, beyond] > judged_before[limbs, first])
        return Checks(np.hstack([ranges, counts])[needed], np.ascontiguousarray(levers[needed].T), floors)

    @cached_property
    def _all_groups(self) -> tuple[Ints, Bools, Floats]:
        """Each limb with a range of limbs; whether the installed solids go with that range; and its levers."""
        groups = [
            ((index, *group[:2]), *group[2:]) for index in range(len(self.limbs)) for group in self._groups(index)
        ]
        ranges, with_installed, levers = zip(*groups, strict=True)
        return np.array(ranges, np.int64), np.array(with_installed), np.array(levers)

    def _groups(self, index: int) -> Iterator[tuple[int, int, bool, Floats]]:
        """Split the limbs before this one into ranges, each with the levers of their relative motion."""
        limb, own = self.limbs[index], self.levers[index]
        starts = self.scene.arm_limbs.tolist()
        yield 0, min(index, starts[0]), True, own
        for arm in range(limb.arm + 1 if limb.moves and limb.arm is not None else 0):
            first, beyond = starts[arm], min(index, starts[arm + 1])
            if arm != limb.arm or limb.tethered:
                yield first, beyond, False, own + self.levers[first:beyond].max(axis=0)
                continue
            for frame, members in groupby(range(first, beyond), lambda other: self.limbs[other].frame):
                others = list(members)
                later_joints = own.copy()
                later_joints[: 6 * arm + frame] = 0.0
                yield others[0], others[-1] + 1, False, later_joints

    def _within_reach(self, floors: Floats, watch_within: float) -> Ints:
        """Return, for each limb, how many of the capsules and of the boxes it has to be measured to."""
        installed = floors[:, len(self.limbs) :]
        near = (self._least_gaps <= installed + watch_within + 0.01) & (installed > IGNORED)
        kinds = np.split(near, [self.scene.capsules.shape[1]], axis=1)
        return np.column_stack([(kind * np.arange(1, kind.shape[1] + 1)).max(axis=1, initial=0) for kind in kinds])


@lru_cache(maxsize=4096)
def _levers(model: ArmModel, frame: int, *point: float) -> tuple[float, ...]:
    """Bound a point's distance from each of the six joint axes, and last from the base, whatever the joints do.

    Working inwards, the places that the point can take lie in a cylinder about each axis, and in a ball about
    that cylinder's centre.
    """
    levers, chain = [0.0] * 7, model.chain
    centre = np.append(point, 1.0)
    radial = axial = ball = 0.0
    for joint in range(frame, 0, -1):
        x, y, z, _ = (chain[joint] @ centre).tolist()
        off_axis, upright = math.hypot(x, y), abs(chain[joint, 2, 2])
        tilt = math.hypot(chain[joint, 0, 2], chain[joint, 1, 2])
        radial, axial = off_axis + min(radial + axial * tilt, ball), min(axial * upright + radial * tilt, ball)
        ball = min(off_axis + ball, math.hypot(radial, axial))
        centre = np.array([0.0, 0.0, z, 1.0])
        levers[joint - 1] = radial
    levers[6] = math.hypot(*(chain[0] @ centre)[:3]) + ball
    return tuple(levers)
